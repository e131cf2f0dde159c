"""Analyses as jobs."""

from contextlib import suppress

from chains.progress import Progress, portion
from publius.case.models import Analysis
from publius.comparisons import fits
from publius.jobs.models import Job
from publius.jobs.registry import handler


@handler("case.reading", quick=True)
@handler("case.survey")
def analyse(job: Job, progress: Progress) -> None:
    from publius.case.making import make

    with suppress(Analysis.DoesNotExist):  # it went with its comparison or its fit
        analysis = Analysis.objects.select_related("fit", "comparison").get(pk=job.arguments["analysis"])
        if not analysis.is_ready:
            fits.ensure_fitted(analysis.fit, portion(progress, 0, 0.05))
            make(analysis, portion(progress, 0.05, 1))
