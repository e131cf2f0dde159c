"""Stored chains."""

from typing import Any
from uuid import UUID

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from publius import files
from publius.accounts.models import Owned
from publius.corpora.models import NAME_LENGTH, Author, Corpus, Revision


class Recipe(Owned):
    """Settings that the user asked for. A chain is trained to them again after every change."""

    author = models.ForeignKey(Author, models.CASCADE, related_name="recipes")
    settings = models.JSONField()
    selection = models.JSONField(default=dict)

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return f"Settings for {self.author}"


class Chain(Owned):
    """Named by a hash of its revisions and settings: never retrained, only succeeded by another."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, blank=True, related_name="chains")
    author = models.ForeignKey(Author, models.SET_NULL, null=True, blank=True, related_name="chains")
    name = models.CharField(max_length=NAME_LENGTH)
    key = models.CharField(max_length=64)
    settings = models.JSONField()
    selection = models.JSONField(default=dict)
    revisions = models.ManyToManyField(Revision, through="Source", related_name="chains")
    words = models.PositiveBigIntegerField(default=0)
    stored_bytes = models.PositiveBigIntegerField(default=0)
    facts = models.JSONField(default=dict)
    curve = models.JSONField(null=True, blank=True)
    failure = models.TextField(blank=True)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["created"]
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_chain_of_a_key")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("training:chain", args=[self.pk])

    @property
    def file_name(self) -> str:
        return f"chains/{self.owner_id}/{self.pk}.chain"

    @property
    def is_ready(self) -> bool:
        return self.stored_bytes > 0

    def revision_ids(self) -> list[UUID]:
        """The revisions in the order in which the chain was trained on them."""
        return list(self.sources.order_by("position").values_list("revision_id", flat=True))


class Source(models.Model):
    chain = models.ForeignKey(Chain, models.CASCADE, related_name="sources")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Text {self.position} of a chain"


class Export(Owned):
    """A chain written out for download. It pins nothing, and goes with its chain."""

    class Form(models.TextChoices):
        CHAIN = "chain"
        ARPA = "arpa"

    chain = models.ForeignKey(Chain, models.CASCADE, related_name="+")
    form = models.CharField(max_length=10, choices=Form)
    stored_bytes = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.chain}.{self.form}"

    @property
    def file_name(self) -> str:
        return f"exports/{self.owner_id}/{self.pk}.{self.form}"


@receiver(post_delete, sender=Chain)
@receiver(post_delete, sender=Export)
def _delete_file(instance: Chain | Export, **_: Any) -> None:
    files.delete(instance.file_name)
