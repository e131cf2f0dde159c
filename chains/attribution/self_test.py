"""What the held-out passages show: the calibration, and a record of how each was judged."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chains.attribution.calibration import Calibration, cllr, fit_line
from chains.attribution.standard import Doubles, Standard
from chains.attribution.training import HeldOut
from chains.attribution.verdict import Reliability

Indices = NDArray[np.int64]

_WITHIN_WORK_TRUST = 0.5  # Passages of one work share their topic, so a test on them promises too much.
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
    test: HeldOut, standard: Standard, works: Indices, words: Indices, independent: int, undivided: float
) -> tuple[Calibration, Trials, Bounds]:
    """`works` and `words` are each trial's; `undivided` is the share of authors with only one work."""
    scores = standard.score_trials(test.scores, test.levels)
    strangers = standard.score_trials(test.stranger_scores, test.levels)
    levels = [test.levels == level for level in range(len(standard.lengths))]
    lines = np.array([fit_line(scores[at], strangers[at], test.authors[at]) for at in levels])
    slopes, offsets = (lines * (1 - undivided * (1 - _WITHIN_WORK_TRUST))).T
    # Laplace's rule of succession: n works judged rightly support odds of n + 1 to 1.
    calibration = Calibration(standard.lengths, slopes.copy(), offsets.copy(), 2 / (independent + 2))
    candidates = scores.shape[1]
    closed = np.append(np.full(candidates, 1 / candidates), 0)
    probability, length = np.empty(len(scores)), np.empty(len(scores), np.int64)
    floors, costs = [], []
    for at, tokens in zip(levels, standard.lengths, strict=True):
        probability[at] = calibration.probabilities(scores[at], tokens, closed).max(axis=1)
        length[at] = max(1, float(f"{np.median(words[at]):.2g}"))
        floors.append(_UNLIKE * np.quantile(test.familiarity[at], 0.05))
        costs.append(_cost(calibration, scores[at], strangers[at], test.authors[at], tokens))
    trials = Trials(works, length, test.authors, scores.argmax(axis=1), probability)
    return calibration, trials, Bounds(np.array(floors), np.array(costs))


def _cost(
    calibration: Calibration, scores: Doubles, strangers: Doubles, authors: Indices, tokens: float
) -> float:
    """Cllr, with each passage's author as the suspect, and then others in turn with that author unknown."""
    rows, candidates = np.arange(len(authors)), scores.shape[1]
    strangers[rows, authors] = -1e3
    shifts = [1 + (rows + turn) % (candidates - 1) for turn in range(min(20, candidates - 1))]
    false = [calibration.log_ratio_of((authors + shift) % candidates, strangers, tokens) for shift in shifts]
    return cllr(calibration.log_ratio_of(authors, scores, tokens), np.concatenate(false))
