"""The verdict among candidates, and the likelihood ratio for one suspect."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from chains.attribution.calibration import STRANGER_PRIOR
from chains.attribution.questioned import Questioned
from chains.attribution.standard import Doubles, between
from chains.attribution.verdict import Reason, Standing, Verdict, Verification, percent, strength_of
from chains.errors import InputError

_VERDICT = 0.5  # A candidate is named only when likelier than all other possibilities together.
_SHORT_WORDS = 100
_FEW_CANDIDATES = (
    "With so few candidates, an outsider who writes like one of them is easily taken for that one. "
    "Unless other evidence rules outsiders out, add comparable authors."
)


def place_of(name: str, candidates: Sequence[str]) -> int:
    if name not in candidates:
        raise InputError(f"“{name}” is not a candidate; give the name as the known texts have it.")
    return candidates.index(name)


def prior_of(candidates: Sequence[str], priors: Mapping[str, float] | None, closed: bool) -> Doubles:
    """A probability for each candidate, and last for a stranger."""
    weights = np.ones(len(candidates))
    for name, weight in (priors or {}).items():
        weights[place_of(name, candidates)] = weight
    if not np.isfinite(weights).all() or weights.min() < 0 or weights.max() == 0:
        raise InputError("Priors are weights of zero or more, and at least one must be above zero.")
    weights /= weights.max()
    stranger = 0 if closed else STRANGER_PRIOR
    return np.append(weights / weights.sum() * (1 - stranger), stranger)


def judge(
    text: Questioned, name: str, closed: bool, priors: Mapping[str, float] | None, left_out: Sequence[str]
) -> Verdict:
    fit, obstacle = text.fit, text.obstacle()
    prior = prior_of(fit.candidates, priors, closed)
    belief = fit.calibration.probabilities(text.scores, text.tokens, prior)
    if obstacle == "unlike" and not closed:
        belief = prior * fit.calibration.doubt
        belief[-1] += 1 - fit.calibration.doubt
    elif obstacle:
        belief = prior
    distances = fit.delta.distances(text.text)
    order = np.lexsort((-text.scores, -belief[:-1]))
    columns = (column[order].tolist() for column in (belief, text.scores, distances))
    standings = tuple(map(Standing, [fit.candidates[place] for place in order], *columns))
    best, stranger = standings[0], float(belief[-1])
    reason = obstacle or _reason(best.probability, stranger, text.counted_words)
    sentence = text.explain(obstacle) if obstacle else _sentence(reason, standings, stranger, closed)
    unguarded = reason == "attributed" and not closed and len(standings) < 5
    return Verdict(
        text=name,
        words=text.words,
        best=best.name,
        verdict=best.name if closed or reason == "attributed" else "",
        probability=best.probability,
        someone_else=stranger,
        closed=closed,
        reason=reason,
        sentence=sentence,
        candidates=standings,
        delta_best=fit.candidates[distances.argmin()],
        reliability=fit.trials.reliability(text.counted_words, best.probability / (1 - stranger)),
        notices=(*text.notices(left_out), *[_FEW_CANDIDATES] * unguarded),
        quoted=text.quoted,
        known_works=text.known_works,
        left_out=tuple(left_out),
    )


def _reason(best: float, stranger: float, words: int) -> Reason:
    if best > _VERDICT:
        return "attributed"
    if stranger > _VERDICT:
        return "someone else"
    return "too short" if words < _SHORT_WORDS else "too close"


def _sentence(reason: Reason, standings: Sequence[Standing], stranger: float, closed: bool) -> str:
    first, second = (f"{one.name} ({percent(one.probability)})" for one in standings[:2])
    if reason == "attributed":
        best = standings[0]
        how = "very probably" if best.probability >= 0.95 else "probably" if best.probability >= 0.75 else ""
        said = f"{best.name} {how} wrote this text" if how else f"{best.name} is the likeliest author"
        return f"{said} (probability {percent(best.probability)})."
    if reason == "someone else":
        return f"The author is likelier to be someone else ({percent(stranger)}) than any of the candidates."
    opening = "This text is too short to call" if reason == "too short" else "It is too close to call"
    ending = "." if closed else f", and it may be someone else ({percent(stranger)})."
    return f"{opening}: the likeliest candidates are {first} and {second}{ending}"


def verify(text: Questioned, suspect: str, name: str, left_out: Sequence[str]) -> Verification:
    fit, obstacle = text.fit, text.obstacle()
    place = np.array([place_of(suspect, fit.candidates)])
    if len(fit.candidates) < 3:
        raise InputError("Testing one suspect needs at least two reference authors; add texts by others.")
    log_ratio = (
        0.0 if obstacle else fit.calibration.log_ratio_of(place, text.scores[None], text.tokens).item()
    )
    strength = strength_of(log_ratio / math.log(10))
    return Verification(
        text=name,
        words=text.words,
        suspect=suspect,
        log10_ratio=log_ratio / math.log(10),
        ratio=math.exp(log_ratio),
        favours="neither" if strength == "no" else "suspect" if log_ratio > 0 else "someone else",
        strength=strength,
        cllr=float(between(fit.standard.lengths, fit.bounds.cllr, text.tokens)),
        sentence=text.explain(obstacle) if obstacle else _support(suspect, log_ratio, strength),
        notices=text.notices(left_out),
        quoted=text.quoted,
        known_works=text.known_works,
        left_out=tuple(left_out),
    )


def _support(suspect: str, log_ratio: float, strength: str) -> str:
    if strength == "no":
        return f"The style gives no support either way: it fits {suspect} about as well as someone else."
    favoured, other = (suspect, "someone else") if log_ratio > 0 else ("someone else", suspect)
    times = float(f"{math.exp(abs(log_ratio)):.2g}")
    return (
        f"The style gives {strength} support for {favoured} as the author: "
        f"it is about {times:,g} times as likely from {favoured} as from {other}."
    )
