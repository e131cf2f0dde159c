"""Counting n-grams without comparing any.

Given the occurrences of the k-grams in sorted order, one stable counting sort by the token before each
gives the (k + 1)-grams in sorted order, and tells each its suffix. An occurrence is stored as the position
of its first token, complemented if it is the first occurrence of its n-gram.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chains import threads
from chains.errors import InputError
from chains.kernels import kernel
from chains.language.tokens import START, Ids, gather
from chains.language.trie import Nodes, Trie
from chains.progress import Progress, silent

_SLOT, _NODE, _LAST = range(
    3
)  # For each token: its next occurrence, its newest node, and that node's suffix.


class _Level(NamedTuple):
    """The n-grams of one length. Nodes are numbered from 0 within a level."""

    suffix: Nodes
    bounds: Nodes
    """Where each node's occurrences begin, and last their total."""
    buckets: Nodes
    """Where the nodes that begin with each token begin, and last their total."""


def count(ids: Ids, types: int, order: int, progress: Progress = silent) -> Trie:
    """Count up to `order + 1` tokens long, never across a start marker. `ids` must begin with one."""
    if len(ids) * (order + 1) + types >= 2**31:
        raise InputError(
            f"{len(ids):,} tokens are too many for order {order}; lower the order or use less text."
        )
    occurrences, bounds = np.empty(len(ids), np.int32), np.zeros(types + 1, np.int32)
    _sort_by_token(ids, bounds, occurrences)
    levels = [_Level(np.zeros(types, np.int32), bounds, np.arange(types + 1, dtype=np.int32))]
    before, spare = np.empty(len(ids), np.int32), np.empty(len(ids) if order > 1 else 0, np.int32)
    for length in range(1, order + 1):
        progress("Counting", length / (order + 1))
        levels.append(_lengthen(ids, levels[-1], occurrences, before, spare if length < order else spare[:0]))
        occurrences, spare = spare, occurrences
    del occurrences, before, spare
    return _link(levels)


def _lengthen(ids: Ids, level: _Level, occurrences: Nodes, before: Ids, longer: Nodes) -> _Level:
    """The next level, with its occurrences left in `longer` unless that is empty."""
    first = level.buckets[START + 1]  # What begins with a start marker cannot grow leftwards.
    cuts = threads.slices(int(level.bounds[first]), int(level.bounds[-1]))
    edges = [
        *np.searchsorted(level.bounds, np.array([start for start, _ in cuts], np.int32)),
        len(level.suffix),
    ]
    parts = [slice(level.bounds[start], level.bounds[stop]) for start, stop in pairwise(edges)]
    tallies = np.zeros((len(parts), len(level.buckets) - 1, 4), np.int32)
    threads.spread(
        lambda n: _tally(ids, occurrences[parts[n]], before[parts[n]], tallies[n]), range(len(parts))
    )
    totals = {}
    for column in (_SLOT, _NODE):
        sizes = tallies[:, :, column].T.ravel()
        totals[column] = np.append(np.int32(0), np.cumsum(sizes, dtype=np.int32))
        tallies[:, :, column] = totals[column][:-1].reshape(-1, len(parts)).T
    tallies[:, :, _LAST] = -1
    suffix, bounds = np.empty(totals[_NODE][-1], np.int32), np.zeros(totals[_NODE][-1] + 1, np.int32)

    def scatter(n: int) -> None:
        part = parts[n]
        _scatter(occurrences[part], before[part], level.bounds, edges[n], tallies[n], suffix, bounds, longer)

    threads.spread(scatter, range(len(parts)))
    return _Level(suffix, bounds, totals[_NODE][:: len(parts)].copy())


@kernel
def _sort_by_token(ids: Ids, bounds: Nodes, occurrences: Nodes) -> None:
    for i in range(len(ids)):
        bounds[np.uint32(ids[i])] += 1
    for token in range(1, len(bounds)):
        bounds[token] += bounds[token - 1]
    for i in range(len(ids) - 1, -1, -1):
        bucket = np.uint32(ids[i])
        bounds[bucket] -= 1
        occurrences[np.uint32(bounds[bucket])] = i
    for token in range(len(bounds) - 1):
        if bounds[token] < bounds[token + 1]:
            occurrences[bounds[token]] = ~occurrences[bounds[token]]


