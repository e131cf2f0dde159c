"""A saved comparison's figures, arranged and explained. Nothing here computes a result."""

import math
import re
from collections.abc import Container
from typing import Any

from django.utils.text import get_text_list

from publius.comparisons.models import Comparison, Likelihoods

_SURE = 0.99
_TALLIED = 5
_MORE_TEXT = 1.5


def is_moot(comparison: Comparison) -> bool:
    """Whether the text says nothing of its author, so that the probabilities are only the priors."""
    from chains.attribution.questioned import FEWEST_WORDS

    return comparison.verdict["reason"] == "unlike" or comparison.verdict["words"] < FEWEST_WORDS


def notices(comparison: Comparison, name_works: bool) -> list[str]:
    """The name of a known work is its owner's business, so a share link goes without."""
    found = comparison.verification or comparison.verdict
    names = {*found["left_out"], *(quote["work"] for quote in found["quoted"])}
    if name_works or not names:
        return list(found["notices"])
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return [re.sub(rf"(?<!\w)(?:{any_name})(?!\w)", "a known work", notice) for notice in found["notices"]]


def standings(comparison: Comparison, plain: Likelihoods) -> list[dict[str, Any]]:
    """A row for each candidate, likeliest first, with their standing in the verdict and their plain score."""
    scores = {score["name"]: score for score in plain.scores}
    return [
        comparison.fit.candidates[name] | scores[name] | standing
        for standing in comparison.verdict["candidates"]
        for name in [standing["name"]]
    ]


def scores(comparison: Comparison, plain: Likelihoods) -> list[dict[str, Any]]:
    """A row for each candidate's chain, likeliest first, with its prior and posterior ready to print."""
    priors, top = comparison.priors, plain.scores[0]["log2_likelihood"]
    total = sum(priors.get(score["name"], 1.0) for score in plain.scores)
    possible = [s["name"] for s in plain.scores if not s["impossible"] and priors.get(s["name"], 1.0)]
    return [
        comparison.fit.candidates[score["name"]]
        | score
        | {
            "prior": priors.get(score["name"], 1.0) / total,
            "behind": None if score["impossible"] else top - score["log2_likelihood"],
            "shown": _posterior(score["posterior"], score["name"] in possible and len(possible) > 1),
        }
        for score in plain.scores
    ]


def _posterior(share: float, in_doubt: bool) -> str:
    """A posterior can round to 0 or 1 in floating point without being either."""
    if not in_doubt:
        return f"{share:.0%}"
    return "<0.01%" if share < 0.0001 else ">99.99%" if share > 0.9999 else f"{share:.2%}"


def disagreement(comparison: Comparison, plain: Likelihoods) -> list[str]:
    """Sentences on why the plain chains and the verdict differ. Empty when they do not."""
    verdict, winner = comparison.verdict, plain.scores[0]
    name, best = winner["name"], verdict["best"]
    if winner["impossible"] or is_moot(comparison):
        return []
    if name != best:
        return _other_winner(comparison, plain)
    if comparison.suspect:
        return []
    if comparison.outcome != best:
        return [
            f"The plain chains put {name} first, but one of them has to come first, whoever wrote the text. "
            "The verdict also asks whether the lead is as large as true authors had in the self-test."
        ]
    if winner["posterior"] > _SURE > verdict["probability"]:
        return [
            f"The plain chains also put {name} first, and taken at their word are all but certain. "
            "They count every token as fresh evidence, which it is not. The verdict’s probability comes from "
            "the self-test instead."
        ]
    return []


def _other_winner(comparison: Comparison, plain: Likelihoods) -> list[str]:
    name, best, candidates = plain.scores[0]["name"], comparison.best, comparison.fit.candidates
    rival = next(score for score in plain.scores if score["name"] == best)
    if rival["impossible"]:
        return [
            f"The verdict puts {best} first, but their chain rules the text out for one unseen transition. "
            "Everyone writes something new: that is why chains are smoothed."
        ]
    gap = rival["bits_per_token"] - plain.scores[0]["bits_per_token"]
    sentences = [f"The plain chains prefer {name} to {best}, by {gap:.2g} bits per token."]
    if plain.telling:
        tokens = ", ".join(f"“{token}”" for token in plain.telling)
        sentences.append(f"The tokens that add most to that lead are {tokens}.")
    ratio = candidates[name]["words"] / candidates[best]["words"]
    if ratio > _MORE_TEXT:
        sentences.append(
            f"{name} has {ratio:,.1f} times as much known text, and a chain that has read more is less "
            "surprised by anyone’s writing."
        )
    if comparison.verdict["quoted"]:
        sentences.append("The chains count the quoted stretches, and the verdict does not.")
    if comparison.priors.get(best, 1.0) > comparison.priors.get(name, 1.0):
        sentences.append(f"Your priors favour {best}, and a likelihood takes no account of priors.")
    sentences.append(
        "A plain chain counts subject matter as much as habit. The verdict weighs each transition by "
        "how well it tells these authors apart, and is the one to trust."
    )
    return sentences


def odds(log10_ratio: float) -> str:
    """A likelihood ratio to two figures, the way round that makes it at least 1."""
    size = 10 ** abs(log10_ratio)
    figure = f"{size:.2g}" if size < 10 else f"{round(size, 1 - math.floor(abs(log10_ratio))):,.0f}"
    return f"{figure} to 1" if log10_ratio >= 0 else f"1 to {figure}"


def tally(outcomes: list[tuple[str, int]], candidates: Container[str]) -> str:
    """A sentence on a table's outcomes, given commonest first with their counts."""
    clauses = [
        f"{count:,} {'goes' if count == 1 else 'go'} to {outcome}"
        if outcome in candidates
        else f"{count:,} {'is' if count == 1 else 'are'} “{outcome[0].lower()}{outcome[1:]}”"
        for outcome, count in outcomes[:_TALLIED]
    ]
    if rest := sum(count for _, count in outcomes[_TALLIED:]):
        clauses.append(f"{rest:,} {'has another result' if rest == 1 else 'have other results'}")
    return get_text_list(clauses, "and")


def legend(comparison: Comparison, plain: Likelihoods | None = None) -> list[dict[str, Any]]:
    return [comparison.fit.candidates[entry["name"]] | entry for entry in (plain or comparison).legend]
