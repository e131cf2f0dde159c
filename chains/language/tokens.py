"""From prose to numbered tokens."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chains import threads
from chains.kernels import kernel
from chains.language import spans
from chains.language.characters import NEWLINE, Codes, Kinds, classify, drop_markup, resolve_quotes
from chains.language.interning import intern
from chains.language.settings import Settings
from chains.language.spans import Offsets
from chains.progress import Progress, silent

Ids = NDArray[np.int32]

# Markers are told from words by number, never by spelling. Number 0 is the empty context.
ROOT, UNKNOWN, START, END = range(4)
MARKERS = ("", "<unk>", "<s>", "</s>")
FIRST_WORD = len(MARKERS)

_PIECE_LENGTH = 500_000  # Characters: small enough to stay in cache and to share among cores.
_NO_OFFSETS = np.empty(0, np.int32)


@dataclass(frozen=True)
class Tokens:
    types: list[str]
    ids: Ids
    """For each token, its place in `types`."""
    starts: Offsets
    ends: Offsets

    def words(self) -> list[str]:
        return [self.types[token] for token in self.ids.tolist()]


@dataclass(frozen=True)
class Sequences(Tokens):
    """Tokens with start and end markers. `types` begins with `MARKERS`; offsets count within each text."""

    text_starts: NDArray[np.int64]
    """Where each text begins in `ids`, and last the length of `ids`."""


class _Piece(NamedTuple):
    ids: Ids
    spellings: Codes
    starts: Offsets
    ends: Offsets


def tokenize(text: str, unit: str = "word", lowercase: bool = False) -> Tokens:
    """The tokens of one text, without markers."""
    piece = _cut(text, unit, split=None, offset=0)
    types, (numbers,) = _merge([piece.spellings], lowercase)
    return Tokens(types, numbers[piece.ids], piece.starts, piece.ends)


def encode(
    texts: Sequence[str], settings: Settings, offsets: bool = False, progress: Progress = silent
) -> Sequences:
    """The texts as one run of sequences. `starts` and `ends` stay empty unless `offsets` are asked for."""
    stretches = [
        (n, *stretch) for n, text in enumerate(texts) for stretch in _stretches(text, settings.split)
    ]

    def cut(stretch: tuple[int, int, int]) -> _Piece:
        text, start, stop = stretch
        return _cut(texts[text][start:stop], settings.unit, settings.split, start if offsets else None)

    pieces = []
    for piece in threads.stream(cut, stretches):
        pieces.append(piece)
        progress("Splitting into tokens", len(pieces) / len(stretches))
    types, numbers = _merge([piece.spellings for piece in pieces], settings.lowercase)
    bounds = list(accumulate((len(piece.ids) for piece in pieces), initial=0))
    ids = np.empty(bounds[-1], np.int32)
    for n, piece in enumerate(pieces):
        renumbered = np.concatenate([np.arange(FIRST_WORD, dtype=np.int32), numbers[n] + FIRST_WORD])
        gather(renumbered, piece.ids, ids[bounds[n] : bounds[n + 1]])
    first_pieces = np.searchsorted([stretch[0] for stretch in stretches], np.arange(len(texts) + 1))
    return Sequences(
        [*MARKERS, *types],
        ids,
        np.concatenate([_NO_OFFSETS, *(piece.starts for piece in pieces)]),
        np.concatenate([_NO_OFFSETS, *(piece.ends for piece in pieces)]),
        np.array(bounds)[first_pieces],
    )


@kernel
def gather(table: Ids, places: Ids, found: Ids) -> None:
    """`found[:] = table[places]`, without numpy's widening of the index."""
    for i in range(len(places)):
        found[i] = table[np.uint32(places[i])]


def _stretches(text: str, split: str) -> Iterator[tuple[int, int]]:
    """Cut a long text only where a sequence is sure to end."""
    start = 0
    if split != "text":
        joint = "\n" if split == "line" else "\n\n"
        while (cut := text.find(joint, start + _PIECE_LENGTH)) >= 0:
            yield start, cut + len(joint)
            start = cut + len(joint)
    yield start, len(text)


