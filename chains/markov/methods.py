"""Four textbook ways to the stationary distribution, side by side, faults and all."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from chains.markov.chain import MarkovChain
from chains.markov.stationary import GTH, gth, residual

DENSE_STATES = 1_000
POWER_STEPS = 1_000
SETTLED = 1e-14


@dataclass(frozen=True)
class Attempt:
    name: str
    weights: np.ndarray | None
    remark: str = ""
    residual: float | None = None
    error: float | None = None
    """The summed distance from the chain's own stationary distribution."""
    history: list[float] = field(default_factory=list)
    """The residual at each step of an iteration."""


def compare_methods(chain: MarkovChain, members: np.ndarray) -> list[Attempt]:
    """Try each method on the closed class of these `members`."""
    matrix, truth = chain.matrix[members][:, members], chain.stationary.weights[members]

    def judged(name: str, weights: np.ndarray, remark: str, history: list[float]) -> Attempt:
        error = float(np.abs(weights - truth).sum())
        if error > 1e-6 and residual(matrix, weights) < 1e-9:
            remark += " The residual is small, yet the answer is wrong."
        return Attempt(name, weights, remark.strip(), residual(matrix, weights), error, history)

    weights, history = power_iteration(matrix)
    outcome = "Settled after" if history[-1] <= SETTLED else "Had not settled after"
    attempts = [judged("Power iteration", weights, f"{outcome} {len(history):,} steps.", history)]
    direct: dict[str, tuple[Callable[[sparse.csr_array], np.ndarray], str]] = {
        "Eigenvector": (_eigenvector, "The left eigenvector for the eigenvalue 1."),
        "Linear solve": (_linear_solve, "π (I − T) = 0, with one equation replaced by Σ π = 1."),
        GTH: (gth, "Elimination without subtraction, so no digits cancel."),
    }
    for name, (method, remark) in direct.items():
        if len(members) > DENSE_STATES:
            attempts.append(Attempt(name, None, f"Shown for up to {DENSE_STATES:,} states."))
            continue
        try:
            with np.errstate(divide="raise", invalid="raise"):
                attempts.append(judged(name, method(matrix), remark, []))
        except (np.linalg.LinAlgError, FloatingPointError):
            attempts.append(Attempt(name, None, "Failed: rounding made the system singular."))
    return attempts


def power_iteration(matrix: sparse.csr_array) -> tuple[np.ndarray, list[float]]:
    """Step from the first state until nothing changes. Returns where it ended, and each step's change."""
    weights, backward = np.zeros(matrix.shape[0]), matrix.T
    weights[0] = 1
    history: list[float] = []
    while len(history) < POWER_STEPS and (not history or history[-1] > SETTLED):
        weights, before = backward @ weights, weights
        history.append(float(np.abs(weights - before).sum()))
    return weights, history


def _eigenvector(matrix: sparse.csr_array) -> np.ndarray:
    values, vectors = np.linalg.eig(matrix.toarray().T)
    vector = vectors[:, np.abs(values - 1).argmin()].real
    return vector / vector.sum()


def _linear_solve(matrix: sparse.csr_array) -> np.ndarray:
    identity = np.eye(matrix.shape[0])
    system = identity - matrix.toarray()
    system[:, -1] = 1
    return np.linalg.solve(system.T, identity[-1])
