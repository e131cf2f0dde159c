"""Grassmann-Taksar-Heyman (GTH) elimination, dense, sparse and in fractions.

Every long-run question comes down to the matrix I - Q of a set of states that the chain can leave.
`moves` holds Q, whose diagonal is ignored, and `leak` the probability of leaving the set from each state.
Each pivot is taken as the sum of the ways out of a state, never as 1 - Q(i,i). Nothing is subtracted, so
every entry of a solution is right to nearly full relative precision however ill-conditioned the chain is.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from chains.markov.chain import rows_of, without_loops

BLOCK = 64
SMALL_CORE = 300
LARGEST_CORE = 6_000
LARGEST_FILL = 20_000_000


class TooDense(Exception):
    """Elimination would fill the matrix beyond what memory should hold."""


class Underflow(ArithmeticError):
    """The chance of leaving the set from `state` is too small for floating point."""

    def __init__(self, state: int) -> None:
        self.state = state


class DenseFactors:
    """I - Q = LU, packed into one array of floats or of Fractions."""

    def __init__(self, moves: np.ndarray, leak: np.ndarray) -> None:
        size = len(leak)
        work = np.column_stack([-moves, -leak])
        step = max(size, 1) if work.dtype == object else BLOCK
        for start in range(0, size, step):
            stop = min(start + step, size)
            block, rest = slice(start, stop), slice(stop, None)
            # To find a block's pivots, everything beyond it can be lumped into one column.
            panel = np.column_stack([work[block, block], work[block, rest].sum(axis=1)])
            _eliminate(panel, start)
            factors = work[block, block] = panel[:, :-1]
            if stop < size:
                upper = work[block, rest] = _triangular(factors, work[block, rest], lower=True, unit=True)
                lower = work[rest, block] = _triangular(factors.T, work[rest, block].T, lower=True).T
                work[rest, rest] -= lower @ upper
        self.packed = work[:, :-1]

    def solve(self, values: np.ndarray, left: bool = False) -> np.ndarray:
        """x with (I - Q) x = values, or with x (I - Q) = values if `left`."""
        packed = self.packed.T if left else self.packed
        halfway = _triangular(packed, values, lower=True, unit=not left)
        return _triangular(packed, halfway, lower=False, unit=left)


def _eliminate(panel: np.ndarray, offset: int) -> None:
    for state in range(len(panel)):
        row = panel[state, state + 1 :]
        pivot = panel[state, state] = -row.sum()
        if panel.dtype != object and not pivot > 1e-290:
            raise Underflow(offset + state)
        below = state + 1 + np.flatnonzero(panel[state + 1 :, state])
        panel[below, state] /= pivot
        panel[below, state + 1 :] -= np.outer(panel[below, state], row)


def _triangular(packed: np.ndarray, values: np.ndarray, lower: bool, unit: bool = False) -> np.ndarray:
    if packed.dtype != object:
        return linalg.solve_triangular(packed, values, lower=lower, unit_diagonal=unit, check_finite=False)
    solution = values.astype(object)
    for row in range(len(packed))[:: 1 if lower else -1]:
        known = slice(0, row) if lower else slice(row + 1, None)
        solution[row] -= packed[row, known] @ solution[known]
        if not unit:
            solution[row] /= packed[row, row]
    return solution


@dataclass(frozen=True)
class _Round:
    gone: np.ndarray
    kept: np.ndarray
    pivots: np.ndarray
    inward: sparse.csr_array
    outward: sparse.csr_array


class SparseFactors:
    """Eliminates, round by round, many states that have few neighbours and no arrows between them."""

    def __init__(self, moves: sparse.csr_array, leak: np.ndarray) -> None:
        self.rounds: list[_Round] = []
        moves, states = without_loops(moves), np.arange(len(leak))
        budget = max(LARGEST_FILL, 2 * moves.nnz)
        rng = np.random.default_rng(0)
        while len(leak) > SMALL_CORE:
            chosen = _cheap_independent_states(moves, rng)
            if len(leak) <= LARGEST_CORE and (moves.nnz > len(leak) ** 2 / 40 or chosen.mean() < 0.005):
                break
            if moves.nnz > budget or chosen.sum() < len(leak) / 2_000:
                raise TooDense
            gone, kept = np.flatnonzero(chosen), np.flatnonzero(~chosen)
            outward, remaining = moves[gone][:, kept], moves[kept]
            pivots = outward.sum(axis=1) + leak[gone]
            if pivots.min() <= 1e-290:
                raise Underflow(states[gone[pivots.argmin()]])
            inward = remaining[:, gone]
            self.rounds.append(_Round(gone, kept, pivots, inward, outward))
            through = inward @ sparse.diags_array(1 / pivots)
            moves = without_loops(remaining[:, kept] + through @ outward)
            leak, states = leak[kept] + through @ leak[gone], states[kept]
        try:
            self.core = DenseFactors(moves.toarray(), leak)
        except Underflow as underflow:
            raise Underflow(states[underflow.state]) from None

    def solve(self, values: np.ndarray, left: bool = False) -> np.ndarray:
        """As `DenseFactors.solve`."""
        held = []
        for step in self.rounds:
            held.append((values[step.gone].T / step.pivots).T)
            values = values[step.kept] + (step.outward.T if left else step.inward) @ held[-1]
        solution = self.core.solve(values, left)
        for step in reversed(self.rounds):
            arriving = (step.inward.T if left else step.outward) @ solution
            whole = np.empty((len(step.gone) + len(step.kept), *solution.shape[1:]))
            whole[step.kept], whole[step.gone] = solution, held.pop() + (arriving.T / step.pivots).T
            solution = whole
        return solution


def _cheap_independent_states(moves: sparse.csr_array, rng: np.random.Generator) -> np.ndarray:
    """A mask of the states that would add fewer arrows than any of their neighbours."""
    size = moves.shape[0]
    fill = np.diff(moves.indptr) * np.bincount(moves.indices, minlength=size)
    cost = (fill + 1) * (1 + rng.random(size) / 2)
    chosen = fill <= np.median(fill) * 1.5
    sources, targets = rows_of(moves), moves.indices
    chosen[np.where(cost[sources] > cost[targets], sources, targets)] = False
    return chosen
