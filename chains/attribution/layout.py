"""How the known texts are cut up: chunks to train on, groups to hold out, and passages to test."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from chains.attribution.quotes import Keys, index_runs, near_duplicates
from chains.attribution.tokens import Coded
from chains.attribution.views import Spans

Indices = NDArray[np.int64]

# Chunks grow with the corpus, so their number is bounded and so is the system that the ridge solves.
CHUNK_TOKENS, USUAL_CHUNKS, MOST_PARTS, SHORTEST_PART = 700, 2000, 4000, 100
_PARTS_OF_A_LONE_WORK = 4
_MOST_FOLDS = 5
_SHORT_LENGTHS = (30, 120, 400, 1500)
_CHUNKS_IN_A_ROW = (1, 2, 4, 10)
_TRIALS_AT_A_LENGTH, _MOST_FOR_AN_AUTHOR = 1000, 100


@dataclass(frozen=True)
class Layout:
    windows: Spans
    """The training chunks, and after them the short passages, which are only tested."""
    chunks: int
    authors: Indices
    groups: Indices
    """For each window: its author, and the group of works that is held out with it."""
    folds: Indices
    """For each window. A fold takes about the same share of every author, and never splits a group."""
    trials: Spans
    """Each passage of the self-test as a range of windows."""
    levels: Indices
    """Each trial's place among the lengths that are tested."""
    undivided: NDArray[np.bool_]
    """The authors who have no second work, and so can be tested only within one."""
    independent: int
    """How many separate works, or groups of near-duplicates, the test rests on."""


def cut(start: int, stop: int, size: float) -> Spans:
    """Equal spans of about `size` tokens."""
    count = max(1, round((stop - start) / size))
    edges = start + (stop - start) * np.arange(count + 1) // count
    return np.column_stack([edges[:-1], edges[1:]])


def lay_out(corpus: Coded, works: Indices, work_authors: Indices, runs: Keys) -> Layout:
    """`works` holds the bounds of the works, which are in order of author; `runs` is their index."""
    total = len(corpus.ids)
    author_bounds = works[np.searchsorted(work_authors, np.arange(work_authors[-1] + 2))]
    parts = _bundle(works, author_bounds, max(SHORTEST_PART, total // MOST_PARTS))
    authors, groups = _group(corpus, parts, author_bounds, runs if len(parts) == len(works) else None)
    independent, undivided = len(set(groups)), _groups_of_each(authors, groups) < 2
    if undivided.any():
        lone = [span for span, author in zip(pairwise(parts), authors, strict=True) if undivided[author]]
        parts = np.union1d(parts, [np.linspace(*span, _PARTS_OF_A_LONE_WORK + 1, dtype=int) for span in lone])
        authors, groups = _group(corpus, parts, author_bounds, None)
    pieces = [cut(start, stop, max(CHUNK_TOKENS, total / USUAL_CHUNKS)) for start, stop in pairwise(parts)]
    chunks = np.concatenate(pieces)
    chunk_parts = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])
    testable = np.flatnonzero(_groups_of_each(authors, groups) > 1)
    windows, trials, levels = _choose_trials(chunks, chunk_parts, authors[chunk_parts], testable)
    part = np.searchsorted(parts, windows[:, 0], "right") - 1
    folds = _deal(authors, groups, np.diff(parts))[part]
    return Layout(
        windows, len(chunks), authors[part], groups[part], folds, trials, levels, undivided, independent
    )


def _deal(authors: Indices, groups: Indices, sizes: Indices) -> Indices:
    """Each part's fold. Groups are dealt largest first, each to the fold with the least of its author."""
    count = int(np.clip(np.quantile(_groups_of_each(authors, groups), 0.25), 2, _MOST_FOLDS))
    group_sizes, owners = np.bincount(groups, sizes), authors[np.unique(groups, return_index=True)[1]]
    loads, folds = np.zeros((authors[-1] + 1, count)), np.zeros(len(owners), np.int64)
    for group in np.argsort(-group_sizes, kind="stable"):
        author = owners[group]
        folds[group] = (np.roll(loads[author], -author).argmin() + author) % count
        loads[author, folds[group]] += group_sizes[group]
    return folds[groups]


def _bundle(works: Indices, author_bounds: Indices, shortest: int) -> Indices:
    """The bounds of the parts: whole works, with very short ones joined to their author's next."""
    parts = [0]
    for start, stop in pairwise(author_bounds.tolist()):
        least = max(1, min(shortest, (stop - start) // _PARTS_OF_A_LONE_WORK))
        for bound in works[np.searchsorted(works, start) : np.searchsorted(works, stop)].tolist():
            if bound - parts[-1] >= least and stop - bound >= least:
                parts.append(bound)
        parts.append(stop)
    return np.array(parts)


def _group(
    corpus: Coded, parts: Indices, author_bounds: Indices, runs: Keys | None
) -> tuple[Indices, Indices]:
    """Each part's author and group. An author's near-duplicates share a group."""
    authors = np.searchsorted(author_bounds, parts[:-1], "right") - 1
    links = near_duplicates(index_runs(corpus, parts) if runs is None else runs, len(authors))
    links.data *= authors[links.row] == authors[links.col]
    links.eliminate_zeros()
    return authors, connected_components(links, directed=False)[1].astype(np.int64)


def _groups_of_each(authors: Indices, groups: Indices) -> Indices:
    return np.bincount(authors[np.unique(groups, return_index=True)[1]])


def _choose_trials(
    chunks: Spans, parts: Indices, authors: Indices, testable: Indices
) -> tuple[Spans, Spans, Indices]:
    """Passages at each length, as many from each author as the texts allow up to an equal share."""
    share = int(np.clip(_TRIALS_AT_A_LENGTH // max(1, len(testable)), 2, _MOST_FOR_AN_AUTHOR))
    owned = [np.flatnonzero(authors == author) for author in testable]
    windows = [chunks]
    trials: list[list[NDArray]] = []
    for length in _SHORT_LENGTHS:
        if length > 0.6 * np.median(chunks[:, 1] - chunks[:, 0]):
            break
        passages: list[NDArray] = []
        for own in owned:
            starts = np.concatenate([np.arange(a, b - length + 1, length) for a, b in chunks[own].tolist()])
            passages.append(_spaced(starts, share)[:, None] + [0, length])
        first = sum(map(len, windows))
        windows += passages
        trials.append([np.arange(first, sum(map(len, windows)))[:, None] + [0, 1]])
    for row in _CHUNKS_IN_A_ROW:
        passages = []
        for own in owned:
            firsts = own[: max(0, len(own) - row + 1)]
            firsts = firsts[parts[firsts] == parts[firsts + row - 1]]
            passages.append(_spaced(firsts[:: max(1, row // 2)], share)[:, None] + [0, row])
        # A length that few authors reach would be a test of those few.
        if row == 1 or sum(len(own) > 1 for own in passages) >= max(2, 0.6 * len(owned)):
            trials.append(passages)
    by_level = [np.concatenate([np.empty((0, 2), np.int64), *level]) for level in trials]
    levels = np.repeat(np.arange(len(by_level)), [len(level) for level in by_level])
    return np.concatenate(windows), np.concatenate(by_level), levels


def _spaced(choices: Indices, most: int) -> Indices:
    count = min(most, len(choices))
    return choices[(2 * np.arange(count) + 1) * len(choices) // max(1, 2 * count)]
