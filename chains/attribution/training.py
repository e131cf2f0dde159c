"""The weights of every view, and the raw scores of the self-test's passages."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from chains import threads
from chains.attribution.counts import Counts
from chains.attribution.layout import Indices, Layout
from chains.attribution.ridge import Ridge
from chains.attribution.table import Table
from chains.attribution.tokens import Floats
from chains.attribution.views import VIEWS, WORDS, Viewed
from chains.progress import Progress


@dataclass(frozen=True)
class HeldOut:
    """An entry for each trial. Scores are by trial, kind of weight, view and candidate."""

    scores: Floats
    """With the passage's work left out."""
    stranger_scores: Floats
    """With its author left out. That author's own column means nothing."""
    familiarity: Floats
    """The share of its word transitions that other works have."""
    authors: Indices
    levels: Indices
    tokens: Indices


def train(corpus: Viewed, layout: Layout, progress: Progress) -> tuple[tuple[Table, ...], HeldOut]:
    firsts, stops = layout.trials.T
    members = np.concatenate([np.arange(first, stop) for first, stop in layout.trials.tolist()])
    tested, sizes = np.unique(members), stops - firsts
    mean_of_windows = sparse.csr_array(
        (np.repeat(1 / sizes, sizes).astype(np.float32), members, np.append(0, np.cumsum(sizes))),
        (len(sizes), len(layout.windows)),
    )

    def count(view: int) -> tuple[Counts, Floats, Floats, Floats]:
        counts = Counts(corpus, view, layout)
        return counts, counts.products(), *counts.held_out_chains(tested)

    counted = []
    for result in threads.stream(count, range(len(VIEWS))):
        counted.append(result)
        progress("Counting transitions", 0.7 * len(counted) / len(VIEWS))
    counts, products, chains, seen = zip(*counted, strict=True)
    ridge = Ridge(products, layout)
    progress("Testing on held-out works", 0.8)

    def test(folds: Indices) -> Floats:
        scores = np.stack([ridge.held_out(tested, folds), np.stack(chains, axis=1)], axis=1)
        return (mean_of_windows @ scores.reshape(len(scores), -1)).reshape(-1, *scores.shape[1:])

    scores, stranger_scores = threads.spread(test, [layout.groups, layout.authors])
    progress("Weighing transitions", 0.9)
    tables = tuple(threads.spread(lambda view: view.table(ridge.dual), counts))
    tokens = layout.windows[stops - 1, 1] - layout.windows[firsts, 0]
    familiarity = mean_of_windows @ seen[WORDS]
    return tables, HeldOut(
        scores, stranger_scores, familiarity, layout.authors[firsts], layout.levels, tokens
    )