def _cut(text: str, unit: str, split: str | None, offset: int | None) -> _Piece:
    codes, kinds = classify(text)
    breaks, starts, ends = np.empty((3, len(codes) + 1), np.int32)
    dropped = _NO_OFFSETS
    if unit == "spaced":
        count = spans.find_spaced(kinds, starts, ends)
        word_codes, word_starts, word_ends = codes.copy(), starts[:count], ends[:count]
        if split == "sentence":
            word_starts, word_ends = _words(word_codes, kinds, *np.empty((2, len(codes)), np.int32))
    else:
        dropped = breaks[: drop_markup(codes, kinds, breaks)].copy()
        codes, kinds = codes[: len(codes) - len(dropped)], kinds[: len(codes) - len(dropped)]
        word_codes = codes
        word_starts, word_ends = _words(codes, kinds, starts, ends)
        count = len(word_starts)
        if unit == "char":
            count = spans.find_characters(codes, kinds, word_starts.copy(), word_ends.copy(), starts, ends)
    starts, ends = starts[:count], ends[:count]
    ids, spellings = intern(codes, starts, ends)
    if split is not None:
        breaks = _breaks(split, word_codes, kinds, word_starts, word_ends)
        marked = np.empty((3, count + 2 * len(breaks) + 2), np.int32)
        keep_empty = unit == "spaced" and split == "line" and len(codes) > 0
        count = _mark(codes, ids, starts, ends, breaks, split != "text", keep_empty, marked)
        ids, starts, ends = marked[0, :count].copy(), marked[1, :count], marked[2, :count]
    if offset is None:
        return _Piece(ids, spellings, _NO_OFFSETS, _NO_OFFSETS)
    starts = starts + np.searchsorted(dropped, starts, "right").astype(np.int32) + offset
    ends = ends + np.searchsorted(dropped, ends, "left").astype(np.int32) + offset
    return _Piece(ids, spellings, np.minimum(starts, ends), ends)


def _words(codes: Codes, kinds: Kinds, starts: Offsets, ends: Offsets) -> tuple[Offsets, Offsets]:
    resolve_quotes(codes, kinds)
    count = spans.find_words(codes, kinds, starts, ends)
    return starts[:count].copy(), ends[:count].copy()


def _breaks(split: str, codes: Codes, kinds: Kinds, word_starts: Offsets, word_ends: Offsets) -> Offsets:
    """The offset of each sequence but the first."""
    if split == "line":
        return np.flatnonzero(kinds[:-1] == NEWLINE).astype(np.int32) + 1
    if split == "text":
        return _NO_OFFSETS
    breaks = np.empty(len(word_starts), np.int32)
    return breaks[: spans.find_sentences(codes, kinds, word_starts, word_ends, breaks)]


@kernel
def _mark(
    codes: Codes,
    ids: Ids,
    starts: Offsets,
    ends: Offsets,
    breaks: Offsets,
    close: bool,
    keep_empty: bool,
    out: Ids,
) -> int:
    """Put markers round each sequence and trim its spaces. The rows of `out` take ids, starts and ends."""
    count = following = 0
    for sequence in range(len(breaks) + 1):
        first = following
        limit = breaks[sequence] if sequence < len(breaks) else len(codes)
        while following < len(ids) and starts[following] < limit:
            following += 1
        stop = following - (following > first and codes[starts[following - 1]] == 0x20)
        if stop == first and not keep_empty:
            continue
        out[0, count] = START
        out[1, count] = out[2, count] = starts[first] if stop > first else limit
        count += 1
        for token in range(first, stop):
            out[0, count], out[1, count], out[2, count] = ids[token] + FIRST_WORD, starts[token], ends[token]
            count += 1
        if close:
            out[0, count] = END
            out[1, count] = out[2, count] = out[2, count - 1]
            count += 1
    return count


def _merge(spellings: list[Codes], lowercase: bool) -> tuple[list[str], list[Ids]]:
    """One list of types for all the pieces, and for each piece the new number of each of its types."""
    codes = np.concatenate([np.empty(0, np.uint32), *spellings])
    ends = np.flatnonzero(codes == 0).astype(np.int32)
    bounds = np.searchsorted(ends, list(accumulate(map(len, spellings))))
    if len(spellings) > 1:
        numbers, codes = intern(codes, np.append(np.int32(0), ends + 1)[:-1], ends)
    else:
        numbers = np.arange(len(ends), dtype=np.int32)
    written = codes.tobytes().decode("utf-32-le", "replace")
    normal = unicodedata.normalize("NFC", written.lower() if lowercase else written)
    types = normal.split("\0")[:-1]
    if normal != written:
        places: dict[str, int] = {}
        numbers = np.array([places.setdefault(word, len(places)) for word in types], np.int32)[numbers]
        types = list(places)
    return types, np.split(numbers, bounds[:-1])
