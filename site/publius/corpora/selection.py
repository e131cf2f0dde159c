"""Choosing works by year and tag."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import QuerySet

from publius.corpora.models import Author, Corpus, Text


@dataclass(frozen=True)
class Selection:
    """Works within the years that have every one of the tags. A work with no year is in no range."""

    year_from: int | None = None
    year_to: int | None = None
    tags: tuple[str, ...] = ()

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Selection":
        return cls(stored.get("year_from"), stored.get("year_to"), tuple(sorted(stored.get("tags", ()))))

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"tags": sorted(self.tags)} if self else {}

    def __bool__(self) -> bool:
        return self.year_from is not None or self.year_to is not None or bool(self.tags)

    def admits(self, year: int | None, tags: Iterable[str]) -> bool:
        if self.year_from is not None and (year is None or year < self.year_from):
            return False
        if self.year_to is not None and (year is None or year > self.year_to):
            return False
        return {tag.casefold() for tag in self.tags} <= {tag.casefold() for tag in tags}

    def describe(self) -> str:
        parts = ["works" if self else "all works"]
        if self.year_from is not None:
            parts.append(f"from {self.year_from}")
        if self.year_to is not None:
            parts.append(f"up to {self.year_to}")
        if self.tags:
            parts.append("tagged " + " and ".join(self.tags))
        return " ".join(parts)


EVERYTHING = Selection()


def known(corpus: Corpus, authors: Iterable[Author] | None = None) -> QuerySet[Text]:
    """The texts that may be learned from, in an order that no renaming disturbs."""
    texts = corpus.texts.filter(questioned=False, author__isnull=False, revision__words__gt=0)
    return (texts if authors is None else texts.filter(author__in=authors)).order_by("name", "id")


def known_texts(
    corpus: Corpus, selection: Selection = EVERYTHING, authors: Iterable[Author] | None = None
) -> list[Text]:
    texts = known(corpus, authors).select_related("author", "revision")
    return [text for text in texts if selection.admits(text.year, text.tags)]


def questioned_texts(corpus: Corpus) -> QuerySet[Text]:
    return corpus.texts.filter(questioned=True).select_related("revision")
