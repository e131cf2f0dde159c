"""Turning raw scores into one score: how far a text stands above other authors' texts, for each candidate.

Some candidates score high on everything, above all those with much text. So each is measured against what
its own weights give to held-out passages of the same length by the other authors.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chains.attribution.table import CHAIN
from chains.attribution.tokens import Floats
from chains.attribution.training import HeldOut

Doubles = NDArray[np.float64]

CHAIN_WEIGHT = 0.6
_POOLED_PASSAGES = 10  # A candidate's own spread is drawn toward the common one as if by so many passages.


def between(lengths: Doubles, table: NDArray, tokens: float) -> NDArray:
    """Read a table with a row for each tested length: linear in log length, and level past either end."""
    place = float(np.interp(np.log(max(1, tokens)), np.log(lengths), np.arange(len(lengths))))
    below = int(place)
    return table[below] * (below + 1 - place) + table[min(below + 1, len(lengths) - 1)] * (place - below)


def relative(raw: Floats, kind_axis: int) -> Floats:
    """Chain scores less their mean over the candidates, which tells only how ordinary the text is."""
    raw = raw.copy()
    chain = np.moveaxis(raw, kind_axis, 0)[CHAIN]
    chain -= chain.mean(axis=-1, keepdims=True)
    return raw


@dataclass(frozen=True)
class Standard:
    lengths: Doubles
    """The tested lengths, in tokens."""
    means: Floats
    """By length, kind of weight, view and candidate."""
    factors: Floats
    """By length, kind of weight and candidate."""

    def at(self, tokens: int) -> tuple[Floats, Floats]:
        return between(self.lengths, self.means, tokens), between(self.lengths, self.factors, tokens)

    def score(self, raw: Floats, tokens: int) -> Doubles:
        means, factors = self.at(tokens)
        return ((relative(raw, 0) - means).sum(axis=1) * factors).sum(axis=0).astype(float)

    def score_trials(self, raw: Floats, levels: NDArray[np.int64]) -> Doubles:
        distances = relative(raw.sum(axis=2), 1) - self.means.sum(axis=2)[levels]
        return (distances * self.factors[levels]).sum(axis=1).astype(float)


def standardise(test: HeldOut) -> Standard:
    levels = [test.levels == level for level in range(test.levels[-1] + 1)]
    lengths = np.array([np.exp(np.log(test.tokens[level]).mean()) for level in levels])
    means, factors = zip(*(_at_one_length(test.scores[at], test.authors[at]) for at in levels), strict=True)
    return Standard(
        np.maximum.accumulate(lengths), np.array(means, np.float32), np.array(factors, np.float32)
    )


def _at_one_length(raw: Floats, authors: NDArray[np.int64]) -> tuple[Doubles, Doubles]:
    raw = relative(raw, 1)
    others = authors[:, None] != np.arange(raw.shape[-1])
    # Every author counts the same, however many passages they have.
    weights = others / np.bincount(authors)[authors, None]
    weights /= weights.sum(axis=0).clip(min=1e-12)
    means = np.einsum("tc,tkvc->kvc", weights, raw)
    distances = raw.sum(axis=2) - means.sum(axis=1)

    def spread(values: Doubles) -> Doubles:
        own, count = np.einsum("tc,tc->c", weights, values**2), others.sum(axis=0)
        return np.sqrt((count * own + _POOLED_PASSAGES * own.mean()) / (count + _POOLED_PASSAGES)) + 1e-6

    factors = np.array([1 / spread(distances[:, 0]), CHAIN_WEIGHT / spread(distances[:, 1])])
    return means, factors / spread((distances * factors).sum(axis=1))
