"""Analyses, kept so that each is worked out once."""

from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from publius import files
from publius.accounts.models import Owned
from publius.comparisons.models import Comparison, Fit


def follow(*arguments: Any) -> None:
    """Be deleted with a row, as under CASCADE, but without pinning it."""
    models.CASCADE(*arguments)


class Analysis(Owned):
    """One analysis of a comparison, or of a fit's known texts alone."""

    key = models.CharField(max_length=64, unique=True)  # a hash of the next four fields
    kind = models.CharField(max_length=20)
    fit = models.ForeignKey(Fit, follow, related_name="analyses")
    comparison = models.ForeignKey(Comparison, follow, null=True, blank=True, related_name="analyses")
    options = models.JSONField(default=dict)
    finished = models.BooleanField(default=False)
    result = models.JSONField(default=dict)
    file_bytes = models.PositiveBigIntegerField(default=0)
    stored_bytes = models.PositiveBigIntegerField(default=0)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return self.kind

    @property
    def file_name(self) -> str:
        return f"analyses/{self.owner_id}/{self.pk}"

    def file(self) -> files.Intact | None:
        return files.intact(self.file_name, self.file_bytes) if self.file_bytes else None

    @property
    def is_ready(self) -> bool:
        return self.finished and (not self.file_bytes or self.file() is not None)


@receiver(post_delete, sender=Analysis)
def _delete_file(instance: Analysis, **_: Any) -> None:
    files.delete(instance.file_name)
