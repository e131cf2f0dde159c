"""First passage: hitting and return times, and absorption.

Which answers are 0, 1 or infinite is decided from the arrows, never from rounded numbers. Results are
Fractions where the chain has an exact matrix.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from chains.errors import InputError
from chains.markov.chain import MarkovChain, Start, State
from chains.markov.elimination import TooDense, Underflow
from chains.markov.structure import distances
from chains.markov.transience import Solution, Transience

ABSORPTION_CELLS = 4_000_000


@dataclass(frozen=True)
class Hitting:
    """From each state: the chance of ever reaching the targets, and the mean number of steps."""

    probabilities: np.ndarray
    steps: np.ndarray
    error: float


@dataclass(frozen=True)
class Absorption:
    """A row for each of the `transient` states, and a column of `probabilities` for each closed class."""

    transient: np.ndarray
    probabilities: np.ndarray
    steps: np.ndarray
    error: float


def hitting(chain: MarkovChain, targets: State | Iterable[State]) -> Hitting:
    goal = np.zeros(len(chain), dtype=bool)
    named = [targets] if isinstance(targets, str | int | np.integer) else targets
    goal[[chain.index(state) for state in named]] = True
    if not goal.any():
        raise InputError("Name at least one state to reach.")
    backward = sparse.csr_array((sparse.diags_array((~goal).astype(float)) @ chain.matrix).T)
    backward.eliminate_zeros()
    hopeless = np.isinf(distances(backward, np.flatnonzero(goal)))
    sure = np.isinf(distances(backward, np.flatnonzero(hopeless))) if hopeless.any() else ~hopeless
    matrix = numbers(chain)
    probabilities = sure.astype(int).astype(matrix.dtype)
    steps = np.where(sure, 0, np.inf).astype(matrix.dtype)
    steps[goal] = 0
    doubtful, travelling = np.flatnonzero(~sure & ~hopeless), np.flatnonzero(sure & ~goal)
    with within_range():
        chances = Transience(matrix, doubtful).solve(matrix[doubtful] @ sure.astype(int))
        times = _times_to_leave(Transience(matrix, travelling))
    probabilities[doubtful], steps[travelling] = np.minimum(chances.values, 1), times.values
    return Hitting(probabilities, steps, max(chances.error, times.error))


def return_times(chain: MarkovChain) -> np.ndarray:
    """The mean number of steps back to each state: 1/π (Kac's formula), and infinite for a transient one."""
    found = chain.stationary
    weights = found.weights if found.exact is None else found.exact
    times = np.full(len(chain), np.inf, dtype=weights.dtype)
    with np.errstate(over="ignore"):
        times[weights > 0] = 1 / weights[weights > 0]
    return times


def absorption(chain: MarkovChain) -> Absorption:
    transient = np.flatnonzero(~chain.structure.recurrent)
    count = int(chain.structure.closed.sum())
    if len(transient) * count > ABSORPTION_CELLS:
        raise InputError(
            f"{len(transient):,} transient states and {count:,} closed classes are too many for one "
            "absorption table; ask for the hitting probability of one class."
        )
    matrix = numbers(chain)
    system = Transience(matrix, transient)
    membership = _membership(chain)
    with within_range():
        times = _times_to_leave(system)
        if count == 1:
            return Absorption(
                transient, np.ones((len(transient), 1), matrix.dtype), times.values, times.error
            )
        if chain.exact is not None:
            ends = [system.solve(matrix[transient] @ membership.toarray())]
        else:
            entries = (matrix[transient] @ membership).toarray()
            try:
                ends = [system.solve(entries)]
            except TooDense:
                ends = [system.solve(column) for column in entries.T]
    chances = np.minimum(np.column_stack([end.values for end in ends]), 1)
    return Absorption(transient, chances, times.values, max(part.error for part in [times, *ends]))


def long_run(chain: MarkovChain, start: Start) -> Solution:
    """The share of time spent in each state, in the long run, by chains that begin at `start`."""
    mass, structure, found = chain.distribution(start), chain.structure, chain.stationary
    if len(found.classes) == 1:
        return Solution(found.weights, found.error)
    transient = np.flatnonzero(~structure.recurrent)
    with within_range():
        visits = Transience(chain.matrix, transient).solve(mass[transient], left=True)
    arrived = (mass + visits.values @ chain.matrix[transient]) * structure.recurrent
    weights = found.weights * np.bincount(structure.class_of, arrived)[structure.class_of]
    missed = visits.error * visits.values.sum() if visits.error else 0.0
    return Solution(weights / weights.sum(), found.error + 2 * missed)


def numbers(chain: MarkovChain) -> sparse.csr_array | np.ndarray:
    return chain.matrix if chain.exact is None else chain.exact


@contextmanager
def within_range() -> Iterator[None]:
    try:
        yield
    except Underflow:
        raise InputError(
            "The wait is finite but over 1e290 steps, too long to compute with; ask about a nearer state."
        ) from None


def _times_to_leave(system: Transience) -> Solution:
    times = system.solve(np.ones(len(system.leak), dtype=system.leak.dtype))
    if times.values.dtype != object and not np.isfinite(times.values).all():
        raise Underflow(0)
    return times


def _membership(chain: MarkovChain) -> sparse.csr_array:
    """A row for each state, with a 1 in the column of its closed class."""
    structure = chain.structure
    states = np.flatnonzero(structure.recurrent)
    columns = (np.cumsum(structure.closed) - 1)[structure.class_of[states]]
    return sparse.csr_array((np.ones_like(states), (states, columns)), shape=(len(chain), columns.max() + 1))
