"""Numbers and choices that all the answers share."""

from fractions import Fraction
from math import isinf
from typing import Any

import numpy as np

from chains.markov.chain import MarkovChain
from chains.markov.estimation import FittedChain
from chains.markov.words import typed_states

Json = dict[str, Any]
LONGEST_FRACTION = 21


def figure(number: Any) -> Json:
    if isinf(number):
        return {"value": None, "exact": "∞"}
    exact = (
        str(number)
        if isinstance(number, Fraction | int) and max(number.numerator, number.denominator) < 1e20
        else ""
    )
    return {"value": float(number), "exact": exact if 0 < len(exact) <= LONGEST_FRACTION else None}


def decimal(value: float) -> str:
    """About four digits, and never 0 or 1 for what is only near them."""
    if 0.9999 < value < 1:
        return f"1 − {1 - value:.2g}" if value < 1 - 1e-15 else "1"
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"


def spoken(number: Json) -> str:
    """A figure as a sentence or a cell gives it: "4/27 ≈ 0.1481", "1/5 = 0.2", "13" or "0.3333"."""
    exact, value = number["exact"], number["value"]
    if not exact:
        return decimal(value)
    if "/" not in exact:
        return exact if value is None else f"{int(exact):,}"
    return f"{exact} {'=' if decimal(value) == repr(value) else '≈'} {decimal(value)}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def prominence(chain: MarkovChain) -> np.ndarray:
    """How much leads to each state: for a text, how often each token occurs."""
    return (chain.counts if isinstance(chain, FittedChain) else chain.matrix).sum(axis=0)


def leading(weights: np.ndarray, most: int | None) -> np.ndarray:
    """Every position in order if they fit, and otherwise the heaviest first."""
    if most is None or len(weights) <= most:
        return np.arange(len(weights))
    return np.argsort(-weights.astype(float), kind="stable")[:most]


def unit_of(chain: MarkovChain) -> str:
    return chain.unit if isinstance(chain, FittedChain) else ""


def states_named(chain: MarkovChain, text: str) -> list[int]:
    return [chain.index(name) for name in typed_states(text, chain.states, unit_of(chain))]


def state_named(chain: MarkovChain, text: str, default: int) -> int:
    named = states_named(chain, text) if text.strip() else [default]
    return named[0] if len(named) == 1 else chain.index(text)


def usual_start(chain: MarkovChain) -> int:
    """A state from which there is something to watch."""
    moving = np.flatnonzero(chain.matrix.diagonal() < 1)
    return int(moving[0]) if moving.size else 0
