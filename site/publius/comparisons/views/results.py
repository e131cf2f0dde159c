"""A saved comparison: its verdict, its plain likelihoods, and the page behind its share link."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe
from django.views.decorators.vary import vary_on_headers

from publius.accounts.sharing import shared_view
from publius.comparisons import likelihoods, presenting
from publius.comparisons.access import comparisons_for, get_comparison
from publius.comparisons.forms import SettingsForm
from publius.comparisons.models import Comparison
from publius.comparisons.views.frame import render_tab, text_context, wants_part
from publius.corpora.views.common import errors_in
from publius.training.wording import describe

_LEADING = 8
_QUOTES_LISTED = 10


@require_safe
@vary_on_headers("HX-Request")
def verdict(request: HttpRequest, pk: UUID) -> HttpResponse:
    comparison = get_comparison(request.user, pk)
    if not comparison.verdict:
        job = (comparison.batch or comparison).job
        return render_tab(request, comparison, "comparisons/waiting.html", {"job": job})
    if wants_part(request):
        return render(request, "comparisons/part.html", text_context(request, comparison))
    context = _verdict_context(request, comparison) | _works(comparison)
    return render_tab(request, comparison, "comparisons/comparison.html", context)


@shared_view(Comparison)
def shared(request: HttpRequest, comparison: Comparison) -> HttpResponse:
    if not comparison.verdict or not comparisons_for(comparison.owner).filter(pk=comparison.pk).exists():
        raise Http404
    if wants_part(request):
        return render(request, "comparisons/part.html", text_context(request, comparison))
    return render(request, "comparisons/shared.html", _verdict_context(request, comparison, is_shared=True))


def _verdict_context(request: HttpRequest, comparison: Comparison, is_shared: bool = False) -> dict[str, Any]:
    from chains.attribution import Verdict

    plain = likelihoods.look_up(comparison)
    assert plain
    rows = presenting.standings(comparison, plain)
    rows.sort(key=lambda row: row["name"] != comparison.suspect)
    return text_context(request, comparison) | {
        "comparison": comparison,
        "verdict": Verdict.from_dict(comparison.verdict),
        "first_quoted_part": _first_quoted_part(comparison),
        "is_shared": is_shared,
        "is_moot": presenting.is_moot(comparison),
        "notices": presenting.notices(comparison, name_works=not is_shared),
        "verification": comparison.verification,
        "odds": None if comparison.log10_ratio is None else presenting.odds(comparison.log10_ratio),
        "leading": rows[:_LEADING],
        "trailing": rows[_LEADING:],
        "plain_best": plain.scores[0]["name"],
        "plain_settings": describe(likelihoods.DEFAULT),
        "disagreement": presenting.disagreement(comparison, plain),
        "known_works": sum(row["works"] for row in rows),
        "known_words": sum(row["words"] for row in rows),
    }


def _first_quoted_part(comparison: Comparison) -> int | None:
    starts = [quote["start"] for quote in comparison.verdict["quoted"]]
    return comparison.parts.filter(likelihoods=None, start__lte=min(starts)).count() if starts else None


def _works(comparison: Comparison) -> dict[str, Any]:
    """Links into the corpus, which only the owner's page has."""
    names = list(dict.fromkeys(quote["work"] for quote in comparison.verdict["quoted"]))
    works = comparison.fit.works.filter(name__in=names[:_QUOTES_LISTED]).select_related("revision__text")
    return {"quoted_works": works, "more_quoted_works": max(0, len(names) - _QUOTES_LISTED)}


@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Request")
def plain(request: HttpRequest, pk: UUID) -> HttpResponse:
    comparison = get_comparison(request.user, pk)
    if not comparison.verdict:
        return redirect(comparison)
    form = SettingsForm(request.POST or asdict(likelihoods.DEFAULT) | request.GET.dict())
    context: dict[str, Any] = {"form": form}
    if form.is_valid() and request.method == "POST":
        with errors_in(form):
            likelihoods.ask(comparison, form.settings())
            return redirect(likelihoods.address(comparison, form.settings()))
    elif form.is_valid():
        row = likelihoods.look_up(comparison, form.settings())
        context |= {"row": row, "described": describe(form.settings())}
        if row and row.scores:
            context |= text_context(request, comparison, row)
            if wants_part(request):
                return render(request, "comparisons/part.html", context)
            scores = presenting.scores(comparison, row)
            context |= {
                "scores": scores,
                "winner": max(scores, key=lambda score: score["posterior"]),
                "disagreement": presenting.disagreement(comparison, row),
            }
    return render_tab(
        request, comparison, "comparisons/likelihoods.html", context, 400 if form.errors else 200
    )
