"""Stored fits, and the comparisons made with them."""

import uuid
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models.functions import Substr
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from publius import files
from publius.accounts.models import Owned
from publius.comparisons.question import Question
from publius.corpora import revisions
from publius.corpora.models import NAME_LENGTH, Corpus, Revision
from publius.training.models import Chain


class Fit(Owned):
    """What attribution learned from some known texts. Named by a hash of them, and never overwritten."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="fits")
    key = models.CharField(max_length=64)
    revisions = models.ManyToManyField(Revision, through="Work", related_name="fits")
    chains = models.ManyToManyField(Chain, related_name="fits")
    # By name: the author's id, colour, works and words, and the id of a default chain on just those works.
    candidates = models.JSONField()
    stored_bytes = models.PositiveBigIntegerField(default=0)
    failure = models.TextField(blank=True)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name = "attribution fit"
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="one_fit_of_a_key")]

    def __str__(self) -> str:
        return self.key[:12]

    @property
    def file_name(self) -> str:
        return f"fits/{self.owner_id}/{self.pk}.fit"

    @property
    def is_ready(self) -> bool:
        return self.stored_bytes > 0

    @cached_property
    def names(self) -> dict[str, str]:
        """Each candidate's name, by the author's id."""
        return {candidate["id"]: name for name, candidate in self.candidates.items()}


class Work(models.Model):
    """A known text under the name and author by which the library's fit knows it."""

    fit = models.ForeignKey(Fit, models.CASCADE, related_name="works")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    name = models.TextField()
    author = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Inquiry(Owned):
    """A question put to a corpus. `basis` is the key of the fit that it called for at the time."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="%(class)s_set")
    fit = models.ForeignKey(Fit, models.CASCADE, related_name="%(class)s_set")
    title = models.CharField(max_length=NAME_LENGTH)
    asked = models.JSONField()
    basis = models.CharField(max_length=64)
    corpus_version = models.PositiveIntegerField()
    filters_digest = models.CharField(max_length=64, blank=True)
    finished = models.BooleanField(default=False)
    stored_bytes = models.PositiveBigIntegerField(default=0)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True

    @cached_property
    def question(self) -> Question:
        return Question.from_dict(self.asked)

    @property
    def suspect(self) -> str:
        return self.fit.names.get(self.question.suspect, "")

    @property
    def priors(self) -> dict[str, float]:
        names = self.fit.names
        return {names[pk]: weight for pk, weight in self.question.priors.items() if pk in names}


class Batch(Inquiry):
    """One question about many texts, or about files that have yet to be read."""

    unread = models.JSONField(default=list)  # [name, size] of the files, which are stored end to end
    refused = models.JSONField(default=list)  # [name, cause]
    repeats = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    is_single = models.BooleanField(default=False)  # it came to one text, whose page stands for it

    class Meta:
        ordering = ["-created"]
        verbose_name = "table of comparisons"
        verbose_name_plural = "tables of comparisons"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("comparisons:batch", args=[self.pk])

    @property
    def file_name(self) -> str:
        return f"questioned/{self.owner_id}/{self.pk}"


class Comparison(Inquiry):
    """A questioned text held against candidates. If it is a known work, `fit` is one made without it."""

    batch = models.ForeignKey(Batch, models.CASCADE, null=True, blank=True, related_name="comparisons")
    position = models.PositiveIntegerField(default=0)
    name = models.TextField()
    revision = models.ForeignKey(Revision, models.CASCADE, null=True, blank=True, related_name="comparisons")
    left_out = models.JSONField(default=list)
    failure = models.TextField(blank=True)
    version = models.CharField(max_length=40, blank=True)
    verdict = models.JSONField(default=dict)
    verification = models.JSONField(default=dict)
    legend = models.JSONField(default=list)
    # Copied out of the verdict, for lists to show and sort by.
    words = models.PositiveIntegerField(null=True, blank=True)
    outcome = models.TextField(blank=True)
    best = models.CharField(max_length=NAME_LENGTH, blank=True)
    probability = models.FloatField(null=True, blank=True)
    log10_ratio = models.FloatField(null=True, blank=True)

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("comparisons:comparison", args=[self.pk])

    @cached_property
    def prose(self) -> str:
        """The questioned text as it was judged. Every offset in the results is into this."""
        if self.revision_id:
            return revisions.proses([self.revision_id])[0]
        return Prose.objects.values_list("content", flat=True).get(comparison=self)

    def excerpt(self, start: int, end: int) -> str:
        if self.revision_id:
            return revisions.excerpt(self.revision_id, start, end)
        piece = Substr("content", start + 1, end - start)
        return str(Prose.objects.values_list(piece, flat=True).get(comparison=self))


class Prose(models.Model):
    """A questioned text that is not one of the corpus's."""

    comparison = models.OneToOneField(Comparison, models.CASCADE, primary_key=True, related_name="+")
    content = models.TextField()
    unfiltered = models.TextField(blank=True)  # only if the corpus's filters took something out

    def __str__(self) -> str:
        return self.content[:40]


class Likelihoods(models.Model):
    """The questioned text under a plain chain for each candidate, at one choice of settings."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="likelihoods")
    key = models.CharField(max_length=100)
    settings = models.JSONField()
    scores = models.JSONField(default=list)  # likeliest first
    legend = models.JSONField(default=list)
    telling = models.JSONField(default=list)  # the tokens that most set the chains against the verdict
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["comparison", "key"], name="one_set_of_a_key")]

    def __str__(self) -> str:
        return self.key


class Part(models.Model):
    """The colouring of a few pages of the text: by the verdict's evidence, or by plain likelihoods."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="parts")
    likelihoods = models.ForeignKey(Likelihoods, models.CASCADE, null=True, related_name="parts")
    number = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    marks = models.BinaryField()  # an array of `colouring.MARK`

    def __str__(self) -> str:
        return f"Part {self.number}"


@receiver(post_delete, sender=Batch)
@receiver(post_delete, sender=Fit)
def _delete_file(instance: Batch | Fit, **_: Any) -> None:
    files.delete(instance.file_name)
