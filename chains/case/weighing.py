"""The evidence between two candidates: each token's share of the lead, and what the shares come to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chains.attribution import Fit
from chains.attribution.views import VIEWS
from chains.case.concordance import Concordance, fold, passage
from chains.case.exhibits import Passage
from chains.case.markers import Marker, Presence
from chains.errors import InputError
from chains.language.tokens import Tokens, tokenize
from chains.progress import Progress, silent

LEADING = 5
_WORDS, _PHRASES, _LONGEST_PHRASE, _MARKERS = 6, 4, 3, 8
_STYLE_VIEWS = tuple(view.name for view in VIEWS if view.symbols == "function words")
_LEAST_STYLE = 0.25  # Of the average view's part in the lead.


@dataclass(frozen=True)
class Phrase:
    phrase: str
    times: int
    share: float
    """Of the lead, over all its uses. Below zero it favours the second candidate."""
    strongest: Passage


@dataclass(frozen=True)
class Habit:
    marker: Marker
    times: int
    """In the questioned text."""
    expected: tuple[float, float]
    """In a text this long, from the first candidate and from the second."""


@dataclass(frozen=True)
class Weighing:
    candidates: list[str]
    """The pair, and then their nearest rivals."""
    views: dict[str, list[float]]
    """Each view's part in each candidate's score."""
    phrases: list[Phrase]
    habits: list[Habit]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    is_word: NDArray[np.bool_]
    shares: NDArray[np.float32]
    """For each token, its share of the lead of the first candidate over the second."""

    @property
    def lead(self) -> float:
        return float(self.shares.sum(dtype=float))

    @property
    def view_leads(self) -> dict[str, float]:
        return {view: scores[0] - scores[1] for view, scores in self.views.items()}

    @property
    def is_topical(self) -> bool:
        """Whether the lead all but vanishes, or turns round, in the view that sees no content words."""
        style = np.mean([self.view_leads[view] for view in _STYLE_VIEWS])
        return bool(style * np.sign(self.lead) < _LEAST_STYLE * abs(self.lead) / len(self.views))


def choose_pair(ranked: Sequence[str], first: str = "", second: str = "") -> list[str]:
    """The pair and then their nearest rivals. A place left empty goes to the likeliest candidate."""
    if first and first == second:
        raise InputError("Evidence is weighed between two candidates; choose two different ones.")
    rest = [name for name in ranked if name not in (first, second)]
    return [first or rest.pop(0), second or rest.pop(0), *rest][:LEADING]


def weigh(
    fit: Fit, known: Concordance, prose: str, first: str = "", second: str = "", progress: Progress = silent
) -> Weighing:
    """By default the pair is the two candidates with the highest scores."""
    progress("Weighing each token", 0)
    names = choose_pair([standing.name for standing in fit.judge(prose).candidates], first, second)
    progress("Weighing each token", 0.2)
    evidence, tokens = fit.evidence(prose, names), tokenize(prose)
    shares = (evidence.shares[..., 0] - evidence.shares[..., 1]).sum(axis=0)
    views = dict(zip(evidence.views, evidence.shares.sum(axis=1, dtype=float).tolist(), strict=True))
    is_word = np.array([one[0].isalnum() for one in tokens.types], bool)[tokens.ids]
    progress("Finding the strongest phrases", 0.7)
    phrases, habits = _phrases(prose, tokens, is_word, shares), _habits(known, tokens, names[:2])
    return Weighing(names, views, phrases, habits, tokens.starts, tokens.ends, is_word, shares)


def _phrases(
    prose: str, tokens: Tokens, is_word: NDArray[np.bool_], shares: NDArray[np.float32]
) -> list[Phrase]:
    """Single words, and then longer runs, ranked by their total share over the root of their number.

    By the total alone, the commonest words would lead every list on the strength of a faint leaning.
    """
    spellings, folded = np.unique(np.array([fold(one) for one in tokens.types], object), return_inverse=True)
    ids, running = folded[tokens.ids], np.append(0, np.cumsum(shares, dtype=float))
    keys, usable = np.zeros(len(ids), np.int64), is_word
    found: list[tuple[float, Phrase]] = []
    for length in range(1, min(_LONGEST_PHRASE, len(ids)) + 1):
        count = len(ids) - length + 1
        keys = keys[:count] * len(spellings) + ids[length - 1 :]
        usable = usable[:count] & is_word[length - 1 :]
        places = np.flatnonzero(usable)
        _, runs, times = np.unique(keys[places], return_inverse=True, return_counts=True)
        own = running[places + length] - running[places]
        totals = np.bincount(runs, own)
        strengths = totals / np.sqrt(times * length)
        ranked = np.argsort(strengths, kind="stable")
        for run in dict.fromkeys([*ranked[: 2 * _WORDS].tolist(), *ranked[-2 * _WORDS :].tolist()]):
            place = places[runs == run][(own[runs == run] * np.sign(totals[run])).argmax()]
            start, end = int(tokens.starts[place]), int(tokens.ends[place + length - 1])
            shown = passage(lambda first, last: prose[first:last], start, end)
            found.append(
                (strengths[run], Phrase(fold(shown.match), int(times[run]), float(totals[run]), shown))
            )
    found.sort(key=lambda pair: -abs(pair[0]))
    return [
        phrase
        for side in (1, -1)
        for phrase in _distinct([phrase for _, phrase in found if phrase.share * side > 0])
    ]


def _distinct(ranked: list[Phrase]) -> list[Phrase]:
    """The best words, and the best longer phrases that do not overlap one another."""
    words: list[Phrase] = []
    longer: list[Phrase] = []
    for phrase in ranked:
        here = phrase.strongest
        if len(tokenize(phrase.phrase).ids) == 1:
            words.append(phrase)
        elif all(other.strongest.end <= here.start or here.end <= other.strongest.start for other in longer):
            longer.append(phrase)
    return sorted(words[:_WORDS] + longer[:_PHRASES], key=lambda phrase: -abs(phrase.share))


def _habits(known: Concordance, tokens: Tokens, pair: Sequence[str]) -> list[Habit]:
    """The pair's marker words. Unlike the shares, these also show what the text avoids."""
    presence, ids = Presence(known, pair, 1), known.number(tokens.types)[tokens.ids]
    habits = []
    for author in pair:
        for marker in presence.markers(author, _MARKERS):
            own, other = (rate * len(ids) / 10_000 for rate in (marker.rate, marker.others_rate))
            times = int(np.count_nonzero(ids == known.number([marker.phrase])[0]))
            habits.append(Habit(marker, times, (own, other) if author == pair[0] else (other, own)))
    return habits
