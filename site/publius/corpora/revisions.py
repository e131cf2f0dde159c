"""Making and loading revisions."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar
from uuid import UUID

from django.db.models.functions import Substr

from publius.corpora.models import Corpus, Prose, Revision, Text

Item = TypeVar("Item")


def batches(items: Sequence[Item], size: int = 500) -> Iterator[Sequence[Item]]:
    """Runs short enough for one SQL statement."""
    return (items[start : start + size] for start in range(0, len(items), size))


def proses(revision_ids: Iterable[UUID | str]) -> list[str]:
    """The prose of each revision, in order."""
    ids = [UUID(str(pk)) for pk in revision_ids]
    found: dict[UUID, str] = {}
    for batch in batches(ids):
        found.update(Prose.objects.filter(pk__in=batch).values_list("pk", "content"))
    if found.keys() != set(ids):
        raise Revision.DoesNotExist
    return [found[pk] for pk in ids]


def excerpt(revision_id: UUID, start: int, end: int) -> str:
    """`prose[start:end]`, without loading the rest."""
    piece = Substr("content", start + 1, max(0, end - start))
    return str(Prose.objects.values_list(piece, flat=True).get(pk=revision_id))


def drafts(texts: Sequence[Text], proses: Sequence[str]) -> list[Revision]:
    """Revisions that are measured but not yet stored, so that measuring holds no lock."""
    from chains.survey.words import count_words

    revisions = []
    for text, prose, words in zip(texts, proses, count_words(proses), strict=True):
        encoded = prose.encode()
        revision = Revision(
            owner_id=text.owner_id,
            text_id=text.pk,
            digest=hashlib.sha256(encoded).hexdigest(),
            words=words,
            characters=len(prose),
            stored_bytes=len(encoded),
        )
        revision.prose = prose
        revisions.append(revision)
    return revisions


def draft_filtered(corpus: Corpus, text: Text, edited: Revision) -> Revision:
    """The revision that the corpus's filters make of `edited`: itself, if they take nothing out."""
    prose = corpus.filtered(edited.prose)
    return edited if prose == edited.prose else drafts([text], [prose])[0]


def store(revisions: Iterable[Revision]) -> None:
    """Store those of the revisions that are new."""
    new = list({revision.pk: revision for revision in revisions if revision._state.adding}.values())
    Revision.objects.bulk_create(new)
    Prose.objects.bulk_create([Prose(revision=one, content=one.prose) for one in new], batch_size=200)


def stored(revision: Revision) -> Revision:
    """Store a draft, or find its twin: going back to earlier prose then finds the earlier chains too."""
    twin = Revision.objects.filter(text_id=revision.text_id, digest=revision.digest).first()
    if twin is None:
        store([revision])
    return twin or revision
