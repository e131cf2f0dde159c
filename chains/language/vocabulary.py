"""A chain's tokens and their numbers."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from chains.errors import InputError
from chains.language.tokens import FIRST_WORD, MARKERS, UNKNOWN, Ids


class Vocabulary:
    """Held as bytes and decoded on first use, so that opening a chain does not depend on its size."""

    def __init__(self, packed: NDArray[np.uint8], size: int) -> None:
        self.packed, self.size = packed, size

    @classmethod
    def of(cls, types: list[str]) -> "Vocabulary":
        vocabulary = cls(np.frombuffer("\0".join(types).encode(), np.uint8), len(types))
        vocabulary.types = types
        return vocabulary

    @cached_property
    def types(self) -> list[str]:
        types = self.packed.tobytes().decode(errors="replace").split("\0")
        if len(types) != self.size or tuple(types[:FIRST_WORD]) != MARKERS or not all(types[1:]):
            raise InputError("The chain is damaged; train or download it again.")
        return types

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The words alone: a word spelt like a marker is still a word."""
        return dict(zip(self.types[FIRST_WORD:], range(FIRST_WORD, len(self.types)), strict=True))

    def look_up(self, words: Iterable[str]) -> Ids:
        return np.fromiter(map(self.numbers.get, words, repeat(UNKNOWN)), np.int32)

    def renumber(self, types: list[str]) -> Ids:
        """This vocabulary's number for each of another's types, which begin with the markers."""
        return np.concatenate([np.arange(FIRST_WORD, dtype=np.int32), self.look_up(types[FIRST_WORD:])])
