"""The two analyses that are read along the text: its evidence, and who wrote which part."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.safestring import mark_safe

from chains.errors import InputError
from publius.case import analyses
from publius.case.models import Analysis
from publius.case.views.common import analysis_page, number, page, tab
from publius.charts import author_class
from publius.comparisons import colouring, presenting
from publius.comparisons.models import Comparison

WINDOWS = (100, 200, 500, 1000, 2000, 5000, 10_000)
_TRANSITION = 3  # tokens


@tab
def evidence(request: HttpRequest, comparison: Comparison) -> HttpResponseBase:
    from chains.case.marking import mark_tokens
    from chains.case.sections import token_table
    from publius.case import making, showing

    if presenting.is_moot(comparison):
        return page(request, comparison, "case/moot.html")
    pair = _pair(request, comparison)
    query = {"for": pair[0], "against": pair[1]}
    analysis = analyses.find("evidence", comparison, pair=pair)
    if analysis.is_ready and request.GET.get("table", "").startswith("tokens."):
        table = token_table(prose=comparison.prose, **making.token_arrays(analysis))
        return showing.table_download(request, [table])
    tints = colouring.tints([comparison.fit.candidates[name]["colour"] for name in pair])

    def mark(prose: str, offset: int) -> str:
        return mark_tokens(prose, offset, tints=tints, **making.token_arrays(analysis))

    context = {"pair": pair, "legend": list(zip(pair, tints, strict=True)), "candidates": _ranked(comparison)}
    return _along_the_text(request, comparison, analysis, "case/evidence.html", mark, query, context)


@tab
def token(request: HttpRequest, comparison: Comparison) -> HttpResponseBase:
    """Each author's uses of the token at an offset, or of a phrase."""
    from chains.case import look_up
    from publius.case import making, showing

    pair, at = _pair(request, comparison), number(request, "at")
    analysis = analyses.find("evidence", comparison, pair=pair)
    if not analysis.is_ready:
        raise InputError("This evidence has not been weighed yet. Open the Evidence tab first.")
    phrase, context = request.GET.get("phrase", ""), dict[str, Any]()
    if at is not None:
        tokens = making.token_arrays(analysis)
        place = max(0, int(np.searchsorted(tokens["starts"], at, "right")) - 1)
        phrase = comparison.excerpt(
            int(tokens["starts"][max(0, place + 1 - _TRANSITION)]), int(tokens["ends"][place])
        )
        share, total = float(tokens["shares"][place]), float(tokens["shares"][: place + 1].sum(dtype=float))
        context = {
            "share": abs(share),
            "favoured": pair[share < 0],
            "total": abs(total),
            "ahead": pair[total < 0],
        }
    names, colours = analysis.result["candidates"], making.colours_of(comparison.fit)
    usage = look_up(making.concordance(comparison.fit), phrase[:300], names, quoted=2)
    links = showing.sources(comparison.fit, (one for found in usage.passages.values() for one in found))
    runs = usage.runs if len(usage.runs) <= _TRANSITION else [*usage.runs[:2], usage.runs[-1]]
    context |= {
        "runs": runs,
        "rows": [
            (name, colours[name], [run.counts[place] for run in runs]) for place, name in enumerate(names)
        ],
        "passages": [
            (name, colours[name], [(one, links[one]) for one in found])
            for name, found in usage.passages.items()
        ],
    }
    return render(request, "case/token.html", context)


@tab
def parts(request: HttpRequest, comparison: Comparison) -> HttpResponseBase:
    from chains.case.marking import mark_stretches

    if presenting.is_moot(comparison):
        return page(request, comparison, "case/moot.html")
    window = number(request, "window")
    if window not in (None, *WINDOWS):
        raise InputError(f"The window must be one of {', '.join(map(str, WINDOWS))} words.")
    query = {"window": window or ""}
    analysis = analyses.find("parts", comparison, window=window)

    def mark(prose: str, offset: int) -> str:
        candidates = comparison.fit.candidates
        stretches = [
            (one["start"], one["end"], one["author"], author_class(candidates[one["author"]]["colour"]))
            for one in analysis.result["stretches"]
        ]
        return mark_stretches(prose, offset, stretches)

    context = {"window": window, "windows": WINDOWS}
    return _along_the_text(request, comparison, analysis, "case/parts.html", mark, query, context)


def _along_the_text(
    request: HttpRequest,
    comparison: Comparison,
    analysis: Analysis,
    template: str,
    mark: Callable[[str, int], str],
    query: dict[str, Any],
    context: dict[str, Any],
) -> HttpResponseBase:
    """The page with the part of the text that holds the offset `at`, or for htmx that part alone."""
    if analysis.is_ready and request.method != "POST":
        pieces = comparison.parts.filter(likelihoods=None).defer("marks").order_by("number")
        part, last = pieces.filter(start__lte=number(request, "at") or 0).last(), pieces.last()
        assert part
        context |= {
            "query": urlencode(query),
            "part": part,
            "is_last": part == last,
            "marked": mark_safe(mark(comparison.excerpt(part.start, part.end), part.start)),
        }
        if "HX-Request" in request.headers:
            return render(request, "case/part.html", context | {"follows": "follows" in request.GET})
    return analysis_page(request, comparison, analysis, template, **context)


def _ranked(comparison: Comparison) -> list[str]:
    return [standing["name"] for standing in comparison.verdict["candidates"]]


def _pair(request: HttpRequest, comparison: Comparison) -> list[str]:
    """The two that the query names: by default the suspect or the likeliest, and their nearest rival."""
    from chains.attribution.judging import place_of
    from chains.case.weighing import choose_pair

    first, second = request.GET.get("for", ""), request.GET.get("against", "")
    if first == second:
        second = ""
    if not first and comparison.suspect != second:
        first = comparison.suspect
    pair = choose_pair(_ranked(comparison), first, second)[:2]
    for name in pair:
        place_of(name, _ranked(comparison))
    return pair
