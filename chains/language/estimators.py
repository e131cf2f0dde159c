"""Estimators that are plain arithmetic: maximum likelihood, Dirichlet, interpolation and Katz."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chains.language.model import Model, predictable
from chains.language.tokens import ROOT, START
from chains.language.trie import Trie

Floats = NDArray[np.float64]

_KATZ_RELIABLE = 5  # Higher counts are not discounted.


class Tallies:
    """N(j, k) for each node and N(j) for each context."""

    def __init__(self, trie: Trie) -> None:
        self.trie = trie
        self.parents = trie.parents()
        self.counts = trie.counts()
        self.totals = np.diff(trie.cumulative[trie.first_child])
        self.totals[ROOT] -= self.counts[START]
        self.counts[START] = 0
        self.possible = predictable(trie)
        self.states = int(self.possible.sum())

    def frequencies(self) -> Floats:
        return self.counts / self.totals[self.parents]

    def model(self, probability: Floats, backoff: Floats, flat: bool = False) -> Model:
        probability[: len(self.possible)] *= self.possible
        backoff[self.totals == 0] = 1  # A context that ends the text defers to its suffix.
        return Model(self.trie, probability.astype(np.float32), backoff.astype(np.float32), flat)


def maximum_likelihood(tallies: Tallies) -> Model:
    return tallies.model(tallies.frequencies(), np.zeros(len(tallies.totals)))


def dirichlet(tallies: Tallies, prior: float) -> Model:
    """The posterior mean, (N(j, k) + a) / (N(j) + a K)."""
    mass = tallies.totals + prior * tallies.states
    return tallies.model((tallies.counts + prior) / mass[tallies.parents], prior / mass, flat=True)


def interpolated(tallies: Tallies, weights: Sequence[float]) -> Model:
    """Jelinek and Mercer's (1 - λ) N(j, k) / N(j) + λ p(k | shorter j), with a λ for each level."""
    trie, probability = tallies.trie, tallies.frequencies()
    probability[ROOT] = 1 / tallies.states
    for length, weight in enumerate(weights, 1):
        nodes = trie.level(length)
        probability[nodes] = (1 - weight) * probability[nodes] + weight * probability[trie.suffix[nodes]]
    return tallies.model(probability, np.repeat(weights, np.diff(trie.levels[:-1])))


def katz(tallies: Tallies) -> Model:
    """Katz (1987): Good-Turing discounts, whose mass goes only to tokens unseen in the context."""
    trie = tallies.trie
    probability, backoff = np.zeros(trie.levels[-1]), np.ones(trie.contexts)
    for length in range(1, trie.order + 2):
        nodes, contexts = trie.level(length), trie.level(length - 1)
        parents, counts, totals = (
            tallies.parents[nodes] - contexts.start,
            tallies.counts[nodes],
            tallies.totals[contexts],
        )
        taken = _good_turing(counts)[np.minimum(counts, _KATZ_RELIABLE + 1)]
        freed = np.bincount(parents, taken, len(totals))
        reserve = freed == 0  # Where nothing is discounted, one extra count keeps unseen tokens possible.
        probability[nodes] = (counts - taken) / (totals + reserve)[parents]
        spare = (freed + reserve) / (totals + reserve)
        if length == 1:
            probability[nodes] += spare / tallies.states
        else:
            backoff[contexts] = spare / (
                1 - np.bincount(parents, probability[trie.suffix[nodes]], len(totals))
            )
    return tallies.model(probability, backoff)


def _good_turing(counts: NDArray[np.int32]) -> Floats:
    """What to take from each count up to the first reliable one; a half where the estimates are unsound."""
    occurring = np.bincount(np.minimum(counts, _KATZ_RELIABLE + 2), minlength=_KATZ_RELIABLE + 3)
    r = np.arange(1, _KATZ_RELIABLE + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        common = (_KATZ_RELIABLE + 1) * occurring[_KATZ_RELIABLE + 1] / occurring[1]
        kept = ((r + 1) * occurring[r + 1] / (r * occurring[r]) - common) / (1 - common)
    taken = r * (1 - kept) if ((kept > 0) & (kept < 1)).all() else np.full(len(r), 0.5)
    return np.concatenate([[0], taken, [0]])
