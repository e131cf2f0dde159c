"""A text as the checks see it: its words as numbers, without case or punctuation."""

import zlib
from dataclasses import dataclass

import numpy as np

from chains.language.spelling import is_word
from chains.language.tokens import Tokens, tokenize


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


def words_of(prose: str) -> Words:
    tokens = tokenize(prose)
    codes = np.array([zlib.crc32(word.lower().encode()) for word in tokens.types], np.uint32)
    kept = _is_word(tokens)
    return Words(codes[tokens.ids[kept]], tokens.starts[kept], tokens.ends[kept])


def count_words(prose: str) -> int:
    return int(_is_word(tokenize(prose)).sum())


def _is_word(tokens: Tokens) -> np.ndarray:
    return np.array([is_word(word) for word in tokens.types], bool)[tokens.ids]
