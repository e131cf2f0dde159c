"""A finite Markov chain: a checked sparse matrix, and names for its states."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from chains.errors import InputError
from chains.markov.sizes import check_dense_size, check_edge_count

if TYPE_CHECKING:
    from chains.markov.stationary import Stationary
    from chains.markov.structure import Structure

EXACT_STATES = 25
EXACT_DENOMINATOR = 10_000
ROW_TOLERANCE = 1e-6  # Room for single precision.

State = str | int
"""A state's name, or its row counted from 0."""
Start = State | Mapping[str, float] | Sequence[float] | np.ndarray | None
"""One state, weights for several, or None for all alike."""


class MatrixError(InputError):
    """A bad matrix. `remedies` holds "normalise" or "transpose" where that would mend it."""

    def __init__(self, message: str, remedies: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.remedies = tuple(remedies)


class MarkovChain:
    """Rows are "from" and columns are "to". Takes nested lists, a numpy array or any scipy.sparse matrix."""

    def __init__(self, matrix: Any, states: Iterable[object] | None = None, notes: Iterable[str] = ()):
        weights, self.states = checked(matrix, states)
        totals = weights.sum(axis=1)
        wrong = np.flatnonzero(np.abs(totals - 1) > ROW_TOLERANCE)
        if wrong.size:
            raise row_sum_error(weights, self.states, wrong[0], ROW_TOLERANCE)
        self.matrix = normalised(weights)
        self.notes = list(notes)

    @classmethod
    def from_weights(
        cls, weights: Any, states: Iterable[object] | None = None, notes: Iterable[str] = ()
    ) -> "MarkovChain":
        """Divide each row of counts or weights by its sum. A state that nothing leaves becomes absorbing."""
        weights, names = checked(weights, states)
        stuck = np.diff(weights.indptr) == 0
        if stuck.any():
            weights = weights + sparse.diags_array(stuck.astype(float))
            stuck_names = listed([names[state] for state in np.flatnonzero(stuck)])
            notes = [*notes, f"Nothing leads out of {stuck_names}, so the chain stays there."]
        return cls(normalised(weights), names, notes)

    def __len__(self) -> int:
        return len(self.states)

    def index(self, state: State) -> int:
        if isinstance(state, str):
            if state in self._rows:
                return self._rows[state]
        elif 0 <= state < len(self):
            return int(state)
        raise InputError(f"There is no state “{state}”; the states are {listed(self.states)}.")

    def names(self, rows: Iterable[int]) -> list[str]:
        return [self.states[row] for row in rows]

    def distribution(self, start: Start) -> np.ndarray:
        weights = np.zeros(len(self))
        if start is None:
            weights += 1
        elif isinstance(start, str | int | np.integer):
            weights[self.index(start)] = 1
        elif isinstance(start, Mapping):
            weights[[self.index(state) for state in start]] = list(start.values())
        else:
            weights = np.asarray(start, dtype=float)
        return shares(weights, len(self))

    @cached_property
    def exact(self) -> np.ndarray | None:
        """The matrix as Fractions, if it is small and made of simple ones."""
        return as_fractions(self.matrix.toarray()) if len(self) <= EXACT_STATES else None

    @cached_property
    def structure(self) -> "Structure":
        from chains.markov.structure import find_structure

        return find_structure(self.matrix)

    @cached_property
    def stationary(self) -> "Stationary":
        from chains.markov.stationary import find_stationary

        return find_stationary(self)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.states)}


def checked(matrix: Any, states: Iterable[object] | None) -> tuple[sparse.csr_array, list[str]]:
    """A square matrix of finite weights with no stored zeros, and a distinct name for each row."""
    try:
        matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix, dtype=float)
    except (TypeError, ValueError):
        raise MatrixError("The matrix must hold numbers, in rows of equal length.") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.shape[0]:
        raise MatrixError(f"The matrix has shape {matrix.shape}; give a row and a column for each state.")
    size = matrix.shape[0]
    if sparse.issparse(matrix):
        check_edge_count(matrix.nnz)
    else:
        check_dense_size(size)
    names = [str(name) for name in (range(1, size + 1) if states is None else states)]
    if len(names) != size:
        raise MatrixError(f"There are {len(names)} names for {size} states; give one for each.")
    if len(set(names)) < size:
        raise MatrixError(f"Two states are named “{Counter(names).most_common(1)[0][0]}”; rename one.")
    weights = sparse.csr_array(matrix, dtype=float, copy=True)
    weights.sum_duplicates()
    weights.eliminate_zeros()
    bad = np.flatnonzero(~np.isfinite(weights.data) | (weights.data < 0))
    if bad.size:
        row, column = names[rows_of(weights)[bad[0]]], names[weights.indices[bad[0]]]
        raise MatrixError(
            f"The cell from “{row}” to “{column}” is {weights.data[bad[0]]:g}; give a number of 0 or more."
        )
    return weights, names


def row_sum_error(weights: Any, states: list[str], row: int, tolerance: float) -> MatrixError:
    total = weights.sum(axis=1)[row]
    fault = f"Row “{states[row]}” sums to {total:.10g}, not 1"
    if np.all(np.abs(weights.sum(axis=0) - 1) <= tolerance):
        return MatrixError(
            f"{fault}, but every column sums to 1; transpose the matrix, so that rows are “from”.",
            ["transpose", "normalise"],
        )
    return MatrixError(f"{fault}; correct it, or normalise to divide each row by its sum.", ["normalise"])


def rows_of(matrix: sparse.csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=matrix.indices.dtype), np.diff(matrix.indptr))


def normalised(weights: sparse.csr_array) -> sparse.csr_array:
    data = weights.data / np.repeat(weights.sum(axis=1), np.diff(weights.indptr))
    return sparse.csr_array((data, weights.indices, weights.indptr), shape=weights.shape)


def without_loops(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(matrix - sparse.diags_array(matrix.diagonal()))


def shares(weights: np.ndarray, size: int) -> np.ndarray:
    if weights.shape != (size,) or not weights.any() or not np.isfinite(weights).all() or weights.min() < 0:
        raise InputError(f"Give a weight of 0 or more for each of the {size:,} states, not all of them 0.")
    weights = weights / weights.max()  # Or their sum could overflow.
    return weights / weights.sum()


def as_fractions(distributions: np.ndarray) -> np.ndarray | None:
    """The simple fractions that these floats round, provided that each distribution then sums to 1."""
    fractions = np.full(distributions.shape, Fraction(0))
    for place in zip(*np.nonzero(distributions), strict=True):
        value = float(distributions[place])
        fractions[place] = Fraction(value).limit_denominator(EXACT_DENOMINATOR)
        if abs(float(fractions[place]) - value) > 1e-15 * value:
            return None
    return fractions if np.all(fractions.sum(axis=-1) == 1) else None


def listed(names: Sequence[str], most: int = 6) -> str:
    """Names as a sentence would give them."""
    quoted = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        quoted.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
