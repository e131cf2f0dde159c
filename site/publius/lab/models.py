"""What the lab keeps: chains, the answers that took a job to find, and webs of pages."""

from typing import Any
from uuid import UUID

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from publius import files
from publius.accounts.models import Owned

NAME_LENGTH = 120


class Brought(Owned):
    """Something the user typed or uploaded, and the result of reading it."""

    page: str

    name = models.CharField(max_length=NAME_LENGTH)
    source = models.TextField(blank=True)
    upload = models.CharField(max_length=200, blank=True, help_text="In storage, if too large for `source`.")
    options = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=0, help_text="Counts the edits.")
    result = models.CharField(
        max_length=200, blank=True, help_text="In storage, from the last good revision."
    )
    size = models.PositiveIntegerField(default=0)
    failure = models.JSONField(null=True, blank=True)
    stored_bytes = models.PositiveBigIntegerField(default=0)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(self.page, args=[self.pk])

    def content(self) -> bytes | str:
        return files.local_path(self.upload).read_bytes() if self.upload else self.source

    def file_name(self, suffix: str) -> str:
        return f"lab/{self.pk}-{self.revision}.{suffix}"

    @property
    def is_ready(self) -> bool:
        return self.result == self.file_name("arrays")


class SavedChain(Brought):
    page = "lab:see"
    trained_id: UUID | None

    kind = models.CharField(max_length=12)
    trained = models.ForeignKey(
        "training.Chain", models.CASCADE, null=True, blank=True, related_name="lab_chains"
    )

    class Meta(Brought.Meta):
        verbose_name = "lab chain"
        constraints = [
            models.UniqueConstraint(fields=["owner", "trained"], name="one_lab_chain_of_a_trained_chain")
        ]


class Answer(models.Model):
    chain = models.ForeignKey(SavedChain, models.CASCADE, related_name="answers")
    key = models.CharField(max_length=64)
    question = models.CharField(max_length=20)
    options = models.JSONField()
    result = models.JSONField(null=True, blank=True)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chain", "key"], name="one_answer_to_a_question")]

    def __str__(self) -> str:
        return self.question


class Web(Brought):
    """Pages and their links, for PageRank."""

    page = "lab:web"


@receiver(post_delete, sender=SavedChain)
@receiver(post_delete, sender=Web)
def _delete_files(instance: Brought, **_: Any) -> None:
    files.delete(*filter(None, [instance.upload, instance.result]))
