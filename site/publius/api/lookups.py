"""Finding what the body of a request names."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from publius.api.errors import Invalid, NotReady, blame
from publius.api.waiting import Patience
from publius.corpora.access import get_corpus
from publius.corpora.authors import tidy
from publius.corpora.changes import changing
from publius.corpora.models import Author, Corpus

_NAMES_SHOWN = 10


def steady_corpus(user: Any, pk: UUID, patience: Patience) -> Corpus:
    """The corpus once it has taken in what was sent to it, so that a call can follow an upload at once."""
    with blame("corpus"):
        corpus = get_corpus(user, pk)
    jobs = changing(corpus)
    if not jobs.exists():
        return corpus if corpus.is_settled else get_corpus(user, pk)  # It may have settled just now.
    if patience.until(jobs.exists, lambda busy: not busy):
        raise NotReady("The corpus is still taking in its latest changes. Try again shortly.")
    return get_corpus(user, pk)


def authors_called(authors: Sequence[Author], names: Sequence[str], field: str) -> list[Author]:
    """Each of `names` is an author's id, or their name in any case."""
    index = {key: author for author in authors for key in (author.name.casefold(), str(author.pk))}
    for name in names:
        if tidy(name).casefold() not in index:
            listed = ", ".join(author.name for author in authors[:_NAMES_SHOWN])
            remedy = f"Choose from {listed}{'…' if len(authors) > _NAMES_SHOWN else '.'}"
            raise Invalid((field, f"There is no author “{name}”. {remedy if authors else 'Add some texts.'}"))
    return [index[tidy(name).casefold()] for name in names]
