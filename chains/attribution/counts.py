"""One view of the known texts: which windows hold each transition, and what follows from that."""

import copy

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chains.attribution.layout import Layout
from chains.attribution.table import LEARNED, Chains, Table, Transitions, read_only, scales
from chains.attribution.tokens import Floats, Hashes, Ints
from chains.attribution.views import Viewed, first_of_each
from chains.kernels import count_bits, kernel

Bits = NDArray[np.uint32]

RARITY_POWER = 0.5
_RARITY_STEPS = 32
_FEWEST_DIFFERENCES = 3
_COMMON_SHARE = 1 / 50  # Past this share of the chunks, bits are quicker than lists.
_BLOCK = 2048


class Counts:
    def __init__(self, corpus: Viewed, view: int, layout: Layout) -> None:
        self.layout = layout
        hashes, bounds = corpus.distinct(view, layout.windows)
        keys = np.append(hashes[: bounds[layout.chunks]], np.uint32(0))  # A table needs at least one.
        keys.sort()
        self.transitions = Transitions.of(keys[first_of_each(keys)])
        numbers = self.transitions.number(hashes)
        del keys, hashes
        self.distinct = np.diff(bounds)
        # A short passage lies within a chunk, so every one of its transitions has a number.
        shape = (len(layout.windows), len(self.transitions.keys))
        self.held = sparse.csr_array(
            (np.ones(len(numbers), np.int8), numbers, bounds.astype(np.int32)), shape
        )
        self.holders = self._by_transition()
        self.frequency = np.diff(self.holders.indptr)
        rarity = (1 + np.log((1 + layout.chunks) / np.arange(1, layout.chunks + 2))) ** RARITY_POWER
        self.rarity = (np.rint(_RARITY_STEPS * rarity) / _RARITY_STEPS).astype(np.float32)[self.frequency]
        self.scales = scales(self.distinct)
        # Where chunks hardly differ, as when the only mark is a full stop, any oddity would look decisive.
        differences = self.frequency @ (1 - self.frequency / layout.chunks) / layout.chunks
        self.telling = bool(differences >= _FEWEST_DIFFERENCES)
        # Scaled so that a chunk's product with itself is about 1 in every view.
        self.rarity *= self.telling * self.frequency.sum() / max(1, self.rarity @ self.frequency)

    def _by_transition(self) -> sparse.csc_array:
        """The chunks, transposed. Slicing `held` would first copy them."""
        chunks = self.layout.chunks
        bounds = self.held.indptr[: chunks + 1]
        arrays = (self.held.data[: bounds[-1]], self.held.indices[: bounds[-1]], bounds)
        return sparse.csr_array(arrays, (chunks, self.held.shape[1])).tocsc()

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
        held = (self.held.indptr, self.held.indices)
        rare = np.where(is_common, np.float32(0), self.rarity)
        _add_rare(*held, rare, self.holders.indptr, self.holders.indices, products)
        # Common transitions are bits, and those in one word are equally rare.
        rarities, kinds, sizes = np.unique(self.rarity[is_common], return_inverse=True, return_counts=True)
        words = -(-sizes // 32)
        offsets = 32 * (np.cumsum(words) - words) - (np.cumsum(sizes) - sizes)
        order = np.argsort(kinds, kind="stable")
        places = np.full(len(is_common), -1, np.int32)
        places[np.flatnonzero(is_common)[order]] = np.arange(len(order)) + offsets[kinds[order]]
        bits = np.zeros((len(products), words.sum()), np.uint32)
        _set_bits(*held, places, bits)
        _add_common(bits, np.ascontiguousarray(bits[:chunks].T), np.repeat(rarities, words), products)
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
        kept[self.holders.indptr[:-1][has_row]] = True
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


@kernel
def _set_bits(bounds: Ints, numbers: Ints, places: Ints, bits: Bits) -> None:
    for window in range(len(bounds) - 1):
        for number in numbers[bounds[window] : bounds[window + 1]]:
            if places[number] >= 0:
                bits[window, places[number] >> 5] |= 1 << (places[number] & 31)


@kernel
def _add_common(windows: Bits, chunks: Bits, weights: Floats, products: Floats) -> None:
    """`windows` is by window and word, `chunks` by word and chunk. A block of words stays in the cache."""
    for block in range(0, len(weights), 32):
        for window in range(len(windows)):
            sums = products[window]
            for word in range(block, min(block + 32, len(weights))):
                own, others, weight = windows[window, word], chunks[word], weights[word]
                if own:
                    for chunk in range(len(sums)):
                        sums[chunk] += weight * np.float32(
                            np.int32(count_bits(np.uint32(own & others[chunk])))
                        )
