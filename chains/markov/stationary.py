"""The stationary distribution of each closed class.

Between two visits to an anchor state, the chain visits every other state in proportion to π. That turns
the singular system π T = π into one that `Transience` solves, and the period does not come into it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from chains import limits
from chains.errors import InputError
from chains.markov.chain import MarkovChain, normalised, rows_of, without_loops
from chains.markov.elimination import SMALL_CORE, TooDense, Underflow
from chains.markov.structure import balanced_weights, find_structure
from chains.markov.transience import SIX_DIGITS, SURELY_ELIMINATED, Transience

GTH = "GTH elimination"
GOOD_ENOUGH = 1e-9


@dataclass(frozen=True)
class Stationary:
    """Closed classes do not overlap, so one vector of `weights` holds all their distributions."""

    weights: np.ndarray
    classes: list[np.ndarray]
    reversible: list[bool]
    exact: np.ndarray | None
    method: str
    residual: float
    error: float
    """A bound on the summed error of any one distribution: 0 for rounding alone, infinite if unproved."""

    @property
    def vectors(self) -> np.ndarray:
        """A row for each closed class, over all the states."""
        if len(self.classes) > 1 and len(self.classes) * len(self.weights) > limits.SPARSE_EDGES:
            raise InputError(
                f"{len(self.classes):,} closed classes are too many to give a full vector for each; "
                "study a part of the chain."
            )
        vectors = np.zeros((len(self.classes), len(self.weights)))
        for vector, members in zip(vectors, self.classes, strict=True):
            vector[members] = self.weights[members]
        return vectors


def find_stationary(chain: MarkovChain) -> Stationary:
    classes = chain.structure.closed_classes
    weights = chain.structure.absorbing.astype(float)
    exact = None if chain.exact is None else weights.astype(int).astype(object)
    reversible, worst = [True] * len(classes), (0.0, GTH)
    for number, members in enumerate(classes):
        if len(members) == 1:
            continue
        block = chain.matrix if len(members) == len(chain) else chain.matrix[members][:, members]
        balanced = balanced_weights(block)
        reversible[number] = balanced is not None
        if exact is not None and chain.exact is not None:
            weights[members] = exact[members] = gth(chain.exact[np.ix_(members, members)])
        elif balanced is not None:
            weights[members], worst = balanced, max(worst, (0.0, "detailed balance"))
        else:
            weights[members], error, method = _solve(block)
            worst = max(worst, (error, method))
    return Stationary(
        weights, classes, reversible, exact, worst[1], residual(chain.matrix, weights), worst[0]
    )


def residual(matrix: sparse.csr_array, weights: np.ndarray) -> float:
    """How far one step moves the distribution: the sum of |π T - π|."""
    return float(np.abs(weights @ matrix - weights).sum())


def gth(matrix: sparse.csr_array | np.ndarray) -> np.ndarray:
    """The stationary distribution of an irreducible sparse matrix or array of Fractions, by elimination."""
    anchor = _likely_state(matrix) if sparse.issparse(matrix) else 0
    tried = set()
    # An anchor that is rarer than another state by more than floating point can hold gives way to it.
    while anchor not in tried:
        tried.add(anchor)
        others, entry = _around(matrix, anchor)
        try:
            visits = Transience(matrix, others).eliminate(entry, left=True).values
        except Underflow as underflow:
            anchor = int(others[underflow.state])
            continue
        if visits.dtype == object or np.all(visits < 1e290):
            return _with_anchor(visits, anchor)
        anchor = int(others[np.nan_to_num(visits).argmax()])
    raise InputError(
        "Parts of this chain reach one another with a probability below 1e-290, which is too small to "
        "compute with; study each part by itself."
    )


def _solve(matrix: sparse.csr_array) -> tuple[np.ndarray, float, str]:
    size = matrix.shape[0]
    if size <= SMALL_CORE:
        return gth(matrix), 0.0, GTH
    weights, error = _iterate(matrix, patience=150)
    # Where elimination is sure to be affordable, even the rarest state must have its leading digits right.
    if error <= (GOOD_ENOUGH if size > SURELY_ELIMINATED else min(GOOD_ENOUGH, weights.min() / 100)):
        return weights, error, "BiCGSTAB iteration"
    try:
        return gth(matrix), 0.0, GTH
    except TooDense:
        weights, error = _iterate(matrix, patience=2_000)
    if error > SIX_DIGITS and (aggregated := _aggregate(matrix)) is not None:
        return aggregated, np.inf, "aggregation and disaggregation"
    return weights, error, "BiCGSTAB iteration"


def _iterate(matrix: sparse.csr_array, patience: int) -> tuple[np.ndarray, float]:
    anchor = _likely_state(matrix)
    others, entry = _around(matrix, anchor)
    visits = Transience(matrix, others).iterate(entry, left=True, patience=patience)
    return _with_anchor(visits.values, anchor), 2 * visits.error


def _aggregate(matrix: sparse.csr_array) -> np.ndarray | None:
    """For a nearly decomposable chain: steps settle each block, and GTH finds the shares of the blocks."""
    size = matrix.shape[0]
    moves = without_loops(matrix)
    jumps, moving = normalised(moves), moves.sum(axis=1)
    block_of = _blocks(jumps)
    if block_of is None:
        return None
    membership = sparse.csr_array((np.ones(size), (np.arange(size), block_of)))
    into_blocks, flow = jumps @ membership, np.ones(size) / size
    for _ in range(200):
        before = flow
        for _ in range(10):
            flow = (flow + 3 * (flow @ jumps)) / 4
        within = flow / np.bincount(block_of, flow)[block_of]
        coupling = sparse.csr_array(membership.T @ sparse.diags_array(within) @ into_blocks)
        flow = within * gth(coupling)[block_of]
        if np.all(np.abs(flow - before) <= 1e-13 * flow):
            break
    return flow / moving / np.sum(flow / moving)


def _blocks(jumps: sparse.csr_array) -> np.ndarray | None:
    """Group the states by the closed class they are nearest to once the weak arrows are cut."""
    strongest = np.maximum.reduceat(jumps.data, jumps.indptr[:-1])[rows_of(jumps)]
    for weakness in (1e-2, 1e-4, 1e-6):
        strong = jumps.copy()
        strong.data[strong.data < weakness * strongest] = 0
        strong.eliminate_zeros()
        parts = find_structure(strong)
        if 1 < parts.closed.sum() <= 2_000:
            nearest = sparse.csgraph.dijkstra(
                strong.T, indices=np.flatnonzero(parts.recurrent), min_only=True, return_predecessors=True
            )[2]
            return np.unique(parts.class_of[nearest], return_inverse=True)[1]
    return None


def _likely_state(matrix: sparse.csr_array) -> int:
    weights = np.ones(matrix.shape[0])
    for _ in range(4):
        weights += weights @ matrix
    return int(weights.argmax())


def _around(matrix: sparse.csr_array | np.ndarray, anchor: int) -> tuple[np.ndarray, np.ndarray]:
    """The other states, and the anchor's arrows to them."""
    others = np.delete(np.arange(matrix.shape[0]), anchor)
    return others, row_of(matrix, anchor)[others]


def row_of(matrix: sparse.csr_array | np.ndarray, state: int) -> np.ndarray:
    return matrix[state] if isinstance(matrix, np.ndarray) else matrix[[state]].toarray()[0]


def _with_anchor(visits: np.ndarray, anchor: int) -> np.ndarray:
    weights = np.insert(visits, anchor, 1)
    return weights / weights.sum()
