"""The self-test and the map: of a comparison's candidates, or of a whole corpus."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase

from publius.case import analyses
from publius.case.views.common import ANSWERED, View, analysis_page, number, page, section_page, tab
from publius.comparisons import fits
from publius.comparisons.models import Comparison, Fit
from publius.corpora.access import get_corpus
from publius.corpora.models import Corpus


def _self_test(request: HttpRequest, subject: Comparison | Corpus, fit: Fit) -> HttpResponseBase:
    from chains.case import evaluate, sections

    words = number(request, "words") or getattr(subject, "words", None)
    test = evaluate(fits.open_fit(fit), words) if words else evaluate(fits.open_fit(fit))
    return section_page(
        request, subject, fit, sections.self_test_section(test), "case/self_test.html", test=test
    )


def _map(request: HttpRequest, subject: Comparison | Corpus, fit: Fit) -> HttpResponseBase:
    analysis = analyses.find("map", subject if isinstance(subject, Comparison) else fit)
    return analysis_page(request, subject, analysis, "case/section.html")


def _of_corpus(view: Callable[[HttpRequest, Corpus, Fit], HttpResponseBase]) -> View:
    @ANSWERED
    def routed(request: HttpRequest, pk: UUID) -> HttpResponseBase:
        corpus = get_corpus(request.user, pk)
        fit = fits.look_up(corpus)
        if fit and fit.is_ready:
            return view(request, corpus, fit)
        job = fit and fit.job
        is_mine = job and job.owner_id == request.user.pk and job.state != job.State.DONE
        return page(request, corpus, "case/unfitted.html", fit=fit, job=job if is_mine else None)

    return routed


self_test = tab(lambda request, comparison: _self_test(request, comparison, comparison.fit))
atlas = tab(lambda request, comparison: _map(request, comparison, comparison.fit))
corpus_self_test, corpus_atlas = _of_corpus(_self_test), _of_corpus(_map)
