"""Who wrote which part: the candidates' scores along a text, and the stretches that each one holds."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from chains import threads
from chains.attribution import Fit
from chains.attribution.standard import between
from chains.case import hidden
from chains.case.concordance import passage
from chains.case.exhibits import Passage
from chains.case.hidden import BLOCK, Doubles
from chains.errors import InputError
from chains.language.tokens import tokenize
from chains.progress import Progress, portion, silent

SHORTEST_WINDOW, LONGEST_WINDOW = 50, 100_000
_SHORTLIST, _POINTS = 6, 600
_SLOPE_TOKENS, _STEEPEST = 400, 3.5  # A self-test on few works can promise too steep a slope.
_PIECE_SHARES, _FEWEST_BLOCKS = 1_000_000, 700  # A piece is as long as memory allows, and ten chunks or more.
_SURE = 0.99


@dataclass(frozen=True)
class Stretch:
    author: str
    start: int
    end: int
    """In characters."""
    first_word: int
    words: int
    earliest: int
    latest: int
    """The words between which it probably begins. Words are numbered from 1."""
    probability: float
    """That this author wrote it, when the stretch is judged by itself."""
    reason: str
    """That of its verdict."""
    opening: Passage


@dataclass(frozen=True)
class Segmentation:
    words: int
    window: int
    centres: list[int]
    offsets: list[int]
    """The middle of each window, in words and in characters."""
    scores: dict[str, list[float]]
    """Each shortlisted candidate's score in each window."""
    probabilities: dict[str, list[float]]
    """The hidden Markov model's, at the middle of each window."""
    stretches: list[Stretch]


def segment(
    fit: Fit, prose: str, window: int | None = None, closed: bool = False, progress: Progress = silent
) -> Segmentation:
    """`window`, in words, shapes only the rolling scores; `closed`, only the stretches' probabilities."""
    check_window(window)
    tokens = tokenize(prose, lowercase=True)
    if not len(tokens.ids):
        raise InputError("There are no words in this text; choose another.")
    firsts = np.arange(0, len(tokens.ids), BLOCK)
    is_word = np.array([one[0].isalnum() for one in tokens.types], int)[tokens.ids]
    words = np.append(0, np.cumsum(np.add.reduceat(is_word, firsts)))
    edges = np.concatenate([[0], tokens.starts[firsts[1:]], [len(prose)]])
    scores = _block_scores(fit, prose, edges, portion(progress, 0, 0.7))

    tested = float(between(fit.calibration.lengths, fit.calibration.slopes, _SLOPE_TOKENS))
    slope = min(tested, _STEEPEST) / _SLOPE_TOKENS
    chosen = hidden.shortlist(scores, slope, _SHORTLIST)
    names, scores = (
        [fit.candidates[place] for place in chosen.tolist()],
        np.ascontiguousarray(scores[:, chosen]),
    )
    posterior = hidden.decode(scores, slope, tokens.ids, portion(progress, 0.7, 0.85))
    path = posterior.argmax(axis=1)
    bounds = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]

    def stretch(number: int) -> Stretch:
        first, stop = bounds[number : number + 2]
        start, end, author = int(edges[first]), int(edges[stop]), names[path[first]]
        verdict = fit.judge(prose[start:end], closed=closed)
        earliest, latest = _doubtful(posterior, path, *bounds[number - 1 : number + 2]) if number else (0, 0)
        opened = int(tokens.ends[min(first * BLOCK + 3, len(tokens.ids) - 1)])
        return Stretch(
            author,
            start,
            end,
            first_word=int(words[first]) + 1,
            words=int(words[stop] - words[first]),
            earliest=int(words[earliest]) + 1,
            latest=int(words[latest]) + 1,
            probability=next(one.probability for one in verdict.candidates if one.name == author),
            reason=verdict.reason,
            opening=passage(lambda a, b: prose[a:b], start, opened),
        )

    progress("Judging each stretch", 0.85)
    stretches = threads.spread(stretch, range(len(bounds) - 1))
    window = window or _usual_window(int(words[-1]))
    span = int(np.clip(round(window * len(path) / max(1, words[-1])), 1, len(path)))
    opens = np.unique(np.linspace(0, len(path) - span, _POINTS).astype(int))
    running, middles = np.cumsum(np.vstack([0 * scores[:1], scores]), axis=0), opens + span // 2
    rolling = (running[opens + span] - running[opens]) / min(span * BLOCK, len(tokens.ids))
    doubted = (1 - fit.calibration.doubt) * posterior[middles] + fit.calibration.doubt / len(names)
    return Segmentation(
        int(words[-1]),
        min(window, int(words[-1])),
        words[middles].tolist(),
        edges[middles].tolist(),
        dict(zip(names, rolling.T.round(3).tolist(), strict=True)),
        dict(zip(names, doubted.T.round(3).tolist(), strict=True)),
        stretches,
    )


def _usual_window(words: int) -> int:
    """A twentieth of the text, from 500 words to 2,000; for a short text, a third."""
    return int(float(f"{max(SHORTEST_WINDOW, min(words / 3, np.clip(words / 20, 500, 2000))):.1g}"))


def check_window(window: int | None) -> None:
    if window is not None and not SHORTEST_WINDOW <= window <= LONGEST_WINDOW:
        raise InputError(f"The window must be from {SHORTEST_WINDOW} to {LONGEST_WINDOW:,} words.")


def _block_scores(fit: Fit, prose: str, edges: NDArray[np.int64], progress: Progress) -> Doubles:
    """By block and candidate, scaled so that the mean over a passage's tokens is the passage's score."""
    blocks = len(edges) - 1
    pieces = max(1, blocks // max(_FEWEST_BLOCKS, _PIECE_SHARES // (BLOCK * len(fit.candidates))))
    found = []
    for first, stop in pairwise(blocks * piece // pieces for piece in range(pieces + 1)):
        progress("Scoring along the text", first / blocks)
        evidence = fit.evidence(prose[edges[first] : edges[stop]])
        shares = evidence.shares.sum(axis=0)
        running = np.vstack([np.zeros(shares.shape[1]), np.cumsum(shares, axis=0, dtype=float)])
        places = np.searchsorted(evidence.starts, edges[first : stop + 1] - edges[first])
        found.append(np.diff(running[places], axis=0) * np.count_nonzero(shares.any(axis=1)))
    return np.concatenate(found)


def _doubtful(
    posterior: Doubles, path: NDArray[np.intp], before: int, at: int, after: int
) -> tuple[int, int]:
    """From the last block that is surely one author's to the first that is surely the next's."""
    old, new = posterior[before:at, path[at - 1]], posterior[at:after, path[at]]
    last = np.flatnonzero(old >= min(_SURE, old.max()))[-1]
    return before + int(last), at + int(np.argmax(new >= min(_SURE, new.max()))) + 1
