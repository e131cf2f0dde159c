"""The report to cite, and the file from which it can be made again."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from publius import files
from publius.case import analyses
from publius.case.models import Analysis
from publius.case.views.common import analysis_page, tab
from publius.comparisons.models import Comparison
from publius.downloads import download


def _find(request: HttpRequest, comparison: Comparison) -> Analysis:
    address = request.build_absolute_uri(comparison.get_absolute_url())
    return analyses.find("report", comparison, address=address)


@tab
def report(request: HttpRequest, comparison: Comparison) -> HttpResponseBase:
    analysis = _find(request, comparison)
    return analysis_page(request, comparison, analysis, "case/report.html", written=analysis)


@tab
def html(request: HttpRequest, comparison: Comparison) -> HttpResponseBase:
    analysis = _find(request, comparison)
    if not analysis.is_ready:
        return redirect("case:report", comparison.pk)
    return download(
        files.local_path(analysis.file_name), f"{comparison.title}.html", "text/html; charset=utf-8"
    )


@tab
def case_file(request: HttpRequest, comparison: Comparison) -> HttpResponseBase:
    from publius.case.making import brief

    return download(brief(comparison).to_zip(), f"{comparison.title}.case.zip", "application/zip")
