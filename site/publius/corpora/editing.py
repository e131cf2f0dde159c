"""Changes to a corpus as a whole, and to many of its texts at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from chains.errors import InputError
from publius.corpora.access import get_corpus
from publius.corpora.adding import Entry, add_texts, new_original
from publius.corpora.authors import authors_named, drop_empty, tidy
from publius.corpora.changes import changed, settle_later
from publius.corpora.cleaning import as_read
from publius.corpora.models import Corpus, Original, Text
from publius.corpora.removal import remove
from publius.jobs.queue import cancel_for

MOST_READERS = 500


def create_corpus(owner: Any, name: str = "") -> Corpus:
    return Corpus.objects.create(owner=owner, name=tidy(name) or "My corpus")


@contextmanager
def into_corpus(user: Any, pk: UUID | None, name: str) -> Iterator[Corpus]:
    """The corpus to fill, or a new one of this name, which is not left behind if the filling is refused."""
    corpus = get_corpus(user, pk, edit=True) if pk else create_corpus(user, name)
    try:
        yield corpus
    except BaseException:
        if not pk:
            corpus.delete()
        raise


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


def share(corpus: Corpus, *usernames: str) -> None:
    """Let accounts read the corpus, write in its voices and compare against it: all of them, or none."""
    if len(usernames) > MOST_READERS:
        raise InputError(f"Name at most {MOST_READERS} accounts at a time.")
    wanted = {name.strip().lower(): name for name in usernames}
    accounts = get_user_model().objects.filter(is_active=True).annotate(lower=Lower("username"))
    # SQLite lowers only ASCII letters.
    readers = list(accounts.filter(Q(lower__in=wanted) | Q(username__in=usernames)))
    found = {reader.username.lower() for reader in readers}
    if unknown := [name for lower, name in wanted.items() if lower not in found]:
        raise InputError(f"There is no account named {' or '.join(unknown)}. Check the spelling.")
    if [reader.pk for reader in readers] == [corpus.owner_id]:
        raise InputError("This corpus is yours already. Name another account.")
    corpus.readers.add(*(reader for reader in readers if reader.pk != corpus.owner_id))


def unshare(corpus: Corpus, *usernames: str) -> None:
    corpus.readers.remove(*(reader for reader in corpus.readers.all() if reader.username in usernames))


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
