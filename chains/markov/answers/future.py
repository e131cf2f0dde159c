"""What happens in a given number of steps."""

from itertools import islice
from math import isfinite, log10

import numpy as np

from chains.markov import steps as stepping
from chains.markov.answers.figures import (
    Json,
    counted,
    figure,
    leading,
    prominence,
    spoken,
    state_named,
    states_named,
    usual_start,
)
from chains.markov.chain import MarkovChain, as_fractions
from chains.markov.estimation import FittedChain
from chains.markov.words import named_weights

POWER_STATES = 25
CURVES = 6


def steps(
    chain: MarkovChain, steps: int = 1, start: str = "", target: str = "", most: int | None = None
) -> Json:
    """`start` names a state, or gives weights such as "nice: 1, rainy: 3"."""
    if start not in chain.states and (":" in start[1:] or "=" in start[1:]):
        origin, described = chain.distribution(named_weights(start)), "that blend of starts"
    else:
        row = state_named(chain, start, usual_start(chain))
        origin, start = chain.distribution(row), chain.states[row]
        described = f"“{start}”"
    watched = state_named(chain, target, int(prominence(chain).argmax()))
    reached = stepping.after(chain, origin, steps)
    chance = figure(reached[watched])
    matrix = stepping.power(chain, steps) if len(chain) <= POWER_STATES else None
    return {
        "sentence": (
            f"From {described}, the probability of being at “{chain.states[watched]}” after "
            f"{counted(steps, 'step')} is {spoken(chance)}."
        ),
        "steps": steps,
        "start": start,
        "target": chain.states[watched],
        "probability": chance,
        "distribution": [
            {"state": chain.states[state], "share": figure(reached[state])}
            for state in leading(reached, most and 25)
        ],
        "power": None if matrix is None else table(chain.states, matrix),
        "curves": _curves(chain, origin, start, watched),
    }


def table(states: list[str], matrix: np.ndarray) -> list[Json]:
    return [
        {"state": state, "cells": list(map(figure, row))} for state, row in zip(states, matrix, strict=True)
    ]


def _curves(chain: MarkovChain, origin: np.ndarray, start: str, watched: int) -> list[Json]:
    """The chance of being at `watched`, step by step, from several starts until they have come together."""
    spread = np.linspace(0, len(chain) - 1, CURVES).astype(int)
    if len(chain) > 200:
        # Starting at the watched state itself would dwarf the small chances of a large chain.
        spread = leading(prominence(chain), CURVES + 1)
        spread = spread[spread != watched]
    others = [row for row in dict.fromkeys(spread.tolist()) if origin[row] < 1][: CURVES - 1]
    starts = np.array([origin, *(chain.distribution(row) for row in others)])
    horizon = int(np.clip(20_000_000 // chain.matrix.nnz, 12, 400)) if chain.structure.has_limit else 24
    chances: list[np.ndarray] = []
    before = starts
    for now in islice(stepping.evolve(chain, starts), horizon + 1):
        chances.append(now[:, watched])
        if len(chances) > 12 and stepping.total_variation(now, before).max() < 2e-4:
            break
        before = now
    names = [start, *chain.names(others)]
    return [
        {"start": name, "chances": curve.tolist()}
        for name, curve in zip(names, np.array(chances).T, strict=True)
    ]


def sequence(chain: MarkovChain, sequence: str = "") -> Json:
    """The probability given the first state, and also with the first drawn from each known distribution."""
    rows = states_named(chain, sequence)
    found, names = stepping.sequence_probability(chain, rows), chain.names(rows)
    if found.impossible:
        sentence = "The sequence has probability 0, because “{}” is never followed by “{}”.".format(
            *found.impossible
        )
    elif float(found.probability) < 1e-300:
        sentence = (
            "Given its first state, the sequence has a probability of about "
            f"10^{found.log2_probability * log10(2):,.1f}."
        )
    else:
        sentence = f"Given its first state, the sequence has probability {spoken(figure(found.probability))}."
    firsts = {}
    if isinstance(chain, FittedChain) and chain.initial is not None:
        exact = None if chain.exact is None else as_fractions(chain.initial)
        firsts["observed starts"] = chain.initial if exact is None else exact
    if len(chain.stationary.classes) == 1:
        firsts["stationary distribution"] = (
            chain.stationary.weights if chain.stationary.exact is None else chain.stationary.exact
        )
    return {
        "sentence": sentence,
        "probability": figure(found.probability),
        "log2_probability": found.log2_probability if isfinite(found.log2_probability) else None,
        "impossible": found.impossible and list(found.impossible),
        "working": [
            {"from": source, "to": target, "probability": figure(factor)}
            for source, target, factor in zip(names, names[1:], found.factors[1:], strict=False)
        ],
        "with_first": [
            {
                "drawn_from": name,
                "first": figure(initial[rows[0]]),
                "probability": figure(initial[rows[0]] * found.probability),
            }
            for name, initial in firsts.items()
        ],
    }
