"""Which job runs next. Owners take turns, so that one person's long queue does not starve the others."""

import os
import uuid

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, F, Min, OuterRef, Subquery
from django.db.models.functions import Now

from publius.accounts.models import User
from publius.jobs.models import Job, JobQuerySet

WORKER_VARIABLE = "PUBLIUS_SUPERVISOR"


def pool_size() -> int:
    """With accounts there is one process more than any owner may fill, so a newcomer need not wait."""
    return settings.WORKER_PROCESSES + settings.ACCOUNTS


def claim_next(quick: bool) -> Job | None:
    """Take a job by a conditional UPDATE, which only one of any number of rivals can win."""
    while (job := _fairest(quick)) is not None:
        claim = uuid.uuid4()
        with transaction.atomic():
            # One owner's claims take turns, or on PostgreSQL two could each miss the other's job.
            User.objects.select_for_update(no_key=True).filter(pk=job.owner_id).exists()
            _startable(quick).filter(pk=job.pk).update(
                state=Job.State.RUNNING,
                claim=claim,
                worker=_this_worker(),
                pid=os.getpid(),
                attempts=F("attempts") + 1,
                started=Now(),
                heartbeat=Now(),
            )
        if won := Job.objects.filter(pk=job.pk, claim=claim).first():
            return won
    return None


def _startable(quick: bool) -> JobQuerySet:
    twin_is_running = Exists(Job.objects.occupying().filter(key=OuterRef("key")))
    here = Job.objects.occupying().filter(worker=_this_worker(), quick=quick)
    sated = here.values("owner").annotate(count=Count("pk")).filter(count__gte=settings.WORKER_PROCESSES)
    return (
        Job.objects.waiting().filter(~twin_is_running, quick=quick).exclude(owner__in=sated.values("owner"))
    )


def _this_worker() -> str:
    return os.environ.get(WORKER_VARIABLE, "")


def _fairest(quick: bool) -> Job | None:
    """The oldest job of the owner with the fewest running; among those, of the one served longest ago."""
    waiting = _startable(quick)
    running = dict(Job.objects.running().filter(quick=quick).values_list("owner").annotate(Count("pk")))
    served = Job.objects.filter(owner=OuterRef("owner"), quick=quick, started__isnull=False)
    owners = (
        waiting.values("owner")
        .annotate(asked=Min("created"))
        .annotate(served=Subquery(served.order_by("-started").values("started")[:1]))
    )
    for turn in sorted(
        owners,
        key=lambda turn: (
            running.get(turn["owner"], 0),
            bool(turn["served"]),
            turn["served"] or turn["asked"],
        ),
    ):
        if job := waiting.filter(owner=turn["owner"]).order_by("created").first():
            return job
    return None