@kernel
def _tally(ids: Ids, occurrences: Nodes, before: Ids, tally: Nodes) -> None:
    """Note the token before each occurrence, and for each token its occurrences and its distinct n-grams."""
    for i in range(len(occurrences)):  # Alone in its loop, so that the waits for memory overlap.
        before[i] = ids[np.uint32((occurrences[i] ^ (occurrences[i] >> 31)) - 1)]
    node = 0
    for i in range(len(occurrences)):
        node += occurrences[i] < 0
        token = np.uint32(before[i])
        tally[token, _SLOT] += 1
        tally[token, _NODE] += tally[token, _LAST] != node
        tally[token, _LAST] = node


@kernel
def _scatter(
    occurrences: Nodes,
    before: Ids,
    shorter: Nodes,
    first: int,
    next_free: Nodes,
    suffix: Nodes,
    bounds: Nodes,
    longer: Nodes,
) -> None:
    """Deal the occurrences of the nodes from `first` on to their tokens. `shorter` has their bounds."""
    node = first - 1
    for i in range(len(occurrences)):
        node += occurrences[i] < 0
        while shorter[node] == shorter[node + 1]:  # A token of the vocabulary that this text lacks.
            node += 1
        token = np.uint32(before[i])
        fresh = np.int32(next_free[token, _LAST] != node)
        slot, following = next_free[token, _SLOT], next_free[token, _NODE] + fresh
        next_free[token, _SLOT], next_free[token, _NODE], next_free[token, _LAST] = slot + 1, following, node
        suffix[np.uint32(following - 1)] = node
        bounds[np.uint32(following)] = slot + 1
        if len(longer):
            longer[np.uint32(slot)] = ((occurrences[i] ^ (occurrences[i] >> 31)) - 1) ^ -fresh


def _link(levels: list[_Level]) -> Trie:
    """Number the levels through, and find each context's children. Empties `levels` to free their memory."""
    starts = np.cumsum([0, 0, *(len(level.suffix) for level in levels)]).tolist()
    starts[1] = 1  # The root takes the place of token 0, which no text holds.
    suffix, cumulative = np.empty(starts[-1], np.int32), np.zeros(starts[-1] + 1, np.int32)
    first_child = np.empty(starts[-2] + 1, np.int32)
    first_child[:2] = 1, starts[2]
    shorter, parents, base = None, levels[0].suffix, 0
    while levels:
        level = levels.pop(0)
        below, base = base, 0 if shorter is None else base + len(shorter.suffix)
        stop = base + len(level.suffix)
        np.add(level.suffix, below, out=suffix[base:stop])
        np.add(level.bounds[1:], cumulative[base], out=cumulative[base + 1 : stop + 1])
        if shorter is not None:
            parents = _adopt_all(shorter, level, parents, first_child[below + 1 : base + 1], base)
        shorter = level
    return Trie(tuple(starts), suffix, first_child, cumulative)


def _adopt_all(shorter: _Level, longer: _Level, parents: Nodes, child_ends: Nodes, base: int) -> Nodes:
    """Fill `child_ends` for the shorter level, given its `parents`, and return the longer one's."""
    found = np.empty(len(longer.suffix), np.int32)
    cuts = np.array([start for start, _ in threads.slices(0, len(found))], np.int32)
    tokens = [*np.searchsorted(longer.buckets, cuts), len(longer.buckets) - 1]

    def adopt(bounds: tuple[int, int]) -> None:
        first, stop = bounds
        nodes = slice(longer.buckets[first], longer.buckets[stop])
        gather(parents, longer.suffix[nodes], found[nodes])
        _adopt(
            shorter.suffix,
            shorter.buckets[first : stop + 1],
            longer.buckets[first : stop + 1],
            base,
            found,
            child_ends,
        )

    threads.spread(adopt, pairwise(tokens))
    return found


@kernel
def _adopt(
    suffix: Nodes, buckets: Nodes, child_buckets: Nodes, base: int, keys: Nodes, child_ends: Nodes
) -> None:
    """Merge two sorted lists: a child's suffix has for parent the suffix of the child's parent.

    `keys` holds the former for each child, and is overwritten by the child's parent.
    """
    for token in range(len(buckets) - 1):
        node, last_node = buckets[token], buckets[token + 1]
        child, last_child = child_buckets[token], child_buckets[token + 1]
        while child < last_child:
            key = keys[child]
            belongs = np.int32(key == suffix[node])
            keys[child] = key + belongs * (node - key)
            child += belongs
            child_ends[node] = base + child
            node += 1 - belongs
        for childless in range(node, last_node):
            child_ends[childless] = base + child
