"""Changes to a corpus as a whole, and to many of its texts at once."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import QuerySet

from chains.errors import InputError
from publius.corpora.adding import Entry, add_texts, new_original
from publius.corpora.authors import authors_named, drop_empty, tidy
from publius.corpora.changes import changed, settle_later
from publius.corpora.cleaning import as_read
from publius.corpora.models import Corpus, Original, Text
from publius.corpora.removal import remove
from publius.jobs.queue import cancel_for


def create_corpus(owner: Any, name: str = "") -> Corpus:
    return Corpus.objects.create(owner=owner, name=tidy(name) or "My corpus")


@transaction.atomic
def configure(corpus: Corpus, **fields: Any) -> None:
    """Set the name, or any of `leave_out_speech`, `leave_out_labels` and `leave_out_words`."""
    for field, value in fields.items():
        setattr(corpus, field, tidy(value) if field == "name" else value)
    corpus.save(update_fields=fields)
    changed(corpus)


@transaction.atomic
def delete_corpus(corpus: Corpus) -> None:
    cancel_for(corpus.pk)
    remove(Corpus.objects.filter(pk=corpus.pk))


def share(corpus: Corpus, username: str) -> None:
    """Let an account read the corpus, write in its voices and compare against it."""
    reader = get_user_model().objects.filter(username__iexact=username.strip(), is_active=True).first()
    if reader is None:
        raise InputError(f"There is no account named {username}. Check the spelling.")
    if reader.pk == corpus.owner_id:
        raise InputError("This corpus is yours already. Name another account.")
    corpus.readers.add(reader)


def unshare(corpus: Corpus, username: str) -> None:
    corpus.readers.remove(*corpus.readers.filter(username=username))


@transaction.atomic
def update_texts(corpus: Corpus, texts: QuerySet[Text], **fields: Any) -> int:
    """Set any of `author` (a name, blank for none), `title`, `year`, `tags` and `questioned`."""
    changed(corpus)
    if "author" in fields:
        fields["author"] = authors_named(corpus, [fields["author"]])[fields["author"]]
    count = texts.filter(corpus=corpus).update(**fields)
    drop_empty(corpus)
    return count


@transaction.atomic
def retag(corpus: Corpus, texts: QuerySet[Text], add: Iterable[str] = (), take: Iterable[str] = ()) -> int:
    changed(corpus)
    added = {tag.casefold(): tag for tag in add}
    dropped = {tag.casefold() for tag in take} | added.keys()
    rows = list(texts.filter(corpus=corpus).select_related(None).only("tags"))
    for text in rows:
        text.tags = [tag for tag in text.tags if tag.casefold() not in dropped] + list(added.values())
    return Text.objects.bulk_update(rows, ["tags"], batch_size=200)


@transaction.atomic
def delete_texts(corpus: Corpus, texts: QuerySet[Text]) -> None:
    """Delete texts, all that was derived from them, and any original that no other text came from."""
    changed(corpus)
    remove(texts.filter(corpus=corpus))
    corpus.originals.filter(texts=None).delete()
    drop_empty(corpus)


def move_texts(corpus: Corpus, texts: QuerySet[Text], to: Corpus) -> None:
    """Copy texts into another of the owner's corpora, and only then delete them from this one."""
    if to.pk == corpus.pk or to.owner_id != corpus.owner_id:
        raise InputError("Choose another of your corpora to move the texts to.")
    copies: dict[Original | None, tuple[Original | None, bytes]] = {None: (None, b"")}
    entries = []
    for text in texts.filter(corpus=corpus).select_related("author", "original", "extraction"):
        if text.original and text.original not in copies:
            data = text.original.read()
            copies[text.original] = new_original(to, text.original.name, data), data
        restored = tuple(text.extraction.restored)
        entries.append(
            Entry(
                as_read(text),
                *copies[text.original],
                tuple(text.tags),
                text.questioned,
                text.is_part,
                restored,
            )
        )
    add_texts(to, entries)
    settle_later(to)
    delete_texts(corpus, texts)
