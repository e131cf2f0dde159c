"""Stretches that texts share, found as equal runs of words whatever their case and punctuation."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chains.attribution.tokens import Coded, Hashes, Ints
from chains.attribution.views import first_of_each
from chains.kernels import kernel
from chains.language.characters import PHRASED, UNSPACED

Keys = NDArray[np.uint64]

# A run is 11 words, or 28 characters of an unspaced script. A quotation is two runs in a row or more.
_WORD, _CHARACTER, _RUN = 5, 2, 55
_LABEL = np.uint64(2**22 - 1)  # A key's low bits say where the run was found; the rest is its hash.
_SAME_WORK = 0.9
_NEAR_DUPLICATE = 0.2
_MOST_SOURCES = 50


@dataclass(frozen=True)
class Shared:
    quotes: list[tuple[int, int, int]]
    """First token, token after the last, and the work that shares the most of it."""
    same_works: list[int]
    """The works that hold nearly all of the text."""


def index_runs(corpus: Coded, bounds: NDArray[np.int64]) -> Keys:
    """The sorted runs of the texts between `bounds`, each labelled with the number of its text."""
    found = [
        _runs(corpus.ids[start:stop], corpus.lower, corpus.kind)[0] | np.uint64(label)
        for label, (start, stop) in enumerate(itertools.pairwise(bounds))
    ]
    keys = np.concatenate(found)
    keys.sort()
    return keys[first_of_each(keys)]


def without_texts(index: Keys, texts: NDArray[np.int64]) -> Keys:
    return index[~np.isin(index & _LABEL, texts.astype(np.uint64))]


def near_duplicates(index: Keys, texts: int) -> sparse.coo_array:
    """Link two texts when they share a fifth of the shorter one."""
    labels = (index & _LABEL).astype(np.int32)
    sizes = np.bincount(labels, minlength=texts)
    repeats = np.flatnonzero((index[1:] ^ index[:-1]) <= _LABEL)
    shared = sparse.coo_array((np.ones(len(repeats)), (labels[repeats], labels[repeats + 1])), (texts, texts))
    shared.sum_duplicates()
    shared.data *= shared.data >= _NEAR_DUPLICATE * np.minimum(sizes[shared.row], sizes[shared.col])
    shared.eliminate_zeros()
    return shared


def find_shared(text: Coded, index: Keys) -> Shared:
    keys, firsts, lasts = _runs(text.ids, text.lower, text.kind)
    if not len(index):
        return Shared([], [])
    places = np.searchsorted(index, keys)
    known = (index[places.clip(max=len(index) - 1)] ^ keys) <= _LABEL
    paired = known[1:] & known[:-1]
    if not paired.any():
        return Shared([], [])
    runs = np.flatnonzero(np.append(paired, False) | np.append(False, paired))
    sources = (np.searchsorted(index, keys[runs] | _LABEL, "right") - places[runs]).clip(max=_MOST_SOURCES)
    bounds = np.append(0, np.cumsum(sources))
    works = (index[np.repeat(places[runs] - bounds[:-1], sources) + np.arange(bounds[-1])] & _LABEL).astype(
        int
    )
    breaks = [0, *(np.flatnonzero(firsts[runs[1:]] > lasts[runs[:-1]]) + 1).tolist(), len(runs)]
    quotes = [
        (
            int(firsts[runs[a]]),
            int(lasts[runs[b - 1]]) + 1,
            int(np.bincount(works[bounds[a] : bounds[b]]).argmax()),
        )
        for a, b in itertools.pairwise(breaks)
    ]
    return Shared(quotes, np.flatnonzero(np.bincount(works) >= _SAME_WORK * len(keys)).tolist())


@kernel
def _runs(ids: Ints, hashes: Hashes, kinds: NDArray[np.uint8]) -> tuple[Keys, Ints, Ints]:
    """The key of the run that ends at each word, with its first token and its last."""
    words = np.empty(len(ids), np.int32)
    keys, firsts, lasts = np.empty(len(ids), np.uint64), np.empty_like(words), np.empty_like(words)
    seen = count = 0
    for token in range(len(ids)):
        if kinds[ids[token]] > PHRASED:
            continue
        words[seen] = token
        seen += 1
        state, weight, first = np.uint64(1), 0, seen
        while first > 0 and weight < _RUN:
            first -= 1
            type_ = ids[words[first]]
            state = (state + np.uint64(hashes[type_])) * np.uint64(0x9E3779B97F4A7C15)
            weight += _CHARACTER if kinds[type_] >= UNSPACED else _WORD
        if weight >= _RUN:
            keys[count], firsts[count], lasts[count] = state & ~_LABEL, words[first], token
            count += 1
    return keys[:count], firsts[:count], lasts[:count]
