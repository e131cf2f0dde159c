"""The known texts token by token, for counting a run of words and finding where it stands."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from chains import threads
from chains.array_file import open_arrays, write_arrays
from chains.attribution.judging import place_of
from chains.case.exhibits import Passage
from chains.language.tokens import tokenize
from chains.progress import Progress, silent

if TYPE_CHECKING:
    from chains.reading import Text

Ints = NDArray[np.int32]
Reader = Callable[[str, int, int], str]
"""Gives the characters between two offsets of the work that has this name."""

CONTEXT = 70
_MAGIC, _FORMAT = b"PUBLCON\0", 1
_ARRAYS = ("ids", "starts", "ends", "bounds", "owners", "is_word", "is_name")
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_NAME_SHARE = 0.9


def fold(token: str) -> str:
    return token.lower().translate(_STRAIGHT)


def passage(read: Callable[[int, int], str], start: int, end: int, work: str = "") -> Passage:
    """A span with some words on each side, on one line."""
    first = max(0, start - CONTEXT)
    piece = read(first, end + CONTEXT)
    before, match, after = piece[: start - first], piece[start - first : end - first], piece[end - first :]
    if first:
        before = "…" + re.sub(r"^\S{0,20}\s+", "", before)
    if len(after) == CONTEXT:
        after = re.sub(r"\s+\S{0,20}$", "", after) + "…"
    before, match, after = (re.sub(r"\s+", " ", part) for part in (before, match, after))
    return Passage(before, match, after, start, end, work)


@dataclass(frozen=True, eq=False, repr=False)
class Concordance:
    authors: list[str]
    works: list[str]
    types: list[str]
    """In lower case, the commonest first."""
    read: Reader
    ids: Ints
    starts: Ints
    ends: Ints
    """For each token, work after work. Offsets count within the work."""
    bounds: NDArray[np.int64]
    """Where each work begins, and last the number of tokens."""
    owners: NDArray[np.int64]
    """Each work's author, in ascending order."""
    is_word: NDArray[np.bool_]
    is_name: NDArray[np.bool_]
    """By type: a word of several letters that nearly always has a capital."""

    @classmethod
    def of(cls, known: Iterable["Text"], progress: Progress = silent) -> "Concordance":
        texts = sorted(known, key=lambda text: (text.author, text.name, text.prose))
        numbers: dict[str, int] = {}
        ids, starts, ends, capitalised = [], [], [], []
        for tokens in threads.stream(lambda text: tokenize(text.prose), texts):
            own = np.array([numbers.setdefault(fold(one), len(numbers)) for one in tokens.types], np.int32)
            capital = np.array([one[0].isupper() and len(one) > 1 for one in tokens.types], bool)
            ids.append(own[tokens.ids])
            capitalised.append(ids[-1][capital[tokens.ids]])
            starts.append(tokens.starts)
            ends.append(tokens.ends)
            progress("Indexing the known texts", len(ids) / len(texts))
        joined, spellings = np.concatenate(ids), list(numbers)
        counts = np.bincount(joined)
        order = np.argsort(-counts, kind="stable")
        capitals = np.bincount(np.concatenate(capitalised), minlength=len(counts))
        types = [spellings[number] for number in order.tolist()]
        authors, owners = np.unique(np.array([text.author for text in texts], object), return_inverse=True)
        proses = {text.name: text.prose for text in texts}
        return cls(
            authors.tolist(),
            [text.name for text in texts],
            types,
            lambda work, start, end: proses[work][start:end],
            np.argsort(order).astype(np.int32)[joined],
            np.concatenate(starts),
            np.concatenate(ends),
            np.cumsum([0, *map(len, ids)]),
            owners,
            np.array([one[0].isalnum() for one in types]),
            (capitals > _NAME_SHARE * counts)[order],
        )

    def save(self, path: str | Path) -> None:
        facts = {"authors": self.authors, "works": self.works, "types": self.types}
        write_arrays(path, _MAGIC, _FORMAT, facts, {name: getattr(self, name) for name in _ARRAYS})

    @classmethod
    def load(cls, path: str | Path, read: Reader) -> "Concordance":
        """The file holds no prose, so passages come from `read`."""
        facts, arrays = open_arrays(path, _MAGIC, _FORMAT, "concordance")
        return cls(facts["authors"], facts["works"], facts["types"], read, **arrays)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {spelling: number for number, spelling in enumerate(self.types)}

    def number(self, tokens: Iterable[str]) -> Ints:
        """A token that no known text has gets the number after the last type."""
        return np.array([self._numbers.get(fold(token), len(self.types)) for token in tokens], np.int32)

    def works_of(self, author: str) -> range:
        place = place_of(author, self.authors)
        return range(*np.searchsorted(self.owners, [place, place + 1]).tolist())

    def span_of(self, author: str) -> slice:
        works = self.works_of(author)
        return slice(int(self.bounds[works.start]), int(self.bounds[works.stop]))

    def find(self, run: Sequence[int] | Ints, author: str) -> NDArray[np.int64]:
        """Where the author's uses of this run of types begin. None crosses from one work into the next."""
        span = self.span_of(author)
        places = span.start + np.flatnonzero(
            self.ids[span][: max(0, span.stop - span.start - len(run) + 1)] == run[0]
        )
        for step in range(1, len(run)):
            places = places[self.ids[places + step] == run[step]]
        return places[self.work_at(places) == self.work_at(places + len(run) - 1)]

    def work_at(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.bounds, places, "right") - 1

    def passage(self, place: int, length: int) -> Passage:
        work = self.works[self.work_at(np.array([place]))[0]]
        start, end = int(self.starts[place]), int(self.ends[place + length - 1])
        return passage(lambda first, last: self.read(work, first, last), start, end, work)
