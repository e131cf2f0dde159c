"""Storing texts that have been read, many at a time."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction

from publius import files
from publius.accounts.quotas import check_storage
from publius.corpora import revisions
from publius.corpora.authors import authors_named, tidy
from publius.corpora.changes import unsettle
from publius.corpora.models import Corpus, Extraction, Original, Revision, Text

if TYPE_CHECKING:
    from chains import reading

_INLINE_BYTES = 64_000


@dataclass(frozen=True)
class Entry:
    """A text on its way in. `data` is the content of `original`, if that has yet to be stored."""

    text: "reading.Text"
    original: Original | None = None
    data: bytes = b""
    tags: tuple[str, ...] = ()
    questioned: bool = False
    is_part: bool = False
    restored: tuple[str, ...] = ()


def new_original(corpus: Corpus, name: str, data: bytes) -> Original:
    return Original(
        owner_id=corpus.owner_id,
        corpus=corpus,
        name=name,
        digest=hashlib.sha256(data).hexdigest(),
        stored_bytes=len(data),
        inline=data if len(data) <= _INLINE_BYTES else None,
    )


def add_texts(corpus: Corpus, entries: Sequence[Entry]) -> list[Text]:
    """Store all of the entries or none. The caller has the corpus settled afterwards."""
    if not entries:
        return []
    texts = [_draft(corpus, entry) for entry in entries]
    for text, edited in zip(texts, revisions.drafts(texts, [one.text.prose for one in entries]), strict=True):
        text.edited, text.revision = edited, revisions.draft_filtered(corpus, text, edited)
    originals = {one.original: one.data for one in entries if one.original and one.original._state.adding}
    drafts = [revision for text in texts for revision in {text.edited, text.revision}]
    rows: list[Original | Text | Revision] = [*originals, *texts, *drafts]
    check_storage(corpus.owner, sum(row.stored_bytes for row in rows))
    try:
        for original, data in originals.items():
            if original.inline is None:
                files.save(original.file_name, data)
        with transaction.atomic():
            unsettle(corpus)
            authors = authors_named(corpus, sorted({entry.text.author for entry in entries}))
            for text, entry in zip(texts, entries, strict=True):
                text.author = authors[entry.text.author]
            Original.objects.bulk_create(originals)
            Text.objects.bulk_create(texts)
            revisions.store(drafts)
            Extraction.objects.bulk_create(map(_extraction, texts, entries), batch_size=200)
    except BaseException:
        files.delete(*(original.file_name for original in originals))
        raise
    return texts


def _draft(corpus: Corpus, entry: Entry) -> Text:
    read = entry.text
    return Text(
        owner_id=corpus.owner_id,
        corpus_id=corpus.pk,
        original_id=entry.original.pk if entry.original else None,
        name=read.name,
        sort_name=re.sub(r"\d+", lambda number: number[0].zfill(8), read.name.casefold()),
        title=tidy(read.title) or tidy(read.name),
        year=read.year,
        tags=list(entry.tags),
        questioned=entry.questioned,
        format=read.format,
        encoding=read.encoding,
        is_part=entry.is_part,
        stored_bytes=len((read.extracted or read.prose).encode()),
        filters_digest=corpus.filters_digest,
    )


def _extraction(text: Text, entry: Entry) -> Extraction:
    read = entry.text
    return Extraction(
        text_id=text.pk,
        content=read.extracted or read.prose,
        removed=[list(span) for span in read.removed],
        restored=list(entry.restored),
    )
