"""The weights of every view, and the raw scores of the self-test's passages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from chains import threads
from chains.attribution.counts import Counts
from chains.attribution.layout import Indices, Layout
from chains.attribution.mixtures import Mixtures
from chains.attribution.ridge import Ridge
from chains.attribution.table import CHAIN, LEARNED, Chains, Table
from chains.attribution.tokens import Floats
from chains.attribution.views import VIEWS, WORDS, Viewed
from chains.progress import Progress

PENALTY = 0.02
# Transitions that only one chunk has add to the diagonal alone, where they act as a far larger penalty.
_LONE_DISCOUNT = 0.7


@dataclass(frozen=True)
class HeldOut:
    """An entry for each trial. Scores are by trial, kind of weight, view and candidate."""

    scores: Floats
    """With the passage's work left out: what the finished fit gives to the other candidates."""
    fold_scores: Floats
    """With its fold left out, so that its author has lost no more text than the rivals have."""
    stranger_scores: Floats
    """With its author left out. That author's own column means nothing."""
    familiarity: Floats
    """The share of its word transitions that other works have."""
    authors: Indices
    folds: Indices
    levels: Indices
    tokens: Indices


class Trained(NamedTuple):
    tables: tuple[Table, ...]
    test: HeldOut
    workings: list[tuple[Counts, Ridge]]
    """For each view, if they were asked for."""


def train(corpus: Viewed, layout: Layout, keep_workings: bool, progress: Progress) -> Trained:
    firsts, stops = layout.trials.T
    members = np.concatenate([np.arange(first, stop) for first, stop in layout.trials.tolist()])
    tested, sizes = np.unique(members), stops - firsts
    mean_of_windows = sparse.csr_array(
        (np.repeat(1 / sizes, sizes).astype(np.float32), members, np.append(0, np.cumsum(sizes))),
        (len(sizes), len(layout.windows)),
    )
    scores = np.zeros((3, len(sizes), 2, len(VIEWS), layout.authors.max() + 1), np.float32)
    familiarity = np.zeros((len(VIEWS), len(sizes)), np.float32)
    workings = {}

    def learn(view: int) -> Table:
        counts = Counts(corpus, view, layout)
        penalties = PENALTY - _LONE_DISCOUNT * counts.lone_products()
        products = counts.products()
        ridge = Ridge(products, penalties, layout.authors[: layout.chunks])
        for test, folds in enumerate((layout.groups, layout.folds, layout.authors)):
            scores[test, :, LEARNED, view] = mean_of_windows @ ridge.held_out(products, tested, folds)
        if keep_workings:
            workings[view] = counts, ridge
        dual = ridge.dual
        del ridge, products
        chains = mix(view, counts) if VIEWS[view].weights[CHAIN] and counts.telling else None
        del counts.held
        return counts.table(dual, chains)

    def mix(view: int, counts: Counts) -> Chains:
        scores[1, :, CHAIN, view] = mean_of_windows @ _fold_chains(counts, tested)
        mixtures = Mixtures(counts, np.ones(layout.chunks, bool))
        held_out, seen = mixtures.held_out(tested)
        scores[0, :, CHAIN, view] = scores[2, :, CHAIN, view] = mean_of_windows @ held_out
        familiarity[view] = mean_of_windows @ seen
        return mixtures.chains()

    tables = []
    for table in threads.stream(learn, range(len(VIEWS))):
        tables.append(table)
        progress("Learning and testing on held-out works", len(tables) / len(VIEWS))
    tokens = layout.windows[stops - 1, 1] - layout.windows[firsts, 0]
    about = (layout.authors[firsts], layout.folds[firsts], layout.levels, tokens)
    test = HeldOut(scores[0], scores[1], scores[2], familiarity[WORDS], *about)
    return Trained(tuple(tables), test, [workings[view] for view in sorted(workings)])


def _fold_chains(counts: Counts, tested: Indices) -> Floats:
    layout = counts.layout
    scores = np.zeros((len(layout.windows), layout.authors.max() + 1), np.float32)
    for fold in np.unique(layout.folds[tested]):
        windows = tested[layout.folds[tested] == fold]
        scores[windows] = Mixtures(counts, layout.folds[: layout.chunks] != fold).score(windows)
    return scores
