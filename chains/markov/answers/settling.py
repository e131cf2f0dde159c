"""The long run: where a chain settles, how fast, and how the textbook methods fare."""

from dataclasses import asdict
from math import ceil, isfinite, log10

import numpy as np

from chains.markov.answers.figures import Json, decimal, figure, leading, spoken
from chains.markov.chain import MarkovChain
from chains.markov.methods import compare_methods
from chains.markov.mixing import Figure, entropy_rates, mixing_time, spectral_gap


def long_run(chain: MarkovChain, most: int | None = None) -> Json:
    found, structure = chain.stationary, chain.structure
    weights = found.weights if found.exact is None else found.exact
    if len(found.classes) > 1:
        sentence = (
            f"The long run depends on the start: there are {len(found.classes):,} closed classes, "
            "each with its own stationary distribution, and any blend of them is stationary too."
        )
    else:
        top = int(found.weights.argmax())
        share = spoken(figure(weights[top]))
        if len(found.classes[0]) == 1:
            sentence = f"From any start, the chain ends in “{chain.states[top]}” and stays there."
        elif np.ptp(found.weights) < 1e-12 * found.weights[top]:
            sentence = (
                f"From any start, the chain spends the same share of the long run in every state: {share}."
            )
        else:
            sentence = (
                f"From any start, no state gets more of the long run than “{chain.states[top]}”, "
                f"with {share} of all steps."
            )
    if not structure.has_limit:
        limit = (
            "Tⁿ has no limit, because a closed class has period "
            f"{structure.periods[structure.closed].max()}: these are shares of time, "
            "and the distribution itself can cycle for ever."
        )
    elif structure.forgets_start:
        limit = (
            "Tⁿ has a limit, with this distribution in every row, "
            "because there is one closed class and its period is 1."
        )
    else:
        limit = "Tⁿ has a limit, because every closed class has period 1, but its rows differ."
    rates = entropy_rates(chain)
    return {
        "sentence": sentence,
        "unique": len(found.classes) == 1,
        "has_limit": structure.has_limit,
        "limit": limit,
        "method": found.method,
        "residual": found.residual,
        "error_bound": found.error if isfinite(found.error) else None,
        "accuracy": accuracy(
            found.error, f"Found by {found.method}{'' if found.exact is None else ' in exact fractions'}"
        ),
        "class_count": len(found.classes),
        "classes": [
            {
                "size": len(members),
                "entropy_rate": float(abs(rate)),
                "shares": [
                    {"state": chain.states[state], "share": figure(weights[state])}
                    for state in members[leading(found.weights[members], most)]
                ],
            }
            for members, rate in zip(found.classes[: most and 12], rates, strict=False)
        ],
    }


def accuracy(error: float, how: str) -> str:
    if error == 0:
        return f"{how}."
    if error < 0.01:
        return f"{how}; the error is below {10 ** ceil(log10(error)):g} of the whole."
    return (
        f"{how}. This is an estimate: "
        "the chain is too large to eliminate and mixes too slowly for its error to be bounded."
    )


def mixing(chain: MarkovChain) -> Json:
    gap, time = spectral_gap(chain), mixing_time(chain)
    if not chain.structure.forgets_start:
        cause = (
            "it is periodic" if len(chain.stationary.classes) == 1 else "it has more than one closed class"
        )
        sentence = (
            f"The chain never forgets its start, because {cause}: "
            "the spectral gap is 0 and the mixing time infinite."
        )
    else:
        wait = f"{_qualified(time)['text']} step{'s' * (time.value != 1)}"
        sentence = f"It takes {wait} for every start to come within 1/4 of the stationary distribution."
    return {"sentence": sentence, "spectral_gap": _qualified(gap), "mixing_time": _qualified(time)}


def _qualified(found: Figure) -> Json:
    if found.value is None:
        return {"value": None, "quality": found.quality, "text": "not found"}
    prefix = {"computed": "", "estimate": "about "}.get(found.quality, f"{found.quality} ")
    if not isfinite(found.value):
        return {"value": None, "quality": "infinite", "text": "∞"}
    return {"value": found.value, "quality": found.quality, "text": prefix + decimal(found.value)}


def methods(chain: MarkovChain, most: int | None = None) -> Json:
    members = max(chain.stationary.classes, key=len)
    shown = leading(chain.stationary.weights[members], most and 8)
    attempts = compare_methods(chain, members)
    failed = [attempt.name for attempt in attempts if attempt.error is not None and attempt.error > 1e-6]
    scope = "" if chain.structure.irreducible else f"On the closed class of “{chain.states[members[0]]}”: "
    if failed:
        verdict = f"Not every method gets there. Off the mark: {', '.join(failed).lower()}."
    elif any(attempt.weights is None for attempt in attempts):
        verdict = "Not every method could run; the rest found the stationary distribution."
    else:
        verdict = "All four methods agree."
    return {
        "sentence": scope + (verdict[0].lower() + verdict[1:] if scope else verdict),
        "states": chain.names(members[shown]),
        "attempts": [
            asdict(attempt)
            | {"weights": None if attempt.weights is None else attempt.weights[shown].tolist()}
            for attempt in attempts
        ],
    }
