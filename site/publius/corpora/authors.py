"""Making, renaming, merging and deleting authors."""

import unicodedata
from collections.abc import Iterable
from itertools import count

from django.db import transaction

from chains.errors import InputError
from publius.corpora.changes import changed
from publius.corpora.models import NAME_LENGTH, Author, Corpus
from publius.corpora.removal import remove


def tidy(name: str) -> str:
    """A name as it is stored: on one line, composed, and of bounded length."""
    return " ".join(unicodedata.normalize("NFC", name).replace("\0", "").split())[:NAME_LENGTH].strip()


def authors_named(corpus: Corpus, names: Iterable[str]) -> dict[str, Author | None]:
    """The author of each name, made if need be; None for a blank. Case tells no authors apart.

    Call it with the corpus locked.
    """
    existing = {author.name.casefold(): author for author in corpus.authors.all()}
    taken = {author.colour for author in existing.values()}
    colours = (colour for colour in count() if colour not in taken)
    found: dict[str, Author | None] = {}
    new = []
    for name in dict.fromkeys(names):
        key = tidy(name).casefold()
        if key and key not in existing:
            existing[key] = Author(
                owner_id=corpus.owner_id, corpus=corpus, name=tidy(name), colour=next(colours)
            )
            new.append(existing[key])
        found[name] = existing.get(key)
    Author.objects.bulk_create(new)
    return found


def drop_empty(corpus: Corpus) -> None:
    corpus.authors.filter(texts=None).delete()


@transaction.atomic
def rename_author(author: Author, name: str) -> None:
    name = tidy(name)
    if not name:
        raise InputError("An author needs a name.")
    changed(author.corpus)
    others = author.corpus.authors.exclude(pk=author.pk).values_list("name", flat=True)
    if name.casefold() in {other.casefold() for other in others}:
        raise InputError(f"There is already an author named {name}. To make the two one, merge them.")
    author.name = name
    author.save(update_fields=["name"])
    author.chains.update(name=name)


@transaction.atomic
def merge_author(author: Author, into: Author) -> None:
    """Give all of an author's texts, and the chain settings saved for them, to another."""
    if author.pk == into.pk or author.corpus_id != into.corpus_id:
        raise InputError("Choose another author of the same corpus to merge with.")
    changed(author.corpus)
    author.texts.update(author=into)
    author.recipes.update(author=into)
    author.delete()


@transaction.atomic
def delete_author(author: Author) -> None:
    """Delete an author with their texts and all that was derived from those."""
    changed(author.corpus)
    remove(author.texts.all())
    author.corpus.originals.filter(texts=None).delete()
    author.delete()
