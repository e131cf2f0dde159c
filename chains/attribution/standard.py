"""Turning raw scores into one score: how far a text stands above other authors' texts, for each candidate.

Some candidates score high on everything, above all those with much text. So each is measured against what
its own weights give to held-out passages of the same length by the other authors.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from chains.attribution.table import CHAIN, LEARNED
from chains.attribution.tokens import Floats
from chains.attribution.views import VIEWS

Doubles = NDArray[np.float64]

_POOLED_PASSAGES = 3  # A candidate's own spread is drawn toward the common one as if by so many passages.
_DECORRELATION = 0.5
_OF_OWN_LEAD, _OF_TAIL, _TAIL_SHARE = 0.2, 0.3, 0.02


def between(lengths: Doubles, table: NDArray, tokens: float) -> NDArray:
    """Read a table with a row for each tested length: linear in log length, and level past either end."""
    place = float(np.interp(np.log(max(1, tokens)), np.log(lengths), np.arange(len(lengths))))
    below = int(place)
    return table[below] * (below + 1 - place) + table[min(below + 1, len(lengths) - 1)] * (place - below)


@dataclass(frozen=True)
class Scale:
    """The linear map from raw scores to scores, at one length."""

    means: Floats
    """By kind, view and candidate."""
    view_weights: Floats
    """By kind and view."""
    mixing: Floats
    """By kind, the candidate whose raw score it is, and the candidate whose score it goes into."""

    def distances(self, raw: Floats) -> Floats:
        """From [..., kind, view, candidate] to [..., kind, candidate]."""
        return ((raw - self.means) * self.view_weights[..., None]).sum(axis=-2)

    def mix(self, distances: Floats) -> Doubles:
        flat = distances.reshape(*distances.shape[:-2], -1)
        return (flat @ self.mixing.reshape(-1, self.mixing.shape[-1])).astype(float)

    def score(self, raw: Floats) -> Doubles:
        return self.mix(self.distances(raw))


@dataclass(frozen=True)
class Standard:
    lengths: Doubles
    """The tested lengths, in tokens. The other arrays are those of a `Scale`, for each length."""
    means: Floats
    view_weights: Floats
    mixing: Floats

    def at(self, tokens: float) -> Scale:
        return Scale(
            *(between(self.lengths, table, tokens) for table in (self.means, self.view_weights, self.mixing))
        )


def standardise(lengths: Doubles, scales: Sequence[Scale]) -> Standard:
    tables = zip(*((scale.means, scale.view_weights, scale.mixing) for scale in scales), strict=True)
    return Standard(lengths, *map(np.array, tables))


def weigh_others(authors: NDArray[np.int64], candidates: int) -> Floats:
    """For each candidate, weights on the other authors' passages that sum to 1, the same for every author."""
    weights = (authors[:, None] != np.arange(candidates)) / np.bincount(authors)[authors, None]
    return (weights / weights.sum(axis=0).clip(min=1e-12)).astype(np.float32)


def measure(raw: Floats, authors: NDArray[np.int64]) -> Scale:
    """The scale that gives each kind of weight a mean of 0 and a spread of 1 on other authors' passages."""
    candidates = raw.shape[-1]
    weights = weigh_others(authors, candidates)
    means = np.einsum("tc,tkvc->kvc", weights, raw)
    # How a passage scores under all the chains alike tells only how ordinary it is.
    centring = np.array([np.eye(candidates), np.eye(candidates) - 1 / candidates], np.float32)
    distances = raw - means
    distances[:, CHAIN] -= distances[:, CHAIN].mean(axis=-1, keepdims=True)
    spreads = np.sqrt(np.einsum("tc,tkvc->kv", weights, distances**2) / candidates) + 1e-6
    view_weights = np.array([view.weights for view in VIEWS], np.float32).T / spreads
    by_kind = np.einsum("tkvc,kv->ktc", distances, view_weights)
    mixing = [centre @ _whiten(kind, weights) for centre, kind in zip(centring, by_kind, strict=True)]
    return Scale(means, view_weights, np.array(mixing, np.float32))


def blend(scale: Scale, chain_weight: float, raw: Floats, authors: NDArray[np.int64]) -> Scale:
    """Weigh the chains against the learned weights, and bring the spread of the sum back to 1."""
    scale = replace(scale, mixing=scale.mixing * np.array([1, chain_weight], np.float32)[:, None, None])
    distances = scale.distances(raw)
    return replace(
        scale, mixing=scale.mixing / _spread(scale.mix(distances), weigh_others(authors, raw.shape[-1]))
    )


def handicap(scale: Scale, raw: Floats, authors: NDArray[np.int64]) -> Scale:
    """Ask more of a candidate whose own passages score high, or to whom a few of the others' come close.

    A middling score speaks against a distinctive author and for an elusive one, as in discriminant analysis.
    """
    scores, rows, candidates = scale.score(raw), np.arange(len(authors)), raw.shape[-1]
    own = scores[rows, authors]
    leads = np.bincount(authors, own - own.mean(), candidates) / (np.bincount(authors, None, candidates) + 1)
    scores[rows, authors] = scores.min()
    tails = np.sort(scores, axis=0)[-max(3, int(_TAIL_SHARE * len(rows))) :].mean(axis=0)
    handicaps = _OF_OWN_LEAD * leads + _OF_TAIL * (tails - tails.mean())
    # Raising the means by as much keeps the score a sum over views and tokens.
    in_use = raw[:, LEARNED].any(axis=(0, 2))
    shifts = np.linalg.solve(scale.mixing[LEARNED].T, handicaps) / max(1, in_use.sum())
    means = scale.means.copy()
    means[LEARNED, in_use] += shifts / scale.view_weights[LEARNED, in_use, None]
    return replace(scale, means=means)


def _whiten(distances: Floats, weights: Floats) -> Floats:
    """Even out the candidates' spreads, and discount what candidates who rise and fall together share."""
    trials, candidates = distances.shape
    own, count = (weights * distances**2).sum(axis=0), np.count_nonzero(weights, axis=0)
    variances = (count * own + _POOLED_PASSAGES * own.mean()) / (count + _POOLED_PASSAGES)
    factors = ((variances + 1e-12) ** -0.5).astype(np.float32)
    weighted = distances * np.sqrt(weights / (own + 1e-12))
    trust = _DECORRELATION * trials / (trials + 2 * candidates)
    correlations = trust * (weighted.T @ weighted)
    np.fill_diagonal(correlations, 1)
    mixing = factors[:, None] * np.linalg.inv(correlations)
    return mixing / _spread(distances @ mixing, weights)


def _spread(scores: NDArray[np.floating], weights: Floats) -> float:
    return float(np.sqrt((weights * scores**2).sum(axis=0).mean())) + 1e-6
