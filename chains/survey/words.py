"""A text as the checks see it: its words as numbers, without case or punctuation."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from operator import itemgetter

import numpy as np

from chains.language.settings import Settings
from chains.language.spelling import is_word
from chains.language.tokens import FIRST_WORD, Sequences, encode

_BATCH_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class Words:
    """`codes` holds a hash of each word, the same in every text. `starts` and `ends` are its offsets."""

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def __len__(self) -> int:
        return len(self.codes)

    def span(self, first: int, count: int) -> tuple[int, int]:
        return int(self.starts[first]), int(self.ends[first + count - 1])


def words_of(proses: Sequence[str]) -> Iterator[Words]:
    for tokens, is_word_type, parts in _encoded(proses, offsets=True):
        codes = np.array([zlib.crc32(word.lower().encode()) for word in tokens.types], np.uint32)
        for part in parts:
            kept = is_word_type[tokens.ids[part]]
            yield Words(codes[tokens.ids[part][kept]], tokens.starts[part][kept], tokens.ends[part][kept])


def count_words(proses: Sequence[str]) -> list[int]:
    return [
        int(np.count_nonzero(is_word_type[tokens.ids[part]]))
        for tokens, is_word_type, parts in _encoded(proses, offsets=False)
        for part in parts
    ]


def _encoded(proses: Sequence[str], offsets: bool) -> Iterator[tuple[Sequences, np.ndarray, list[slice]]]:
    """Texts go through in batches, so that each spelling is looked at once for many short texts."""
    numbers = [length // _BATCH_CHARACTERS for length in accumulate(map(len, proses))]
    for _, batch in groupby(zip(numbers, proses, strict=True), key=itemgetter(0)):
        tokens = encode([prose for _, prose in batch], Settings(split="text"), offsets)
        is_word_type = np.array([False] * FIRST_WORD + [is_word(word) for word in tokens.types[FIRST_WORD:]])
        yield tokens, is_word_type, [slice(*bounds) for bounds in pairwise(tokens.text_starts.tolist())]
