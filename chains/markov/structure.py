"""What follows from the arrows alone, communicating classes and periods; and detailed balance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from chains.markov.chain import rows_of

BALANCE_TOLERANCE = 1e-13


@dataclass(frozen=True)
class Structure:
    """Communicating classes, numbered in the order of their first states."""

    class_of: np.ndarray
    closed: np.ndarray
    periods: np.ndarray
    """Of each class: the greatest common divisor of its return times, or 0 if there is no return."""

    @cached_property
    def classes(self) -> list[np.ndarray]:
        return np.split(np.argsort(self.class_of, kind="stable"), np.cumsum(self.sizes)[:-1])

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.class_of)

    @property
    def closed_classes(self) -> list[np.ndarray]:
        return [self.classes[number] for number in np.flatnonzero(self.closed)]

    @property
    def recurrent(self) -> np.ndarray:
        """A mask over the states, as is `absorbing`."""
        return self.closed[self.class_of]

    @property
    def absorbing(self) -> np.ndarray:
        return (self.closed & (self.sizes == 1))[self.class_of]

    @property
    def irreducible(self) -> bool:
        return len(self.closed) == 1

    @property
    def has_limit(self) -> bool:
        """Whether T^n converges, which it does when every closed class has period 1."""
        return bool(np.all(self.periods[self.closed] == 1))

    @property
    def forgets_start(self) -> bool:
        return self.has_limit and int(self.closed.sum()) == 1

    @property
    def ergodic(self) -> bool:
        return self.irreducible and self.has_limit


def find_structure(matrix: sparse.csr_array) -> Structure:
    count, found = csgraph.connected_components(matrix, connection="strong")
    firsts = np.unique(found, return_index=True)[1]
    class_of = np.argsort(np.argsort(firsts))[found]
    inner = within_classes(matrix, class_of)
    closed = np.ones(count, dtype=bool)
    closed[class_of[np.diff(inner.indptr) < np.diff(matrix.indptr)]] = False

    periods = np.zeros(count, dtype=np.int64)
    periods[class_of[matrix.diagonal() > 0]] = 1
    roots = firsts[periods[class_of[firsts]] == 0]
    if roots.size:
        # With depths from any root, the period is the gcd of depth(i) + 1 - depth(j) over the arrows i → j.
        depth = np.nan_to_num(distances(inner, roots), posinf=0).astype(np.int64)
        sources = rows_of(inner)
        np.gcd.at(periods, class_of[sources], depth[sources] + 1 - depth[inner.indices])
    return Structure(class_of, closed, periods)


def within_classes(matrix: sparse.csr_array, class_of: np.ndarray) -> sparse.csr_array:
    """The matrix without the arrows that lead from one class to another."""
    if not class_of.any():
        return matrix
    inner = matrix.copy()
    inner.data[class_of[rows_of(matrix)] != class_of[matrix.indices]] = 0
    inner.eliminate_zeros()
    return inner


def distances(matrix: sparse.csr_array, sources: np.ndarray) -> np.ndarray:
    """The fewest steps to each state from any of `sources`; infinite where there is no way."""
    return csgraph.dijkstra(matrix, indices=sources, unweighted=True, min_only=True)


def balanced_weights(matrix: sparse.csr_array) -> np.ndarray | None:
    """The distribution with π(i) T(i,j) = π(j) T(j,i) throughout an irreducible chain, if there is one.

    Those ratios fix π along a spanning tree, and the other arrows test it (Kolmogorov's criterion).
    Logarithms keep it right where π spans more than floating point can hold.
    """
    if not np.array_equal(np.diff(matrix.indptr), np.bincount(matrix.indices, minlength=matrix.shape[0])):
        return None
    matrix, reverse = matrix.sorted_indices(), matrix.T.tocsr()
    if not np.array_equal(matrix.indices, reverse.indices):
        return None
    gains, sources = np.log(matrix.data) - np.log(reverse.data), rows_of(matrix)
    logs = _tree_sums(matrix, sources, gains, root=0)
    # Rounding grows away from the root, so start again from where the probability is.
    logs = _tree_sums(matrix, sources, gains, root=int(logs.argmax()))
    mismatch = np.abs(logs[sources] + gains - logs[matrix.indices])
    if np.any(mismatch > BALANCE_TOLERANCE * (1 + np.abs(logs[sources]) + np.abs(gains))):
        return None
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


def _tree_sums(matrix: sparse.csr_array, sources: np.ndarray, gains: np.ndarray, root: int) -> np.ndarray:
    """Sum the arrows' gains from the root to each state, by pointer doubling."""
    parents = csgraph.breadth_first_order(matrix, root)[1]
    in_tree = parents[matrix.indices] == sources
    sums = np.zeros(matrix.shape[0])
    sums[matrix.indices[in_tree]] = gains[in_tree]
    parents[root] = root
    while np.any(parents != root):
        sums += sums[parents]
        parents = parents[parents]
    return sums
