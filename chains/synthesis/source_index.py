"""Finding runs of words in the source, whatever their case and punctuation.

A text is held as the running hashes of its words, from which any run's hash takes one multiplication.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel
from chains.language.tokens import END, ROOT, START, Ids
from chains.synthesis.lexicon import LETTER, WORD, Lexicon
from chains.synthesis.memory import remember

Hashes = NDArray[np.int64]

RADIX = 0x2545F4914F6CDD1D
LETTER_RADIX = 0x100000001B3
_MOST_CANDIDATES = 200


class Runs(NamedTuple):
    """A hash table of the source's runs of `length` words."""

    length: int
    shift: int
    """RADIX to the power of `length`."""
    hashes: Hashes
    latest: Ids
    """For each bucket, the word after its last run, or 0."""
    earlier: Ids
    """For each such word, the one before it in its bucket."""


class Bridges(NamedTuple):
    """How each sentence of the source began, sorted by the hash of the `length` tokens before it."""

    length: int
    keys: Hashes
    tokens: Ids
    shares: NDArray[np.float64]


class Words(NamedTuple):
    hashes: Hashes
    """The hash of the first n words, for each n."""
    firsts: Ids
    lasts: Ids
    """Each word's first and last token."""


NO_RUNS = Runs(0, 0, np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int32))
NO_BRIDGES = Bridges(0, np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0))


def find_words(lexicon: Lexicon, ids: Ids) -> Words:
    words = Words(np.zeros(len(ids) + 1, np.int64), *np.empty((2, len(ids)), np.int32))
    count = _find_words(ids, lexicon.role, lexicon.folded, words)
    return Words(words.hashes[: count + 1], words.firsts[:count], words.lasts[:count])


class SourceIndex:
    def __init__(self, lexicon: Lexicon) -> None:
        self.voices = voices = lexicon.voices
        sources = voices.sources()
        self.voice_starts = np.cumsum([0, *map(len, sources)])
        self.ids = np.concatenate(sources)
        self.texts = [
            (voice, n, name)
            for voice, chain in enumerate(voices.chains)
            if chain.source
            for n, name in enumerate(chain.source.names)
        ]
        """Each text's chain, its number there, and its name."""
        self.text_starts = np.concatenate(
            [
                start + chain.source.text_starts[:-1]
                for start, chain in zip(self.voice_starts, voices.chains, strict=False)
                if chain.source
            ]
        )
        self.ids[self.text_starts[self.text_starts < len(self.ids)]] = ROOT
        self.words = find_words(lexicon, self.ids)


index_of = remember(SourceIndex)


@remember
def runs_of(index: SourceIndex, length: int) -> Runs:
    hashes = index.words.hashes
    shift = (pow(RADIX, length, 2**64) + 2**63) % 2**64 - 2**63
    runs = Runs(
        length,
        shift,
        hashes,
        np.zeros(1 << len(hashes).bit_length(), np.int32),
        np.zeros(len(hashes), np.int32),
    )
    _fill(runs)
    return runs


@remember
def bridges_of(index: SourceIndex, length: int, weights: tuple[float, ...]) -> Bridges:
    starts = np.flatnonzero(index.ids[:-1] == START)
    starts = starts[(starts > length) & (index.ids[starts + 1] > END)]
    keys = np.zeros(len(starts), np.int64)
    for back in range(length, 0, -1):
        keys = keys * RADIX + index.ids[starts - 1 - back]
    starts, keys = starts[np.argsort(keys, kind="stable")], np.sort(keys)
    shares = index.voices.scales(weights)[np.searchsorted(index.voice_starts, starts, "right") - 1]
    return Bridges(length, keys, index.ids[starts + 1], shares)


def longest_matches(runs: Runs, words: Words) -> tuple[Ids, Ids]:
    """From each word on: how many agree with the source (0 if under `runs.length`), and where."""
    lengths, places = np.zeros((2, len(words.firsts)), np.int32)
    _match(runs, words.hashes, lengths, places)
    return lengths, places


@kernel
def bucket(key: int, buckets: int) -> int:
    return ((key * RADIX) >> 32) & (buckets - 1)


@kernel
def _find_words(ids: Ids, role: NDArray[np.int8], folded: Ids, words: Words) -> int:
    hashes, firsts, lasts = words
    count = letters = 0
    for i in range(len(ids)):
        token = ids[i]
        if role[token] != WORD and role[token] != LETTER:
            continue
        firsts[count] = firsts[count] if letters else i
        letters = letters * LETTER_RADIX + folded[token] + 1
        if role[token] == WORD or i + 1 == len(ids) or role[ids[i + 1]] != LETTER:
            hashes[count + 1], lasts[count] = hashes[count] * RADIX + letters, i
            count += 1
            letters = 0
    return count


@kernel
def _fill(runs: Runs) -> None:
    length, shift, hashes, latest, earlier = runs
    for stop in range(len(hashes) - 1, length - 1, -1):
        slot = bucket(hashes[stop] - hashes[stop - length] * shift, len(latest))
        earlier[stop], latest[slot] = latest[slot], stop


@kernel
def _match(runs: Runs, text: Hashes, lengths: Ids, places: Ids) -> None:
    length, shift, source, latest, earlier = runs
    for start in range(len(text) - length):
        if start and lengths[start - 1] > _MOST_CANDIDATES:  # Inside a long quotation, keep to it.
            lengths[start], places[start] = lengths[start - 1] - 1, places[start - 1] + 1
            continue
        stop = latest[bucket(text[start + length] - text[start] * shift, len(latest))]
        for _ in range(_MOST_CANDIDATES):
            if not stop:
                break
            place, agreed = stop - length, 0
            while start + agreed + 1 < len(text) and place + agreed + 1 < len(source):
                i, j = start + agreed, place + agreed
                if text[i + 1] - text[i] * RADIX != source[j + 1] - source[j] * RADIX:
                    break
                agreed += 1
            if agreed >= length and agreed > lengths[start]:
                lengths[start], places[start] = agreed, place
            stop = earlier[stop]
