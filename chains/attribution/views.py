"""The views of a text, and the transitions that each one sees."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chains.attribution.tokens import Coded, Hashes, Ints
from chains.kernels import kernel

Spans = NDArray[np.int64]
"""Rows of (first token, token after the last)."""


class View(NamedTuple):
    name: str
    symbols: str
    runs: tuple[int, int]
    """The fewest symbols in a run and the most. A transition of order k is a run of k + 1."""
    weights: tuple[float, float]
    """What the view's learned weights count for, and what its chains do."""
    spaced: bool = True
    """Whether it sees spaces and paragraph breaks."""


VIEWS = (
    View("short character runs", "letters", (1, 3), (0.3, 0.5)),
    View("long character runs", "letters", (4, 6), (1.2, 1)),
    View("words", "words", (1, 2), (0.7, 1)),
    View("lower-case words", "lower case", (1, 2), (0.7, 0), spaced=False),
    View("function words", "function words", (1, 4), (0.6, 0)),
    View("sentence shapes", "commonest words", (2, 5), (0.5, 0)),
    View("punctuation", "marks", (1, 5), (0.5, 0.7)),
)
WORDS = 2

RANKED_WORDS = 1000
_FUNCTION_WORDS, _COMMONEST_WORDS = 100, 20
_NAME, _CONTENT_WORD, _CAPITALISED = np.arange(2, 5, dtype=np.uint32)
_LOWER_CASE_SHARE = 0.1  # A word written in lower case less often than this is a name,
_AUTHOR_SHARE = 0.6  # unless this share of the authors use it: "I", "Mr.", the commoner German nouns.


@dataclass(frozen=True)
class Lexicon:
    """The lower-cased words that are not names, sorted by hash, and each one's rank by frequency."""

    words: Hashes
    ranks: Ints

    def rank(self, text: Coded) -> Ints:
        """For each type: its rank, RANKED_WORDS if it is rarer or unknown, or -1 for a name."""
        places = np.searchsorted(self.words, text.lower).clip(max=len(self.words) - 1)
        unlisted = np.where(text.is_capitalised, np.int32(-1), np.int32(RANKED_WORDS))
        return np.where(self.words[places] == text.lower, self.ranks[places], unlisted)


def learn_lexicon(corpus: Coded, author_bounds: list[int]) -> Lexicon:
    words, word_of_type = np.unique(corpus.lower, return_inverse=True)
    uses = np.zeros(len(corpus.lower))
    users = np.zeros(len(words), int)
    for start, stop in itertools.pairwise(author_bounds):
        types, counts = np.unique(corpus.ids[start:stop], return_counts=True)
        uses[types] += counts
        users[word_of_type[types]] += 1  # An index that repeats is still raised only once.
    total = np.bincount(word_of_type, uses)
    lower_case = np.bincount(word_of_type, uses * ~corpus.is_capitalised)
    widespread = users >= max(2, _AUTHOR_SHARE * (len(author_bounds) - 1))
    ordinary = (lower_case > _LOWER_CASE_SHARE * total) | widespread
    if not ordinary.any():  # Nothing but capitals: then they mark no names.
        ordinary[:] = True
    ranks = np.argsort(np.argsort(-total[ordinary], kind="stable"))
    return Lexicon(words[ordinary], ranks.clip(max=RANKED_WORDS).astype(np.int32))


class Viewed:
    """A text seen in every view, with its names masked."""

    def __init__(self, text: Coded, lexicon: Lexicon) -> None:
        self.text, self.is_word = text, text.is_word
        self.ranks = lexicon.rank(text)
        is_name = self.ranks < 0
        words = np.where(is_name, _NAME, text.exact)
        rank = np.where(self.is_word, self.ranks, 0)
        firsts = np.cumsum(text.lengths, dtype=np.int32) - text.lengths
        letters = text.letters.copy()
        letters[firsts[is_name]] = _NAME
        self._firsts, self._lengths = firsts, np.where(is_name, np.int32(1), text.lengths)
        self._symbols = {
            "letters": letters,
            "words": words,
            "lower case": np.where(is_name, _NAME, text.lower),
            "function words": np.where((rank < _FUNCTION_WORDS) & ~is_name, words, _CONTENT_WORD),
            "commonest words": np.where(
                rank < _COMMONEST_WORDS, words, np.where(text.is_capitalised, _CAPITALISED, _CONTENT_WORD)
            ),
            "marks": words,
        }

    def transitions(self, view: int, start: int, stop: int) -> tuple[Hashes, Ints]:
        """The hash of every transition within these tokens, and the token in which each one ends."""
        _, symbols, runs, _, spaced = VIEWS[view]
        ids, gaps = self.text.ids[start:stop], self.text.gaps[start:stop]
        spelling = (self._symbols[symbols], self._firsts, self._lengths, symbols == "letters")
        if symbols == "marks":
            marks = np.flatnonzero(~self.is_word[ids]).astype(np.int32)
            hashes, places = _transitions(ids[marks], gaps[marks], *spelling, *runs)
            return hashes, marks[places]
        return _transitions(ids, gaps if spaced else np.zeros_like(gaps), *spelling, *runs)

    def distinct(self, view: int, spans: Spans) -> tuple[Hashes, NDArray[np.int64]]:
        """The distinct transitions of each span in turn, and the bounds between the spans."""
        found = []
        for start, stop in spans.tolist():
            keys = self.transitions(view, start, stop)[0]
            keys.sort()
            found.append(keys[first_of_each(keys)])
        return np.concatenate(found), np.cumsum([0, *map(len, found)])


def first_of_each(ordered: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Mark where each run of equal values begins."""
    first = np.empty(len(ordered), bool)
    first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


@kernel
def _transitions(
    ids: Ints,
    gaps: NDArray[np.uint8],
    symbols: Hashes,
    firsts: Ints,
    lengths: Ints,
    spelled: bool,
    shortest: int,
    longest: int,
) -> tuple[Hashes, Ints]:
    """A type is one of `symbols`, or if `spelled` a run of them, and then a gap is a symbol of its own."""
    size = len(ids)
    if spelled:
        for type_ in ids:
            size += lengths[type_]
    room = size * (longest - shortest + 1)
    keys, tokens = np.empty(room, np.uint32), np.empty(room, np.int32)
    runs = np.ones(longest + 1, np.uint64)  # runs[n] is the hash of the last n symbols.
    seen = count = 0
    for token in range(len(ids)):
        type_, gap = ids[token], np.int64(gaps[token]) << 32
        for i in range(-1 if spelled and gap else 0, lengths[type_] if spelled else 1):
            if spelled:
                symbol = np.uint64(gap if i < 0 else np.int64(symbols[firsts[type_] + i]))
            else:
                symbol = np.uint64(gap + np.int64(symbols[type_]))
            seen += 1
            for n in range(min(seen, longest), 0, -1):
                state = (runs[n - 1] ^ symbol) * np.uint64(0x9E3779B97F4A7C15)
                runs[n] = state ^ (state >> np.uint64(29))
                if n >= shortest:
                    keys[count], tokens[count] = state >> np.uint64(32), token
                    count += 1
    return keys[:count], tokens[:count]
