"""One view of the known texts: which windows hold each transition, and what follows from that."""

import copy

import numpy as np
from scipy import sparse

from chains.attribution.layout import Layout
from chains.attribution.table import LEARNED, Chains, Table, Transitions, read_only, scales
from chains.attribution.tokens import Floats, Hashes, Ints
from chains.attribution.views import Viewed, first_of_each
from chains.kernels import kernel

RARITY_POWER = 0.5
_COMMON_SHARE = 1 / 16  # Past this share of the chunks, a dense product is quicker than a sparse one.
_BLOCK = 2048


class Counts:
    def __init__(self, corpus: Viewed, view: int, layout: Layout) -> None:
        self.layout = layout
        hashes, bounds = corpus.distinct(view, layout.windows)
        keys = np.sort(hashes[: bounds[layout.chunks]])
        self.transitions = Transitions.of(keys[first_of_each(keys)])
        numbers = self.transitions.number(hashes)
        del keys, hashes
        self.distinct = np.diff(bounds)
        # A short passage lies within a chunk, so every one of its transitions has a number.
        shape = (len(layout.windows), len(self.transitions.keys))
        self.held = sparse.csr_array(
            (np.ones(len(numbers), np.int8), numbers, bounds.astype(np.int32)), shape
        )
        self.holders = self._by_transition(0, layout.chunks)
        self.frequency = np.diff(self.holders.indptr)
        self.rarity = ((1 + np.log((1 + layout.chunks) / (1 + self.frequency))) ** RARITY_POWER).astype(
            np.float32
        )
        self.scales = scales(self.distinct)
        # Scaled so that a chunk's product with itself is about 1 in every view.
        self.rarity *= layout.chunks / (self.rarity @ self.frequency / self.distinct[: layout.chunks].mean())

    def _by_transition(self, start: int, stop: int) -> sparse.csc_array:
        """These windows, transposed. Slicing `held` would first copy them."""
        bounds = self.held.indptr[start : stop + 1]
        entries = slice(bounds[0], bounds[-1])
        arrays = (self.held.data[entries], self.held.indices[entries], bounds - bounds[0])
        return sparse.csr_array(arrays, (stop - start, self.held.shape[1])).tocsc()

    def narrowed(self, hashes: Hashes) -> "Counts":
        """Enough to make a table of these transitions alone."""
        numbers = np.unique(self.transitions.number(hashes).clip(min=0))
        part = copy.copy(self)
        part.transitions, part.holders = (
            Transitions.of(self.transitions.keys[numbers]),
            self.holders[:, numbers],
        )
        part.frequency, part.rarity = self.frequency[numbers], self.rarity[numbers]
        return part

    def lone_products(self) -> Floats:
        """The part of each chunk's product with itself that comes from transitions no other chunk has."""
        lone = np.flatnonzero(self.frequency == 1)
        sums = np.bincount(
            self.holders.indices[self.holders.indptr[lone]], self.rarity[lone], self.layout.chunks
        )
        return (sums / self.distinct[: self.layout.chunks].clip(min=1)).astype(np.float32)

    def products(self) -> Floats:
        """The inner product of every window with every chunk."""
        chunks = self.layout.chunks
        is_common = self.frequency > _COMMON_SHARE * chunks
        products = np.zeros((len(self.distinct), chunks), np.float32)
        rare = np.where(is_common, np.float32(0), self.rarity)
        _add_rare(
            self.held.indptr, self.held.indices, rare, self.holders.indptr, self.holders.indices, products
        )
        passages = self._by_transition(chunks, len(self.distinct))
        for columns in _blocks(np.flatnonzero(is_common)):
            roots = np.sqrt(self.rarity[columns])
            block = self.holders[:, columns].toarray() * roots
            products[:chunks] += block @ block.T
            products[chunks:] += (passages[:, columns].toarray() * roots) @ block.T
        products *= self.scales[LEARNED, :, None]
        products *= self.scales[LEARNED, :chunks]
        return products

    def table(self, dual: Floats, chain: Chains | None) -> Table:
        """The weights, given the ridge's coefficient for each chunk and candidate."""
        chunks, candidates = dual.shape
        dual = dual * self.scales[LEARNED, :chunks, None]
        has_row = self.frequency > max(4, candidates // 4)
        own_rows = [self.holders[:, columns].T @ dual for columns in _blocks(np.flatnonzero(has_row))]
        bounds = np.append(0, np.cumsum(np.where(has_row, 1, self.frequency))).astype(np.int32)
        kept = np.repeat(~has_row, self.frequency)
        kept[self.holders.indptr[:-1]] = True
        row_numbers = self.holders.indices[kept]
        row_numbers[bounds[:-1][has_row]] = chunks + np.arange(has_row.sum())
        rarity, rows = read_only(self.rarity), read_only(np.vstack([dual, *own_rows]))
        return Table(self.transitions, rarity, read_only(bounds), read_only(row_numbers), rows, chain)


def _blocks(columns: np.ndarray) -> list[np.ndarray]:
    return [columns[start : start + _BLOCK] for start in range(0, len(columns), _BLOCK)]


@kernel
def _add_rare(
    bounds: Ints, numbers: Ints, weights: Floats, holder_bounds: Ints, holders: Ints, products: Floats
) -> None:
    for window in range(len(bounds) - 1):
        for number in numbers[bounds[window] : bounds[window + 1]]:
            weight = weights[number]
            if weight:
                for entry in range(np.uint32(holder_bounds[number]), np.uint32(holder_bounds[number + 1])):
                    products[window, np.uint32(holders[entry])] += weight
