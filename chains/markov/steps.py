"""A given number of steps: powers of the matrix, distributions, and the probability of a sequence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import inf, log2, prod

import numpy as np

from chains import limits
from chains.errors import InputError
from chains.markov.chain import MarkovChain, Start, State, as_fractions
from chains.markov.sizes import check_dense_size

EXACT_STEPS = 32
STEPPING_WORK = 20_000_000_000


@dataclass(frozen=True)
class SequenceProbability:
    factors: list[float | Fraction]
    """The probability of the first state, then of each transition."""
    probability: float | Fraction
    log2_probability: float
    impossible: tuple[str, str] | None


def power(chain: MarkovChain, steps: int) -> np.ndarray:
    """T^n, in Fractions while they are short enough to read."""
    _check(steps)
    if chain.exact is not None and steps <= EXACT_STEPS:
        scale = int(np.lcm.reduce([cell.denominator for cell in chain.exact.flat], dtype=object))
        if steps * log2(scale) <= 256:
            whole = np.vectorize(int, otypes=[object])(chain.exact * scale)
            return np.linalg.matrix_power(whole, steps) * Fraction(1, scale**steps)
    check_dense_size(len(chain))
    result, square = np.eye(len(chain)), chain.matrix.toarray()
    while steps:
        if steps & 1:
            result = product(result, square)
        if steps := steps >> 1:
            square = product(square, square)
    return result


def product(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rows are put back to sum 1, or repeated squaring would double their rounding error each time."""
    result = first @ second
    return result / result.sum(axis=-1, keepdims=True)


def evolve(chain: MarkovChain, distributions: np.ndarray) -> Iterator[np.ndarray]:
    """The distributions, one in each row, after 0, 1, 2, ... steps."""
    while True:
        yield distributions
        distributions = distributions @ chain.matrix


def after(chain: MarkovChain, start: Start, steps: int) -> np.ndarray:
    """The distribution after `steps` steps."""
    _check(steps)
    weights = chain.distribution(start)
    work = steps * (chain.matrix.nnz + 30_000)
    if chain.exact is not None or (len(chain) <= limits.DENSE_STATES and work > len(chain) ** 3):
        matrix = power(chain, steps)
        exact = as_fractions(weights) if matrix.dtype == object else None
        return weights @ matrix.astype(float) if exact is None else exact @ matrix
    if work > STEPPING_WORK:
        raise InputError(
            f"A chain this large can be followed for {STEPPING_WORK * steps // work:,} steps; ask for "
            "fewer, or see the long run."
        )
    for _ in range(steps):
        weights = weights @ chain.matrix
    return weights


def sequence_probability(
    chain: MarkovChain, sequence: Sequence[State], initial: np.ndarray | None = None
) -> SequenceProbability:
    """Given the first state, unless an `initial` distribution says how likely that is."""
    rows = [chain.index(state) for state in sequence]
    if not rows:
        raise InputError("The sequence is empty; give the names of some states in order.")
    matrix = chain.matrix if chain.exact is None else chain.exact
    factors = [1 if initial is None else initial[rows[0]], *(matrix[pair] for pair in pairwise(rows))]
    blocked = [pair for pair, factor in zip(pairwise(rows), factors[1:], strict=True) if not factor]
    impossible = (chain.states[blocked[0][0]], chain.states[blocked[0][1]]) if blocked else None
    logarithm = sum(map(log2, factors)) if all(factors) else -inf
    return SequenceProbability(factors, prod(factors), logarithm, impossible)


def total_variation(distributions: np.ndarray, target: np.ndarray) -> np.ndarray:
    return np.abs(distributions - target).sum(axis=-1) / 2


def _check(steps: int) -> None:
    if steps < 0:
        raise InputError(f"The number of steps is {steps}; give 0 or more.")
