"""Saved samples."""

import sys
from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from publius.accounts.models import Owned
from publius.corpora.models import Corpus
from publius.training.models import Chain


class Sample(Owned):
    """What one request wrote. It pins its chains, so that its links to the source outlast changes."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, blank=True, related_name="samples")
    chains = models.ManyToManyField(Chain, related_name="samples")
    title = models.CharField(max_length=100)
    options = models.JSONField()
    columns = models.JSONField()
    stored_bytes = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-created"]
        verbose_name = "saved sample"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("generation:sample", args=[self.pk])


@receiver(post_delete, sender=Chain)
def _let_go(**_: Any) -> None:
    """Only a process that has generated holds anything."""
    if memory := sys.modules.get("chains.synthesis.memory"):
        memory.forget()
