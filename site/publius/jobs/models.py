from typing import Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse

from publius.accounts.models import Owned, OwnedQuerySet


class JobQuerySet(OwnedQuerySet["Job"]):
    def active(self) -> Self:
        return self.filter(state__in=Job.ACTIVE)

    def waiting(self) -> Self:
        return self.filter(state=Job.State.QUEUED)

    def running(self) -> Self:
        return self.filter(state=Job.State.RUNNING)

    def occupying(self) -> Self:
        """Jobs that a process is busy with, which includes cancelled ones that have yet to notice."""
        return self.filter(pid__isnull=False)

    def needing_attention(self) -> Self:
        """Failures that have been neither dismissed nor overtaken by another try at the same work."""
        later = Job.objects.filter(key=models.OuterRef("key"), created__gt=models.OuterRef("created"))
        return self.filter(~models.Exists(later), state=Job.State.FAILED, dismissed=False)


class Job(Owned):
    """Work handed to a worker. This row is the truth about it; a message on the broker is only a nudge."""

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        RUNNING = "running", "Running"
        DONE = "done", "Done"
        FAILED = "failed", "Failed"
        CANCELLED = "cancelled", "Cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=100)
    title = models.TextField()
    arguments = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    key = models.CharField(max_length=64, db_index=True)  # the same for identical work
    subject = models.CharField(max_length=200, blank=True, db_index=True)
    url = models.TextField(blank=True)
    quick = models.BooleanField(default=False)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    stage = models.TextField(blank=True)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    dismissed = models.BooleanField(default=False)

    attempts = models.PositiveSmallIntegerField(default=0)
    claim = models.UUIDField(null=True, blank=True)  # new for each attempt, so that an old one cannot write
    worker = models.CharField(max_length=64, blank=True)
    pid = models.PositiveIntegerField(null=True, blank=True, db_index=True)  # until the process lets go
    started = models.DateTimeField(null=True, blank=True)
    heartbeat = models.DateTimeField(null=True, blank=True)
    finished = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        ordering = ["-created"]
        indexes = [
            models.Index(fields=["state", "quick", "created"]),
            models.Index(fields=["owner", "started"]),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("jobs:job", args=[self.pk])

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    def this_attempt(self) -> JobQuerySet:
        """This row, unless the job has since been cancelled, finished or given to another worker."""
        return Job.objects.running().filter(pk=self.pk, claim=self.claim)

    def let_go(self) -> None:
        Job.objects.filter(pk=self.pk, claim=self.claim).update(pid=None)
