"""The fit's self-test, summed up: how often it was right, whom it confused, and which works it doubts."""

from dataclasses import dataclass

import numpy as np

from chains.attribution import Fit
from chains.errors import InputError

_BANDS = (0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 1)
_USUAL_WORDS = 1000
_DOUBTED = 0.5


@dataclass(frozen=True)
class Accuracy:
    words: int
    passages: int
    right: int


@dataclass(frozen=True)
class Band:
    """The passages whose likeliest candidate was given a probability from `low` to `high`."""

    low: float
    high: float
    passages: int
    stated: float
    right: float


@dataclass(frozen=True)
class Doubt:
    work: str
    author: str
    taken_for: str
    words: int
    """The length of the longest passages of it that were tested. The next three figures are theirs."""
    passages: int
    taken: int
    probability: float


@dataclass(frozen=True)
class Evaluation:
    candidates: list[str]
    accuracy: list[Accuracy]
    words: int
    confusion: list[list[int]]
    """For passages of about `words` words: a row for each true author, a column for each answer."""
    reliability: list[Band]
    calibration_error: float
    """The mean gap between the probability stated and the share right."""
    doubts: list[Doubt]
    works: int
    works_tested: int
    notices: list[str]


def evaluate(fit: Fit, words: int = _USUAL_WORDS) -> Evaluation:
    """The confusion matrix is for the tested length nearest to `words`."""
    if words < 1:
        raise InputError("The length of a passage must be at least one word.")
    trials, count = fit.trials, len(fit.candidates)
    right = trials.best == trials.truth
    lengths, levels = np.unique(trials.length, return_inverse=True)
    tallies = (lengths, np.bincount(levels), np.bincount(levels, right).astype(int))
    level = int(np.abs(np.log(lengths / words)).argmin())
    confusion = np.bincount((trials.truth * count + trials.best)[levels == level], minlength=count**2)
    bands = np.digitize(trials.probability, _BANDS[1:-1])
    reliability = [
        Band(
            _BANDS[band],
            _BANDS[band + 1],
            int(at.sum()),
            float(trials.probability[at].mean()),
            float(right[at].mean()),
        )
        for band in np.unique(bands).tolist()
        for at in [bands == band]
    ]
    doubts, tested = _doubts(fit)
    return Evaluation(
        candidates=list(fit.candidates),
        accuracy=list(map(Accuracy, *(column.tolist() for column in tallies))),
        words=int(lengths[level]),
        confusion=confusion.reshape(count, count).tolist(),
        reliability=reliability,
        calibration_error=sum(band.passages * abs(band.stated - band.right) for band in reliability)
        / len(right),
        doubts=doubts,
        works=len(fit.works),
        works_tested=tested,
        notices=list(fit.notices),
    )


def _doubts(fit: Fit) -> tuple[list[Doubt], int]:
    """The works most of whose longest passages went to one other author, and how many works were tested."""
    trials = fit.trials
    # A few dozen words go astray too often to cast doubt on a work, unless the works are no longer.
    telling = trials.length >= min(200, trials.length.max())
    doubts, tested = [], np.unique(trials.work[telling]).tolist()
    for number in tested:
        own, work = trials.work == number, fit.works[number]
        at = own & (trials.length == trials.length[own].max())
        rival = int(np.bincount(trials.best[at]).argmax())
        taken = at & (trials.best == rival)
        probability = float(trials.probability[taken].mean())
        if fit.candidates[rival] != work.author and min(taken.sum() / at.sum(), probability) > _DOUBTED:
            counts = int(trials.length[at][0]), int(at.sum()), int(taken.sum())
            doubts.append(Doubt(work.name, work.author, fit.candidates[rival], *counts, probability))
    return sorted(doubts, key=lambda doubt: -doubt.probability), len(tested)
