"""From scores to probabilities, as far as the self-test supports them.

A score z is worth the likelihood ratio exp(slope * z - offset): the author is this candidate, against a
stranger. Slope and offset are fitted at each length, on held-out works and on held-out authors.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chains.attribution.standard import Doubles, between

STRANGER_PRIOR = 0.3
"""The probability, before reading the text, that no candidate wrote it."""


def log_sum_exp(values: Doubles) -> Doubles:
    top = values.max(axis=-1, keepdims=True)
    return top + np.log(np.exp(values - top).sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Calibration:
    lengths: Doubles
    slopes: Doubles
    offsets: Doubles
    doubt: float
    """The share of belief that stays with the prior, because the test rests on only so many works."""

    def log_ratios(self, scores: Doubles, tokens: float) -> Doubles:
        slope, offset = (between(self.lengths, table, tokens) for table in (self.slopes, self.offsets))
        # Below the shortest tested length, evidence shrinks as its standard error grows.
        return (slope * scores - offset) * min(1, tokens / self.lengths[0]) ** 0.5

    def probabilities(self, scores: Doubles, tokens: float, prior: Doubles) -> Doubles:
        """`prior` and the result have an entry for each candidate, and last one for a stranger."""
        ratios = self.log_ratios(scores, tokens)
        with np.errstate(divide="ignore"):
            joint = np.concatenate([ratios, np.zeros_like(ratios[..., :1])], axis=-1) + np.log(prior)
        return (1 - self.doubt) * np.exp(joint - log_sum_exp(joint)) + self.doubt * prior

    def log_ratio_of(self, suspects: NDArray[np.int64], scores: Doubles, tokens: float) -> Doubles:
        """For each row: its suspect, against a stranger or a reference author at even odds."""
        ratios, rows = self.log_ratios(scores, tokens), np.arange(len(scores))
        own = ratios[rows, suspects]
        ratios[rows, suspects] = -np.inf
        reference = log_sum_exp(np.maximum(ratios, -700))[:, 0] - np.log(ratios.shape[1] - 1)
        return self.bounded(own - np.logaddexp(0, reference) + np.log(2))

    def bounded(self, log_ratios: Doubles) -> Doubles:
        """The same doubt, at even odds."""
        belief = (1 - self.doubt) * (1 + np.tanh(log_ratios / 2)) / 2 + self.doubt / 2
        return np.log(belief / (1 - belief))


def fit_line(scores: Doubles, stranger_scores: Doubles, authors: NDArray[np.int64]) -> tuple[float, float]:
    """The slope and offset under which the self-test's answers are likeliest."""
    trials, candidates = scores.shape
    rows = np.arange(trials)
    weights = 1 / np.bincount(authors)[authors] / len(set(authors.tolist()))
    own = scores[rows, authors]
    # Were scores normal, this would be the answer. It steadies the fit when the test makes no mistakes.
    lead = float(np.clip(weights @ own, 0, 6))
    guess = np.array([lead, lead**2 / 2])
    both = np.concatenate([scores, stranger_scores])
    log_prior = np.full(both.shape, np.log((1 - STRANGER_PRIOR) / candidates))
    log_prior[trials + rows, authors] = -np.inf
    log_prior[trials:] += np.log(candidates / (candidates - 1))
    shares = np.concatenate([weights * (1 - STRANGER_PRIOR), weights * STRANGER_PRIOR])
    observed = np.array([shares[:trials] @ own, -shares[:trials].sum()])
    stiffness = np.array([1, 0.1]) / trials

    def loss(line: Doubles) -> tuple[float, Doubles]:
        joint = line[0] * both - line[1] + log_prior
        total = np.logaddexp(log_sum_exp(joint), np.log(STRANGER_PRIOR))
        return shares @ total[:, 0] - observed @ line + stiffness @ (line - guess) ** 2 / 2, np.exp(
            joint - total
        )

    line = np.zeros(2)
    value, posterior = loss(line)
    for _ in range(50):  # Newton's method, on a convex function of two variables.
        first, mass = (posterior * both).sum(axis=1), posterior.sum(axis=1)
        means, cross = np.array([first, -mass]), -shares @ first
        moments = [[shares @ (posterior * both**2).sum(axis=1), cross], [cross, shares @ mass]]
        gradient = means @ shares - observed + stiffness * (line - guess)
        step = np.linalg.solve(moments - (means * shares) @ means.T + np.diag(stiffness), gradient)
        while (tried := loss(line - step))[0] > value + 1e-12:
            step /= 2
        line, (value, posterior) = line - step, tried
        if np.abs(step).max() < 1e-4:
            break
    return (float(line[0]), float(line[1])) if line[0] > 0 else (0.0, 0.0)


def cllr(true_log_ratios: Doubles, false_log_ratios: Doubles) -> float:
    """The cost of likelihood ratios, in bits: 0 is perfect, and always answering 1 costs 1."""
    costs = np.logaddexp(0, -true_log_ratios).mean() + np.logaddexp(0, false_log_ratios).mean()
    return float(costs / (2 * np.log(2)))
