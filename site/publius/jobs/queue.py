"""Asking for work, and changing one's mind."""

import hashlib
import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone

from publius.jobs import broker
from publius.jobs.models import Job, JobQuerySet
from publius.jobs.registry import HANDLERS


def enqueue(
    owner: Any,
    kind: str,
    title: str,
    arguments: dict[str, Any] | None = None,
    *,
    subject: object = "",
    url: str = "",
) -> Job:
    """Record a job, to start once the transaction commits. `url` is where its result will be seen.

    An identical job that is still waiting stands for this one. A running one does not, since it may have
    read its input before the change that prompted this call.
    """
    encoded = json.dumps(arguments or {}, cls=DjangoJSONEncoder, sort_keys=True)
    key = hashlib.sha256(f"{owner.pk} {kind} {encoded}".encode()).hexdigest()
    with transaction.atomic():
        # The lock keeps workers off a waiting twin until the caller's changes can be seen.
        job = Job.objects.waiting().filter(key=key).select_for_update().first() or Job.objects.create(
            owner=owner,
            kind=kind,
            title=title,
            arguments=json.loads(encoded),
            key=key,
            subject=str(subject),
            url=url,
            quick=HANDLERS[kind].quick,
        )
        broker.nudge(job.quick)
    return job


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress."""
    cancel_all(Job.objects.filter(pk=job.pk))
    job.refresh_from_db()


def cancel_for(subject: object) -> None:
    cancel_all(Job.objects.filter(subject=str(subject)))


def retry(job: Job) -> None:
    """Give a failed or cancelled job a fresh start, at the back of its owner's queue."""
    stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    afresh = {"attempts": 0, "stage": "", "progress": 0, "message": "", "finished": None, "dismissed": False}
    if stopped.update(state=Job.State.QUEUED, created=timezone.now(), **afresh):
        broker.nudge(job.quick)
    job.refresh_from_db()


def cancel_all(jobs: JobQuerySet) -> None:
    jobs.active().update(state=Job.State.CANCELLED, finished=timezone.now())
