"""How fast a chain forgets its start: spectral gap, mixing time, and entropy rate."""

from dataclasses import dataclass
from itertools import islice
from math import inf

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import ArpackError, LinearOperator, eigs

from chains.markov.chain import MarkovChain, rows_of
from chains.markov.steps import evolve, product, total_variation
from chains.markov.structure import balanced_weights, within_classes

DENSE_STATES = 1_000
SMALLEST_GAP = 1e-13
MIXED = 0.25


@dataclass(frozen=True)
class Figure:
    value: float | None
    quality: str = "computed"
    """Or "estimate", "at least", "at most", or "unknown" when there is no value."""


def spectral_gap(chain: MarkovChain) -> Figure:
    """1 minus the largest modulus among the eigenvalues, leaving out one eigenvalue 1."""
    if not chain.structure.forgets_start:
        return Figure(0.0)
    structure = chain.structure
    # The classes make T block triangular, and each block alone is far better conditioned than the whole.
    inner = within_classes(chain.matrix, structure.class_of)
    alone = (structure.sizes == 1)[structure.class_of] & ~structure.recurrent
    second, quality = float(inner.diagonal()[alone].max(initial=0)), "computed"
    for number in np.flatnonzero(structure.sizes > 1):
        members, closed = structure.classes[number], structure.closed[number]
        block = inner[members][:, members]
        if balanced_weights(block) is not None:
            # A similar matrix that is symmetric, so that rounding cannot move its eigenvalues.
            block, symmetric = block.sqrt().multiply(block.T.sqrt()), True
        else:
            symmetric, quality = False, "estimate" if len(members) > 30 else quality
        if len(members) <= (2 if symmetric else 1) * DENSE_STATES:
            values = (linalg.eigvalsh if symmetric else linalg.eigvals)(block.toarray())
            second = max(second, np.sort(np.abs(values))[-2 if closed else -1])
            continue
        settled = chain.stationary.weights[members]
        largest = _largest_modulus(inner[members][:, members], settled)
        if largest is None:
            return Figure(None, "unknown")
        second, quality = max(second, largest), "estimate"
    return (
        Figure(SMALLEST_GAP, "at most") if 1 - second < SMALLEST_GAP else Figure(float(1 - second), quality)
    )


def _largest_modulus(block: sparse.csr_array, settled: np.ndarray) -> float | None:
    """By Arnoldi iteration, with the stationary distribution, if any, projected out."""
    operator = LinearOperator(block.shape, lambda vector: block @ vector - settled @ vector, dtype=float)
    start = np.random.default_rng(0).random(block.shape[0])
    try:
        values = eigs(operator, k=3, ncv=40, v0=start, tol=1e-5, maxiter=60, return_eigenvectors=False)
    except ArpackError:
        return None
    return float(np.abs(values).max())


def mixing_time(chain: MarkovChain, within: float = MIXED) -> Figure:
    """The fewest steps after which every start is `within` of stationary, in total variation."""
    if not chain.structure.forgets_start:
        return Figure(inf)
    target = chain.stationary.weights
    if len(chain) > DENSE_STATES:
        return _mixing_time_of_a_sample(chain, target, within)

    def mixed(matrix: np.ndarray) -> bool:
        return bool(total_variation(matrix, target).max() <= within + 1e-13)

    current, squares = np.eye(len(chain)), [chain.matrix.toarray()]
    if mixed(current):
        return Figure(0)
    while not mixed(squares[-1]):
        if len(squares) > 50:
            return Figure(2**50, "at least")
        squares.append(product(squares[-1], squares[-1]))
    # The distance never grows, so the last unmixed step can be found bit by bit.
    steps = 0
    for bit in reversed(range(len(squares) - 1)):
        if not mixed(further := product(current, squares[bit])):
            current, steps = further, steps + 2**bit
    return Figure(steps + 1) if steps < 1e9 else Figure(float(f"{steps:.4g}"), "estimate")


def _mixing_time_of_a_sample(chain: MarkovChain, target: np.ndarray, within: float) -> Figure:
    """The slowest of a few likely suspects, which bounds the slowest of all from below."""
    extremes = np.array([target.argmin(), target.argmax(), chain.matrix.diagonal().argmax()])
    suspects = {0, len(chain) - 1, *extremes.tolist()}
    starts = np.array([chain.distribution(state) for state in suspects])
    patience = int(np.clip(400_000_000 // chain.matrix.nnz, 20, 5_000))
    for step, distributions in enumerate(islice(evolve(chain, starts), patience)):
        if total_variation(distributions, target).max() <= within:
            return Figure(step, "at least")
    return Figure(patience, "at least")


def entropy_rates(chain: MarkovChain) -> np.ndarray:
    """Bits of surprise in each step, in the long run, for each closed class."""
    matrix, structure = chain.matrix, chain.structure
    surprise = np.bincount(rows_of(matrix), -matrix.data * np.log2(matrix.data))
    return np.bincount(structure.class_of, surprise * chain.stationary.weights)[structure.closed]
