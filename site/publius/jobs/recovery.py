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

KEEP_FINISHED = timedelta(days=30)
STALLED_AFTER = timedelta(seconds=30)


def vouch_for(worker: str, living: Callable[[], set[int]]) -> None:
    """Beat the heart of this worker's jobs. It is done from outside, since a busy kernel cannot."""
    own = Job.objects.occupying().filter(worker=worker)
    jobs = list(own.all())
    pids = living() if jobs else set()  # asked second, so a process that has just claimed a job is seen
    for job in jobs:
        if job.pid not in pids:
            _revive(job)
    due = own.filter(heartbeat__lt=Now() - timedelta(seconds=settings.JOB_SILENCE_SECONDS / 6))
    if jobs and due.exists():  # on SQLite, even an UPDATE of nothing waits for the lock
        due.update(heartbeat=Now())


def revive_silent() -> None:
    """Other machines' jobs, judged by the database's clock so that theirs need not agree."""
    silence = timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    for job in Job.objects.occupying().filter(heartbeat__lt=Now() - silence):
        _revive(job)


def fail_overdue(worker: str) -> list[int]:
    """Fail this worker's jobs that are past the time limit, and return the processes to kill."""
    limit = timedelta(seconds=settings.JOB_SECONDS)
    reason = f"It ran past the limit of {settings.JOB_SECONDS:,} seconds (PUBLIUS_JOB_SECONDS). {SMALLER}"
    overdue = list(Job.objects.occupying().filter(worker=worker, started__lt=Now() - limit))
    for job in overdue:
        _fail(job, reason)
    return [job.pid for job in overdue if job.pid]


def release(worker: str) -> None:
    """On an orderly stop, put jobs back without counting the attempt against them."""
    Job.objects.running().filter(worker=worker).update(
        state=Job.State.QUEUED, attempts=F("attempts") - 1, stage="", progress=0
    )
    Job.objects.occupying().filter(worker=worker).update(pid=None)


def nudge_for_waiting(queues: list[bool]) -> None:
    for quick in queues:
        if Job.objects.waiting().filter(quick=quick).exists():
            broker.nudge(quick)


def is_stalled() -> bool:
    """Whether jobs have been waiting a while on a queue that no worker is busy with."""
    busy = Job.objects.occupying().values("quick")
    since = timezone.now() - STALLED_AFTER
    if not Job.objects.waiting().filter(created__lt=since).exclude(quick__in=busy).exists():
        return False
    return not Job.objects.filter(finished__gt=since, started__isnull=False).exists()


def forget_old() -> None:
    Job.objects.filter(finished__lt=timezone.now() - KEEP_FINISHED).delete()


def _revive(job: Job) -> None:
    if job.attempts >= settings.JOB_ATTEMPTS:
        _fail(
            job, f"The worker died on each of {job.attempts} tries, most likely for lack of memory. {SMALLER}"
        )
    else:
        job.this_attempt().update(state=Job.State.QUEUED, stage="", progress=0)
    job.let_go()
    broker.nudge(job.quick)


def _fail(job: Job, reason: str) -> None:
    job.this_attempt().update(state=Job.State.FAILED, message=reason, stage="", finished=timezone.now())
