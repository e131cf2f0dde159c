"""Finding the jobs whose workers have died or hung, and giving them another chance or a reason."""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from publius.jobs import broker
from publius.jobs.models import Job
from publius.jobs.running import SMALLER

KEEP_DONE = timedelta(days=30)


def vouch_for(worker: str, living: Callable[[], set[int]]) -> None:
    """Beat the heart of this worker's jobs. It is done from outside, since a busy kernel cannot."""
    jobs = list(Job.objects.running().filter(worker=worker))
    pids = living() if jobs else set()  # asked second, so a process that has just claimed a job is seen
    for job in jobs:
        if job.pid not in pids:
            _revive(job)
        elif job.heartbeat and timezone.now() - job.heartbeat > timedelta(
            seconds=settings.JOB_SILENCE_SECONDS / 6
        ):
            job.this_attempt().update(heartbeat=Now())


def revive_silent() -> None:
    """Other machines' jobs, judged by the database's clock so that theirs need not agree."""
    silence = timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    for job in Job.objects.running().filter(heartbeat__lt=Now() - silence):
        _revive(job)


def fail_overdue(worker: str) -> list[int]:
    """Fail this worker's jobs that are past the time limit, and return the processes to kill."""
    limit = timedelta(seconds=settings.JOB_SECONDS)
    reason = f"It ran past the limit of {settings.JOB_SECONDS:,} seconds (PUBLIUS_JOB_SECONDS). {SMALLER}"
    overdue = Job.objects.running().filter(worker=worker, started__lt=Now() - limit)
    return [job.pid for job in overdue if _fail(job, reason) and job.pid]


def release(worker: str) -> None:
    """On an orderly stop, put jobs back without counting the attempt against them."""
    Job.objects.running().filter(worker=worker).update(
        state=Job.State.QUEUED, attempts=F("attempts") - 1, stage="", progress=0
    )


def nudge_for_waiting() -> None:
    for quick in Job.objects.waiting().order_by().values_list("quick", flat=True).distinct():
        broker.nudge(quick)


def forget_old() -> None:
    Job.objects.filter(state=Job.State.DONE, finished__lt=timezone.now() - KEEP_DONE).delete()


def _revive(job: Job) -> None:
    if job.attempts >= settings.JOB_ATTEMPTS:
        _fail(
            job, f"The worker died on each of {job.attempts} tries, most likely for lack of memory. {SMALLER}"
        )
    elif job.this_attempt().update(state=Job.State.QUEUED, stage="", progress=0):
        broker.nudge(job.quick)


def _fail(job: Job, reason: str) -> bool:
    return bool(job.this_attempt().update(state=Job.State.FAILED, message=reason, finished=timezone.now()))
