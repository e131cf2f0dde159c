"""Solving with I - Q on a set of states that the chain is sure to leave, to a known accuracy.

Iteration is quick on chains that mix well, but a small residual is not a small error. The error is the
residual times (I - Q)⁻¹, whose rows sum to the mean times to leave the set. So those times are bounded
first, and an iterated answer is taken only if the bound that follows is good. Otherwise GTH is used.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import bicgstab

from chains.markov.chain import without_loops
from chains.markov.elimination import SMALL_CORE, DenseFactors, SparseFactors, TooDense
from chains.threads import spread

ROUNDING = float(np.finfo(float).eps)
SIX_DIGITS = 1e-6
SURELY_ELIMINATED = 2_000


@dataclass(frozen=True)
class Solution:
    values: np.ndarray
    error: float = 0.0
    """A bound on the error as a share of the solution. 0 after elimination, which has only rounding."""


class Transience:
    """The states `inside` of a sparse matrix or of an array of Fractions."""

    def __init__(self, matrix: sparse.csr_array | np.ndarray, inside: np.ndarray) -> None:
        rows = matrix[inside]
        outside = np.ones(matrix.shape[1], dtype=int)
        outside[inside] = 0
        self.leak = rows @ outside
        self.moves = without_loops(rows[:, inside]) if sparse.issparse(matrix) else rows[:, inside]

    def solve(self, values: np.ndarray, left: bool = False) -> Solution:
        """x with (I - Q) x = values, or with x (I - Q) = values if `left`. No value may be negative."""
        if len(self.leak) <= SURELY_ELIMINATED or values.ndim > 1:
            return self.eliminate(values, left)
        iterated = self.iterate(values, left)
        if iterated.error <= SIX_DIGITS:
            return iterated
        try:
            return self.eliminate(values, left)
        except TooDense:
            return self.iterate(values, left, patience=2_000)

    def eliminate(self, values: np.ndarray, left: bool = False) -> Solution:
        with np.errstate(over="ignore", invalid="ignore"):
            return Solution(self._factors.solve(values, left) if len(values) else values)

    def iterate(self, values: np.ndarray, left: bool = False, patience: int = 150) -> Solution:
        if not values.any():
            return Solution(values)
        # Dividing by the chance of moving takes sticky states out of the conditioning.
        moving = self.moves.sum(axis=1) + self.leak
        system = sparse.csr_array(sparse.diags_array(moving) - self.moves)
        scaled = sparse.diags_array(1 / moving) @ system
        problems = [
            (scaled, 1 / moving, 1e-5, patience),
            (scaled.T, values, 1e-14, patience) if left else (scaled, values / moving, 1e-14, patience),
        ]
        times, found = spread(lambda problem: _krylov(*problem), problems)
        with np.errstate(all="ignore"):
            # If (I - Q) t ≥ c > 0 in every row, the true times are at most t / c.
            least = np.min(system @ times - 4 * ROUNDING * moving * times)
            if left:
                found /= moving
                residual = np.abs(values - found @ system) + 2 * ROUNDING * moving * found
                error = residual @ times / least / found.sum()
            else:
                residual = np.abs(values - system @ found) + 2 * ROUNDING * moving * found
                error = residual.max() * times.max() / least / found.max()
        return Solution(found, float(error) if least > 0 and error >= 0 else np.inf)

    @cached_property
    def _factors(self) -> DenseFactors | SparseFactors:
        if not sparse.issparse(self.moves):
            return DenseFactors(self.moves, self.leak)
        if len(self.leak) <= SMALL_CORE:
            return DenseFactors(self.moves.toarray(), self.leak)
        return SparseFactors(self.moves, self.leak)


@np.errstate(all="ignore")
def _krylov(system: sparse.csr_array, values: np.ndarray, tolerance: float, patience: int) -> np.ndarray:
    """BiCGSTAB, then once more on the true residual, from which its own running residual drifts."""
    # A scattered first guess avoids the breakdown that a right-hand side with few entries causes.
    found = np.random.default_rng(0).random(len(values)) * values.mean()
    wanted = tolerance * np.linalg.norm(values)
    for furthest in (1e-14, 1e-4):
        residual = values - system @ found
        size = np.linalg.norm(residual)
        if not size > wanted:
            break
        found += (
            size * bicgstab(system, residual / size, rtol=max(wanted / size, furthest), maxiter=patience)[0]
        )
    return np.maximum(np.nan_to_num(found, posinf=0), 0)
