"""A text's tokens as numbers that mean the same in every text, with typography folded away."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel
from chains.language.characters import DASH, NEWLINE, PHRASED, SPACE, UNSPACED, UPPER, classify
from chains.language.tokens import tokenize

Hashes = NDArray[np.uint32]
Ints = NDArray[np.int32]
Floats = NDArray[np.float32]

JOINED, SPACED, NEW_PARAGRAPH = range(3)
_ONE_QUOTE = str.maketrans(dict.fromkeys("“”„‟‘’‚‛«»‹›`", '"'))
_FIRST_WIDE = 0x2E80  # From here on, punctuation too is written without spaces.
_FIRST_HANGUL, _LAST_HANGUL = 0xAC00, 0xD7A3


@dataclass(frozen=True)
class Coded:
    """`ids` and `gaps` have an entry for each token; the other arrays are looked up by id."""

    ids: Ints
    gaps: NDArray[np.uint8]
    """What stands before the token: JOINED, SPACED or NEW_PARAGRAPH."""
    exact: Hashes
    lower: Hashes
    kind: NDArray[np.uint8]
    """The kind of the first character."""
    lengths: Ints
    letters: Hashes
    """The code points of the types, one type after another."""

    @property
    def is_word(self) -> NDArray[np.bool_]:
        return self.kind <= PHRASED

    @property
    def is_capitalised(self) -> NDArray[np.bool_]:
        return self.kind == UPPER

    def keep(self, tokens: NDArray[np.bool_]) -> "Coded":
        return replace(self, ids=self.ids[tokens], gaps=self.gaps[tokens])


def code(prose: str) -> tuple[Coded, Ints, Ints]:
    """The coded text, and where each token starts and ends in `prose`."""
    tokens = tokenize(prose)
    written = "\0".join([*tokens.types, ""]).translate(_ONE_QUOTE)
    codes, kinds = classify(written)
    exact, firsts = _hash_types(codes, len(tokens.types))
    lower, _ = _hash_types(classify(written.lower())[0], len(tokens.types))
    kind, first = kinds[firsts[:-1]], codes[firsts[:-1]]
    # Space round a dash, or a line break within unspaced writing, is the printer's choice.
    wide = (first >= _FIRST_WIDE) & ((first < _FIRST_HANGUL) | (first > _LAST_HANGUL)) & (kind > PHRASED)
    tight = wide | (kind == DASH) | (kind == UNSPACED) | (kind == PHRASED) | (first == ord("…"))
    gaps = _gaps(classify(prose)[1], tokens.starts, tokens.ends, tight[tokens.ids])
    coded = Coded(tokens.ids, gaps, exact, lower, kind, np.diff(firsts) - 1, codes[codes != 0])
    return coded, tokens.starts, tokens.ends


def join(texts: Sequence[Coded]) -> Coded:
    """The texts end to end. A type that several hold is listed once for each."""
    firsts = np.cumsum([0, *(len(text.exact) for text in texts)]).tolist()
    fields = {name: [vars(text)[name] for text in texts] for name in vars(texts[0])}
    fields["ids"] = [text.ids + first for text, first in zip(texts, firsts, strict=False)]
    return Coded(**{name: np.concatenate(arrays) for name, arrays in fields.items()})


@kernel
def _hash_types(codes: Hashes, count: int) -> tuple[Hashes, Ints]:
    """For types that each end in a zero: their hashes, and where they start."""
    hashes = np.empty(count, np.uint32)
    firsts = np.zeros(count + 1, np.int32)
    i = 0
    for n in range(count):
        state = np.uint64(1)
        while codes[i]:
            state = (state ^ np.uint64(codes[i])) * np.uint64(0x9E3779B97F4A7C15)
            state ^= state >> np.uint64(29)
            i += 1
        hashes[n] = state >> np.uint64(32)
        i += 1
        firsts[n + 1] = i
    return hashes, firsts


@kernel
def _gaps(kinds: NDArray[np.uint8], starts: Ints, ends: Ints, tight: NDArray[np.bool_]) -> NDArray[np.uint8]:
    gaps = np.zeros(len(starts), np.uint8)
    for token in range(1, len(starts)):
        spaces = breaks = 0
        for i in range(ends[token - 1], starts[token]):
            spaces += kinds[i] == SPACE
            breaks += kinds[i] == NEWLINE
        if breaks > 1:
            gaps[token] = NEW_PARAGRAPH
        elif spaces + breaks and not (tight[token - 1] or tight[token]):
            gaps[token] = SPACED
    return gaps
