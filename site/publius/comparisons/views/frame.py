"""What every tab of a saved comparison has in common."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from publius.comparisons import colouring, presenting
from publius.comparisons.asking import is_outdated
from publius.comparisons.models import Comparison, Likelihoods

# Each tab's label and route. A route takes the comparison's id.
TABS = [
    ("Verdict", "comparisons:comparison"),
    ("Evidence", "case:evidence"),
    ("Who wrote which part", "case:parts"),
    ("Self-test", "case:self_test"),
    ("Map", "case:map"),
    ("Plain likelihoods", "comparisons:likelihoods"),
    ("Report", "case:report"),
]


def render_tab(
    request: HttpRequest, comparison: Comparison, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """`template` extends comparisons/frame.html."""
    current = request.resolver_match and request.resolver_match.view_name
    tabs = [(label, reverse(route, args=[comparison.pk]), route == current) for label, route in TABS]
    frame = {"comparison": comparison, "tabs": tabs, "outdated": is_outdated(comparison)}
    return render(request, template, frame | context, status=status)


def text_context(
    request: HttpRequest, comparison: Comparison, plain: Likelihoods | None = None
) -> dict[str, Any]:
    """For comparisons/text.html: the part of the coloured text that the request asks for."""
    parts = comparison.parts.filter(likelihoods=plain)
    count, asked = parts.count(), request.GET.get("part", "1")
    if not (asked.isdecimal() and len(asked) < 9 and 1 <= int(asked) <= count):
        raise Http404
    part, legend = parts.get(number=int(asked)), presenting.legend(comparison, plain)
    colours = [entry["colour"] for entry in legend]
    query = request.GET.copy()
    query["part"] = str(part.number + 1)
    return {
        "legend": list(zip(legend, colouring.tints(colours), strict=True)),
        "part": part,
        "parts": count,
        "coloured": colouring.render(part, comparison.excerpt(part.start, part.end), colours),
        "next_part": f"?{query.urlencode()}" if part.number < count else "",
        "kept_query": [(name, value) for name, value in query.items() if name != "part"],
    }


def wants_part(request: HttpRequest) -> bool:
    """Whether the reader has scrolled to the end of what is loaded."""
    return "part" in request.GET and "HX-Request" in request.headers
