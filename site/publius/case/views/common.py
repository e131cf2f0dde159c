"""What the pages share. They import the library inside their functions, so that the site starts quickly."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRefresh

from publius.case import analyses
from publius.case.models import Analysis
from publius.comparisons.access import get_comparison
from publius.comparisons.models import Comparison, Fit
from publius.comparisons.views.frame import render_tab
from publius.corpora.models import Corpus
from publius.readiness import needs_kernels

if TYPE_CHECKING:
    from chains.case.exhibits import Section

View = Callable[..., HttpResponseBase]
ANSWERED = require_http_methods(["GET", "HEAD", "POST"])


def tab(view: Callable[[HttpRequest, Comparison], HttpResponseBase]) -> View:
    """A view of a comparison that has its verdict."""

    @ANSWERED
    @vary_on_headers("HX-Request")
    @needs_kernels
    @wraps(view)
    def routed(request: HttpRequest, pk: UUID) -> HttpResponseBase:
        comparison = get_comparison(request.user, pk)
        return view(request, comparison) if comparison.verdict else redirect(comparison)

    return routed


def page(
    request: HttpRequest, subject: Comparison | Corpus, template: str, **context: Any
) -> HttpResponseBase:
    """In the frame of a comparison or of a corpus."""
    if isinstance(subject, Comparison):
        return render_tab(request, subject, template, {"frame": "comparisons/frame.html", **context})
    frame = {"frame": "case/corpus.html", "corpus": subject, "can_edit": subject.can_edit(request.user)}
    return render(request, template, frame | context)


def section_page(
    request: HttpRequest,
    subject: Comparison | Corpus,
    fit: Fit,
    section: "Section",
    template: str,
    **context: Any,
) -> HttpResponseBase:
    from publius.case import showing

    if "table" in request.GET:
        return showing.table_download(request, section.tables)
    return page(
        request,
        subject,
        template,
        section=section,
        exhibits=showing.exhibits(request, section, fit),
        **context,
    )


def analysis_page(
    request: HttpRequest, subject: Comparison | Corpus, analysis: Analysis, template: str, **context: Any
) -> HttpResponseBase:
    """Looking changes nothing: the page of an analysis not yet made sends the POST that starts it."""
    from chains.case.exhibits import Section

    if request.method == "POST":
        analyses.start(request.user, analysis, request.get_full_path())
        return (
            HttpResponseClientRefresh()
            if "HX-Request" in request.headers
            else redirect(request.get_full_path())
        )
    if not analysis.is_ready:
        return page(request, subject, "case/waiting.html", job=analyses.job_of(request.user, analysis))
    section = Section.from_dict(analysis.result["section"])
    return section_page(request, subject, analysis.fit, section, template, **context)


def number(request: HttpRequest, name: str) -> int | None:
    given = request.GET.get(name, "")
    if given and not (given.isdecimal() and len(given) < 10):
        raise Http404
    return int(given) if given else None
