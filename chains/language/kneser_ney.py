"""Interpolated, modified Kneser-Ney smoothing (Chen and Goodman, 1998), with KenLM's conventions."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from chains import threads
from chains.kernels import kernel
from chains.language.model import Model, predictable
from chains.language.tokens import ROOT, START
from chains.language.trie import Nodes, Probabilities, Trie, freeze

_FIXED_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


def kneser_ney(trie: Trie) -> Model:
    probability = np.empty(trie.levels[-1], np.float32)
    backoff = np.empty(trie.contexts, np.float32)
    possible = predictable(trie)
    probability[ROOT] = (
        1 / possible.sum()
    )  # As the suffix of every unigram, it stands for the uniform distribution.
    openings = (START, START + 1)
    for length in range(1, trie.order + 2):
        _smooth_level(trie, length, openings, probability, backoff)
        if length <= trie.order:
            openings = trie.first_child[openings[0]], trie.first_child[openings[1]]
    probability[: len(possible)] *= possible
    return Model(trie, probability, backoff)


def discounts(occurring: NDArray[np.int64]) -> NDArray[np.float64]:
    """What to take from a count of 0, 1, 2, and 3 or more, given how many n-grams have each count up to 4."""
    if not occurring[1:4].all():
        return _FIXED_DISCOUNTS
    k = np.arange(1, 4)
    y = occurring[1] / (occurring[1] + 2 * occurring[2])
    estimated = k - (k + 1) * y * occurring[2:5] / occurring[1:4]
    return np.append(0.0, estimated) if (estimated > 0).all() else _FIXED_DISCOUNTS


def _smooth_level(
    trie: Trie, length: int, openings: tuple[int, int], probability: Probabilities, backoff: Probabilities
) -> None:
    """`openings` are the level's nodes that begin with a start marker."""
    first, stop = trie.levels[length : length + 2]
    if length > trie.order:
        counts = np.diff(trie.cumulative[first : stop + 1])
    else:
        # Below the top, an n-gram counts once for each distinct token seen before it, if any can be.
        counts = _histogram(trie.suffix[trie.level(length + 1)], first, stop - first)
        counts[openings[0] - first : openings[1] - first] = np.diff(
            trie.cumulative[openings[0] : openings[1] + 1]
        )
    if length == 1:
        counts[START - first] = 0
    freeze(counts)
    taken = discounts(_histogram(counts, 0, 6).astype(np.int64))
    contexts = trie.level(length - 1)
    cuts = np.array([start for start, _ in threads.slices(first, stop)], np.int32)
    edges = [*(contexts.start + np.searchsorted(trie.first_child[contexts], cuts)), contexts.stop]

    def interpolate(bounds: tuple[int, int]) -> None:
        children = trie.first_child[bounds[0] : bounds[1] + 1]
        _interpolate(children, trie.suffix, counts, first, taken, probability, backoff[slice(*bounds)])

    threads.spread(interpolate, pairwise(edges))


def _histogram(values: Nodes, lowest: int, bins: int) -> Nodes:
    """How often each value occurs. The last bin takes all that are higher."""

    def tally(part: tuple[int, int]) -> Nodes:
        found = np.zeros(bins, np.int32)
        _tally(values[slice(*part)], lowest, found)
        return found

    total, *others = threads.spread(tally, threads.slices(0, len(values), least=max(50_000, bins // 2)))
    for other in others:
        total += other
    return total


@kernel
def _tally(values: Nodes, lowest: int, found: Nodes) -> None:
    for i in range(len(values)):
        found[np.uint32(min(values[i] - lowest, len(found) - 1))] += 1


@kernel
def _interpolate(
    children: Nodes,
    suffix: Nodes,
    counts: Nodes,
    first: int,
    taken: NDArray[np.float64],
    probability: Probabilities,
    backoff: Probabilities,
) -> None:
    """p(w | h) = (c(hw) - D) / c(h) + b(h) p(w | h'), where b(h) is the share that the discounts free.

    `children` bounds the nodes of each context in `backoff`, and `counts` begins at the node `first`.
    """
    for node in range(children[0], children[-1]):  # Alone in its loop, so that the waits for memory overlap.
        probability[np.uint32(node)] = probability[np.uint32(suffix[np.uint32(node)])]
    for context in range(len(backoff)):
        total, freed = 0, 0.0
        for node in range(children[context], children[context + 1]):
            total += counts[node - first]
            freed += taken[min(counts[node - first], 3)]
        scale = 1 / max(total, 1)
        share = freed * scale if total else 1.0
        backoff[context] = share
        for node in range(children[context], children[context + 1]):
            seen = counts[node - first]
            probability[node] = (seen - taken[min(seen, 3)]) * scale + share * probability[node]
