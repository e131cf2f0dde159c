"""What the held-out passages show: the calibration, and a record of how each was judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from chains.attribution.calibration import Calibration, cllr, fit_line
from chains.attribution.standard import (
    Doubles,
    Scale,
    Standard,
    blend,
    handicap,
    measure,
    standardise,
    weigh_others,
)
from chains.attribution.table import LEARNED
from chains.attribution.tokens import Floats
from chains.attribution.training import HeldOut
from chains.attribution.verdict import Reliability

Indices = NDArray[np.int64]

_WITHIN_WORK_TRUST = 0.5  # Passages of one work share their topic, so a test on them promises too much.
_CHAIN_WEIGHTS = (np.log([120, 600]), np.array([1, 0.3]))  # By tokens: the chains help short texts most.
_UNTESTED = 0.045  # The least doubt, for what no self-test sees: a change of genre or of period.
_FOLD_PASSAGES = 5
_UNLIKE = 0.6
_ALIKE = 0.1


@dataclass(frozen=True)
class Trials:
    """The self-test, with an entry for each passage. The true author is always among the candidates."""

    work: Indices
    length: Indices
    """In words: the same for all the passages of one tested length."""
    truth: Indices
    best: Indices
    probability: Doubles

    def reliability(self, words: int, probability: float) -> Reliability:
        lengths = np.unique(self.length)
        length = lengths[np.abs(np.log(lengths / max(1, words))).argmin()]
        right, stated = (
            (self.best == self.truth)[self.length == length],
            self.probability[self.length == length],
        )
        alike = right[np.abs(stated - probability) <= _ALIKE]
        return Reliability(int(length), len(right), int(right.sum()), len(alike), int(alike.sum()))


@dataclass(frozen=True)
class Bounds:
    """At each tested length."""

    least_familiarity: Doubles
    """A text with fewer of its transitions known than this is unlike every known text."""
    cllr: Doubles


def calibrate(
    test: HeldOut, works: Indices, words: Indices, independent: int, undivided: float
) -> tuple[Standard, Calibration, Trials, Bounds]:
    """`works` and `words` are each trial's; `undivided` is the share of authors with only one work."""
    levels = [test.levels == level for level in range(test.levels[-1] + 1)]
    lengths = np.maximum.accumulate([np.exp(np.log(test.tokens[at]).mean()) for at in levels])
    scales, scores, strangers = zip(*map(partial(_score, test), levels, lengths), strict=True)
    authors = [test.authors[at] for at in levels]
    # A fold's fit lacks a share of every author's text, so the finished fit gives the author a longer lead.
    folds = max(2, test.folds.max() + 1)
    growth = 1 + 1 / folds**2  # A quarter when the text doubles.
    grown = [_lengthen(*level, growth) for level in zip(scores, authors, strict=True)]

    def fitted(own: Sequence[Doubles]) -> Calibration:
        lines = np.array(list(map(fit_line, own, strangers, authors)))
        slopes, offsets = (lines * (1 - undivided * (1 - _WITHIN_WORK_TRUST))).T
        # Laplace's rule of succession: n works judged rightly support odds of n + 1 to 1.
        return Calibration(lengths, slopes.copy(), offsets.copy(), max(2 / (independent + 2), _UNTESTED))

    calibration, in_test = fitted(grown), fitted(scores)
    candidates = test.scores.shape[-1]
    closed = np.append(np.full(candidates, 1 / candidates), 0)
    stated = [
        in_test.probabilities(*level, closed).max(axis=1) for level in zip(scores, lengths, strict=True)
    ]
    rounded = np.array([max(1, int(float(f"{np.median(words[at]):.2g}"))) for at in levels])
    best = np.concatenate(scores).argmax(axis=1)
    trials = Trials(works, rounded[test.levels], test.authors, best, np.concatenate(stated))
    floors = [_UNLIKE * np.quantile(test.familiarity[at], 0.05) for at in levels]
    costs = list(map(partial(_cost, in_test), scores, strangers, authors, lengths))
    return standardise(lengths, scales), calibration, trials, Bounds(np.array(floors), np.array(costs))


def _score(test: HeldOut, at: NDArray[np.bool_], tokens: float) -> tuple[Scale, Doubles, Doubles]:
    """At one length: the finished fit's scale, and the scores with the author known and unknown."""
    authors, chain_weight = test.authors[at], float(np.interp(np.log(tokens), *_CHAIN_WEIGHTS))
    raw, in_folds = test.scores[at], _level_folds(test.fold_scores[at], authors, test.folds[at])
    scale, fold_scale = (
        handicap(blend(measure(one, authors), chain_weight, one, authors), one, authors)
        for one in (raw, in_folds)
    )
    unknown, rows, candidates = test.stranger_scores[at], np.arange(len(authors)), raw.shape[-1]
    # Learned scores sum to about 1, and here one candidate fewer shares that than a real stranger would meet.
    unknown[:, LEARNED] *= (candidates - 1) / candidates
    # With few rivals left the choice among them is forced, which overstates how a stranger resembles one.
    distances = scale.distances(unknown) * (1 - 1 / candidates**2)
    distances[rows, :, authors] = 0
    return scale, fold_scale.score(in_folds), scale.mix(distances)


def _level_folds(raw: Floats, authors: Indices, folds: Indices) -> Floats:
    """Remove what a candidate gains or loses in one fold through having more or less text there."""
    overall = np.einsum("tc,tkvc->kvc", weigh_others(authors, raw.shape[-1]), raw)
    for fold in np.unique(folds):
        weights = weigh_others(authors[folds == fold], raw.shape[-1])
        count = np.count_nonzero(weights, axis=0)
        shift = np.einsum("tc,tkvc->kvc", weights, raw[folds == fold]) - overall
        raw[folds == fold] -= shift * count / (count + _FOLD_PASSAGES)
    return raw


def _lengthen(scores: Doubles, authors: Indices, factor: float) -> Doubles:
    rows, scores = np.arange(len(authors)), scores.copy()
    scores[rows, authors] += (factor - 1) * max(0, scores[rows, authors].mean())
    return scores


def _cost(
    calibration: Calibration, scores: Doubles, strangers: Doubles, authors: Indices, tokens: float
) -> float:
    """Cllr, with each passage's author as the suspect, and then others in turn with that author unknown."""
    rows, candidates = np.arange(len(authors)), scores.shape[1]
    strangers[rows, authors] = -1e3
    shifts = [1 + (rows + turn) % (candidates - 1) for turn in range(min(20, candidates - 1))]
    false = [calibration.log_ratio_of((authors + shift) % candidates, strangers, tokens) for shift in shifts]
    return cllr(calibration.log_ratio_of(authors, scores, tokens), np.concatenate(false))
