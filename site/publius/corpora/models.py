"""A corpus, its authors and its texts."""

import hashlib
import json
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from publius import files
from publius.accounts.models import Owned

NAME_LENGTH = 200
YEAR_LIMIT = 9999


class Corpus(Owned):
    name = models.CharField(max_length=NAME_LENGTH)
    readers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="shared_corpora", blank=True)
    leave_out_speech = models.BooleanField(default=False)
    leave_out_labels = models.BooleanField(default=False)
    leave_out_words = models.JSONField(default=list, blank=True)
    # Every change raises `version`. The others say which version the chains and the checks have reached.
    version = models.PositiveIntegerField(default=0)
    settled_version = models.PositiveIntegerField(default=0)
    surveyed_version = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-created"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpora:corpus", args=[self.pk])

    @property
    def is_settled(self) -> bool:
        return self.settled_version == self.version

    @property
    def filters(self) -> dict[str, Any]:
        """The arguments of `chains.reading.Filters`. Empty when nothing is left out."""
        chosen = {
            "quoted_speech": self.leave_out_speech,
            "speaker_labels": self.leave_out_labels,
            "words": tuple(self.leave_out_words),
        }
        return {name: value for name, value in chosen.items() if value}

    @property
    def filters_digest(self) -> str:
        """A text whose own differs has yet to be filtered."""
        return hashlib.sha256(json.dumps(self.filters).encode()).hexdigest() if self.filters else ""

    def filtered(self, prose: str) -> str:
        if not self.filters:
            return prose
        from chains.reading import Filters

        return Filters(**self.filters).apply(prose)

    def can_edit(self, user: Any) -> bool:
        return bool(self.owner_id == user.pk)


class Author(Owned):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="authors")
    name = models.CharField(max_length=NAME_LENGTH)
    colour = models.PositiveIntegerField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_author_of_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpora:author", args=[self.pk])


class Original(Owned):
    """A file as it came. A table, or a file that was split, is the original of several texts."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="originals")
    name = models.TextField()
    digest = models.CharField(max_length=64)
    stored_bytes = models.PositiveBigIntegerField()
    # A small file is kept here and not in storage, where each of thousands would wait for the disk.
    inline = models.BinaryField(null=True)

    class Meta:
        verbose_name = "original file"

    def __str__(self) -> str:
        return self.name

    @property
    def file_name(self) -> str:
        return f"originals/{self.owner_id}/{self.pk}"

    def read(self) -> bytes:
        return files.local_path(self.file_name).read_bytes() if self.inline is None else bytes(self.inline)


class Text(Owned):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="texts")
    author = models.ForeignKey(Author, models.SET_NULL, null=True, blank=True, related_name="texts")
    original = models.ForeignKey(Original, models.SET_NULL, null=True, blank=True, related_name="texts")
    name = models.TextField()
    sort_name = models.TextField()  # with its numbers padded, so that paper 2 comes before paper 10
    title = models.CharField(max_length=NAME_LENGTH)
    year = models.IntegerField(null=True, blank=True)
    tags = models.JSONField(default=list, blank=True)
    questioned = models.BooleanField(default=False)
    format = models.CharField(max_length=40, blank=True)
    encoding = models.CharField(max_length=40, blank=True)
    # True for a row of a table or a part of a split file, which the original alone does not give back.
    is_part = models.BooleanField(default=False)
    stored_bytes = models.PositiveBigIntegerField(default=0)  # of its extraction
    # The prose before and after the corpus's filters, which is usually the same revision.
    # A text and its revisions refer to each other and are deleted together, hence DO_NOTHING.
    edited = models.ForeignKey("Revision", models.DO_NOTHING, related_name="+")
    revision = models.ForeignKey("Revision", models.DO_NOTHING, related_name="+")
    filters_digest = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["sort_name", "id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("corpora:text", args=[self.pk])


class Revision(Owned):
    """Prose that never changes, so that whatever was computed from it can be reproduced."""

    text = models.ForeignKey(Text, models.CASCADE, related_name="revisions")
    digest = models.CharField(max_length=64)
    words = models.PositiveIntegerField()
    characters = models.PositiveIntegerField()
    stored_bytes = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return self.digest[:12]

    @cached_property
    def prose(self) -> str:
        return Prose.objects.values_list("content", flat=True).get(revision=self)

    def passage_url(self, start: int, end: int) -> str:
        return f"{reverse('corpora:passage', args=[self.pk])}?start={start}&end={end}"


class Prose(models.Model):
    """Apart from its revision, so that listing revisions never reads a novel."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="+")
    content = models.TextField()

    def __str__(self) -> str:
        return self.content[:40]


class Extraction(models.Model):
    """All the text that the original held, and the spans of it that are left out of the prose."""

    text = models.OneToOneField(Text, models.CASCADE, primary_key=True, related_name="extraction")
    removed = models.JSONField(default=list)  # [start, end, reason]
    restored = models.JSONField(default=list)  # the reasons that the user has overruled
    content = models.TextField()

    def __str__(self) -> str:
        return self.content[:40]

    @property
    def in_force(self) -> list[Any]:
        return [span for span in self.removed if span[2] not in self.restored]


class Upload(Owned):
    """Files that wait to be read, stored end to end, or one that was refused. Once read, the row goes."""

    class State(models.TextChoices):
        WAITING = "waiting"
        TABLE = "table"  # until the user confirms its columns
        REFUSED = "refused"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="uploads")
    name = models.TextField()
    contents = models.JSONField(default=list)  # [name, size]
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    message = models.TextField(blank=True)
    options = models.JSONField(default=dict)
    stored_bytes = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["created", "name"]

    def __str__(self) -> str:
        return self.name

    @property
    def file_name(self) -> str:
        return f"uploads/{self.owner_id}/{self.pk}"


class Archive(Owned):
    """The corpus as one file, ready to download. Any change to the corpus deletes it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="archives")
    stored_bytes = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Archive of {self.corpus}"

    @property
    def file_name(self) -> str:
        return f"archives/{self.owner_id}/{self.pk}"


class Finding(models.Model):
    """What the checks have to say about a corpus. The rows are replaced after every change."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="findings")
    kind = models.CharField(max_length=20)
    message = models.TextField()
    revision = models.ForeignKey(Revision, models.CASCADE, null=True, related_name="+")
    other = models.ForeignKey(Revision, models.CASCADE, null=True, related_name="+")
    spans = models.JSONField(default=list)  # [start, end] in each of the two

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.message

    @property
    def links(self) -> list[tuple[str, str]]:
        """The title and address of each text concerned, or of the passage in it."""
        revisions = [revision for revision in (self.revision, self.other) if revision]
        if self.spans:
            return [
                (one.text.title, one.passage_url(*span))
                for one, span in zip(revisions, self.spans, strict=True)
            ]
        return [(one.text.name, one.text.get_absolute_url()) for one in revisions]


@receiver(post_delete, sender=Archive)
@receiver(post_delete, sender=Original)
@receiver(post_delete, sender=Upload)
def _delete_file(instance: Archive | Original | Upload, **_: Any) -> None:
    if getattr(instance, "inline", None) is None:
        files.delete(instance.file_name)
