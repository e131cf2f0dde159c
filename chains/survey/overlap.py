"""Runs of words that two texts have in common, found without comparing every pair of texts.

Every run of SHINGLE words is hashed, and the least hash of each WINDOW in a row is kept (winnowing), so
two texts that share SHINGLE + WINDOW - 1 words keep a hash in common. Each text is then held only against
the first text that kept the same hash, and the match is extended word by word.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from chains.threads import spread

SHINGLE = 10
WINDOW = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Run(NamedTuple):
    """`length` words from position `earlier` in one text recur from position `later` in another."""

    earlier: int
    later: int
    length: int


def overlaps(texts: Sequence[np.ndarray]) -> Iterator[tuple[int, int, list[Run]]]:
    """The index of an earlier text, that of a later one, and their runs, which are disjoint in the later."""
    prints = spread(_fingerprints, texts)
    if not prints:
        return
    hashes = np.concatenate([hashes for hashes, _ in prints])
    positions = np.concatenate([positions for _, positions in prints])
    owners = np.repeat(np.arange(len(texts)), [len(hashes) for hashes, _ in prints])
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    later = np.flatnonzero(firsts[groups] != np.arange(len(hashes)))
    earlier = firsts[groups[later]]
    pairs = owners[earlier] * len(texts) + owners[later]
    order = np.lexsort((positions[later], pairs))
    for seeds in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1) if len(order) else ():
        one, other = divmod(int(pairs[seeds[0]]), len(texts))
        if runs := _extend(texts[one], texts[other], positions[earlier[seeds]], positions[later[seeds]]):
            yield one, other, runs


def _fingerprints(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct hashes that winnowing keeps, and where each first occurs."""
    count = len(words) - SHINGLE + 1
    if count < WINDOW:
        return np.empty(0, np.uint64), np.empty(0, np.int64)
    hashes = np.zeros(count, np.uint64)
    for offset in range(SHINGLE):
        hashes += words[offset : offset + count]
        hashes *= _MIXER
    windows = count - WINDOW + 1
    least = hashes[:windows].copy()
    for offset in range(1, WINDOW):
        np.minimum(least, hashes[offset : offset + windows], out=least)
    kept = np.zeros(count, bool)
    for offset in range(WINDOW):
        kept[offset : offset + windows] |= hashes[offset : offset + windows] == least
    positions = np.flatnonzero(kept)
    distinct, firsts = np.unique(hashes[positions], return_index=True)
    return distinct, positions[firsts]


def _extend(one: np.ndarray, other: np.ndarray, in_one: np.ndarray, in_other: np.ndarray) -> list[Run]:
    runs = []
    seed = covered = 0
    while seed < len(in_other):
        here, there = int(in_one[seed]), int(in_other[seed])
        back = _agreement(one[:here][::-1], other[covered:there][::-1])
        forward = _agreement(one[here:], other[there:])
        if back + forward >= SHINGLE:
            runs.append(Run(here - back, there - back, back + forward))
            covered = there + forward
        seed = max(seed + 1, int(np.searchsorted(in_other, covered)))
    return runs


def _agreement(one: np.ndarray, other: np.ndarray) -> int:
    """The length of the common prefix, in time proportional to it."""
    limit, start, step = min(len(one), len(other)), 0, 64
    while start < limit:
        stop = min(limit, start + step)
        differences = np.flatnonzero(one[start:stop] != other[start:stop])
        if len(differences):
            return start + int(differences[0])
        start, step = stop, step * 2
    return limit
