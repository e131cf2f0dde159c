"""The training tokens in order, from which originality is checked and phrases are traced."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chains.language.tokens import Ids

ESCAPE = 0xFFFF


@dataclass(frozen=True)
class Source:
    short: NDArray[np.uint16]
    """Two bytes a token. The few whose numbers do not fit are `ESCAPE` here, and stand in `long`."""
    long: Ids
    text_starts: NDArray[np.int64]
    names: list[str]

    @classmethod
    def of(cls, ids: Ids, text_starts: NDArray[np.int64], names: Sequence[str]) -> "Source":
        short, escaped = ids.astype(np.uint16), np.flatnonzero(ids >= ESCAPE)
        short[escaped] = ESCAPE
        return cls(short, ids[escaped], text_starts, list(names))

    def ids(self) -> Ids:
        ids = self.short.astype(np.int32)
        ids[self.short == ESCAPE] = self.long
        return ids
