"""Finding an analysis, and having it made: in the request if that is quick, and otherwise on the worker."""

import hashlib
import json
from typing import Any

from django.db import transaction

from publius.accounts.quotas import check_jobs, check_storage
from publius.case.models import Analysis
from publius.comparisons.answering import QUICK_CANDIDATES
from publius.comparisons.models import Comparison, Fit
from publius.jobs.models import Job
from publius.jobs.queue import enqueue

QUICK_WORDS, QUICK_KNOWN_WORDS = 7000, 300_000
TITLES = {
    "evidence": "Weigh the evidence in {}",
    "parts": "Find who wrote which part of {}",
    "map": "Draw the map for {}",
    "report": "Write the report on {}",
}


def find(kind: str, subject: Comparison | Fit, **options: Any) -> Analysis:
    """The stored analysis, or else one that is not yet saved."""
    key = hashlib.sha256(json.dumps([kind, str(subject.pk), options], sort_keys=True).encode()).hexdigest()
    analysis = Analysis.objects.select_related("job").filter(key=key).first()
    analysis = analysis or Analysis(key=key, kind=kind, options=options, owner_id=subject.owner_id)
    if isinstance(subject, Comparison):
        analysis.comparison = subject
    analysis.fit = subject.fit if isinstance(subject, Comparison) else subject
    return analysis


def saved(analysis: Analysis) -> Analysis:
    """Whoever saves an analysis first wins, and everyone gets that row."""
    fields = {name: getattr(analysis, name) for name in ("kind", "options", "owner_id", "fit", "comparison")}
    return Analysis.objects.get_or_create(key=analysis.key, defaults=fields)[0]


def job_of(user: Any, analysis: Analysis) -> Job | None:
    """The user's job that is to make it, even if that has failed or been cancelled."""
    job = analysis.job
    return job if job and job.owner_id == user.pk and job.state != Job.State.DONE else None


def start(user: Any, analysis: Analysis, url: str) -> None:
    """Make it now or have it made, unless that has been seen to. `url` is where it will be shown."""
    from publius.case.making import make

    if analysis.is_ready or job_of(user, analysis):
        return
    check_storage(analysis.owner)
    if analysis.comparison and _is_quick(analysis.kind, analysis.comparison):
        make(saved(analysis))
    else:
        _make_later(user, saved(analysis), url)


def _is_quick(kind: str, comparison: Comparison) -> bool:
    fit = comparison.fit
    if not fit.is_ready or (comparison.words or 0) > QUICK_WORDS or len(fit.candidates) > QUICK_CANDIDATES:
        return False
    known_words = sum(candidate["words"] for candidate in fit.candidates.values())
    return kind == "parts" or (kind == "evidence" and known_words <= QUICK_KNOWN_WORDS)


@transaction.atomic
def _make_later(user: Any, analysis: Analysis, url: str) -> None:
    check_jobs(user)
    analysis.job = enqueue(
        user,
        "case.reading" if analysis.kind in ("evidence", "parts") else "case.survey",
        TITLES[analysis.kind].format(analysis.comparison or analysis.fit.corpus.name),
        {"analysis": analysis.pk},
        subject=analysis.comparison_id or analysis.pk,
        url=url,
    )
    analysis.save(update_fields=["job"])
