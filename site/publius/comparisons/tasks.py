"""Fits and comparisons as jobs."""

from django.db import transaction

from chains.errors import InputError
from chains.language.settings import Settings
from chains.progress import Progress
from publius.comparisons import answering, batches, fits, likelihoods
from publius.comparisons.models import Batch, Comparison, Fit, Likelihoods
from publius.jobs.models import Job
from publius.jobs.registry import handler


@handler("comparisons.fit")
def fit(job: Job, progress: Progress) -> None:
    row = Fit.objects.filter(pk=job.arguments["fit"])
    try:
        fits.ensure_fitted(row.get(), progress)
    except Fit.DoesNotExist:
        return  # succeeded by a later change to the corpus
    except InputError:
        # A corpus that is only for writing need not be fit for attribution. The form shows the cause.
        if answering.followers(job):
            raise
        return
    with transaction.atomic():
        row.select_for_update().first()
        for inquiry in answering.followers(job):
            answering.answer_later(inquiry)


@handler("comparisons.comparison")
def compare(job: Job, progress: Progress) -> None:
    comparison = Comparison.objects.get(pk=job.arguments["id"])
    if not comparison.finished:
        answering.answer(comparison, progress)


@handler("comparisons.batch")
def compare_many(job: Job, progress: Progress) -> None:
    batches.work_through(Batch.objects.get(pk=job.arguments["id"]), progress)


@handler("comparisons.likelihoods")
def score(job: Job, progress: Progress) -> None:
    row = Likelihoods.objects.select_related("comparison__fit").get(pk=job.arguments["likelihoods"])
    settings = Settings(**row.settings)
    likelihoods.save(row.comparison, settings, likelihoods.measure(row.comparison, settings, progress))
