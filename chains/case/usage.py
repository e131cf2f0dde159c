"""How each author uses one transition: their counts, and the passages behind the counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chains.case.concordance import Concordance
from chains.case.exhibits import Passage
from chains.errors import InputError
from chains.language.tokens import tokenize

LONGEST_RUN = 6
_PASSAGES = 3


@dataclass(frozen=True)
class Count:
    author: str
    times: int
    chances: int
    """How often the run's earlier tokens occur; for a single token, how many tokens the author has."""
    per_10000: float
    """Tokens."""


@dataclass(frozen=True)
class Run:
    context: str
    token: str
    counts: list[Count]


@dataclass(frozen=True)
class Usage:
    runs: list[Run]
    """The last token alone, and then with more and more of what precedes it."""
    passages: dict[str, list[Passage]]
    """For each author, uses of the longest of those runs that they have."""


def look_up(known: Concordance, phrase: str, authors: Sequence[str], quoted: int | None = None) -> Usage:
    """Only the first `quoted` authors get passages; by default all do."""
    tokens = tokenize(phrase)
    if not 0 < len(tokens.ids) <= LONGEST_RUN:
        raise InputError(f"Give from one to {LONGEST_RUN} words or marks to look up.")
    numbers, last = known.number(tokens.words()), slice(tokens.starts[-1], tokens.ends[-1])
    runs, longest = [], {}
    for length in range(1, len(numbers) + 1):
        counts = []
        for author in authors:
            places, span = known.find(numbers[-length:], author), known.span_of(author)
            size = span.stop - span.start
            chances = len(known.find(numbers[-length:-1], author)) if length > 1 else size
            counts.append(Count(author, len(places), chances, 10_000 * len(places) / size))
            if len(places):
                longest[author] = places, length
        runs.append(Run(phrase[tokens.starts[-length] : last.start], phrase[last], counts))
    passages: dict[str, list[Passage]] = {author: [] for author in authors[:quoted]}
    for author in passages.keys() & longest.keys():
        places, length = longest[author]
        spread = np.unique(np.linspace(0, len(places) - 1, _PASSAGES).astype(int))
        passages[author] = [known.passage(place, length) for place in places[spread].tolist()]
    return Usage(runs, passages)
