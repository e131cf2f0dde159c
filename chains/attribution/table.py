"""One view's weights for each transition and candidate, stored sparsely, and the sums over a text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chains.attribution.tokens import Floats, Hashes, Ints
from chains.kernels import kernel, prefetch

LEARNED, CHAIN = range(2)
"""The two kinds of weight that a transition has."""


@dataclass(frozen=True)
class Transitions:
    """The transitions of the known texts. Each is numbered by the place of its hash in `keys`."""

    keys: Hashes
    directory: Ints
    """Where the keys with each value of the leading bits begin."""

    @classmethod
    def of(cls, keys: Hashes) -> "Transitions":
        bits = max(1, len(keys).bit_length() - 1)
        directory = np.append(0, np.cumsum(np.bincount(keys >> (32 - bits), minlength=1 << bits)))
        return cls(read_only(keys), read_only(directory.astype(np.int32)))

    def number(self, hashes: Hashes) -> Ints:
        """-1 for a transition that no known text has."""
        return _look_up(hashes, self.keys, self.directory, 33 - len(self.directory).bit_length())


@dataclass(frozen=True)
class Chains:
    """For each transition, the authors who use it and its weight in their chains. For the rest it is zero.

    A transition that many use lists every author, so that its loops run over whole rows.
    """

    bounds: Ints
    users: Ints
    weights: Floats

    def add(self, numbers: Ints, slots: Ints, scales: Floats, sums: Floats) -> None:
        _add_chain(numbers, slots, scales, self.bounds, self.users, self.weights, sums)


@dataclass(frozen=True)
class Table:
    """A transition's learned weights are `rarity` times a sum of `rows`.

    A common transition has one row of its own. A rare one lists the chunks it occurs in, whose rows are the
    ridge's dual coefficients, and so takes no more room than it did in the texts.
    """

    transitions: Transitions
    rarity: Floats
    row_bounds: Ints
    row_numbers: Ints
    rows: Floats
    chains: Chains | None

    def add(self, numbers: Ints, slots: Ints, scales: Floats, sums: Floats) -> None:
        """Add the weights of transition `numbers[i]`, times `scales[kind, i]`, to `sums[kind, slots[i]]`."""
        learned = (self.rarity, self.row_bounds, self.row_numbers, self.rows)
        _add_learned(numbers, slots, scales[LEARNED], *learned, sums[LEARNED])
        if self.chains:
            self.chains.add(numbers, slots, scales[CHAIN], sums[CHAIN])


def scales(distinct: NDArray[np.integer]) -> Floats:
    """For each kind of weight, what one transition counts for in a window with so many distinct ones."""
    distinct = np.maximum(distinct, 1)
    return np.array([distinct**-0.5, 1 / distinct], np.float32)


def read_only(array: NDArray) -> NDArray:
    """Arrays from a file are read-only; making fresh ones so too spares compiling each kernel twice."""
    array.flags.writeable = False
    return array


@kernel
def _look_up(hashes: Hashes, keys: Hashes, directory: Ints, shift: int) -> Ints:
    numbers = np.empty(len(hashes), np.int32)
    for i in range(len(hashes)):
        numbers[i] = directory[hashes[i] >> shift]
    last = len(keys) - 1
    for i in range(len(hashes)):
        prefetch(keys, numbers[min(i + 16, len(hashes) - 1)])
        place = min(numbers[i], last)
        for _ in range(3):  # Nearly always enough, and without a branch.
            place = min(place + (keys[np.uint32(place)] < hashes[i]), last)
        while place < last and keys[np.uint32(place)] < hashes[i]:
            place += 1
        numbers[i] = place if keys[np.uint32(place)] == hashes[i] else -1
    return numbers


@kernel
def _add_learned(
    numbers: Ints,
    slots: Ints,
    scales: Floats,
    rarity: Floats,
    bounds: Ints,
    row_numbers: Ints,
    rows: Floats,
    sums: Floats,
) -> None:
    last = len(numbers) - 1
    for i in range(len(numbers)):
        # Three dependent reads, each asked for a few transitions before the next needs it.
        prefetch(bounds, numbers[min(i + 24, last)])
        prefetch(rarity, numbers[min(i + 24, last)])
        prefetch(row_numbers, bounds[max(numbers[min(i + 16, last)], 0)])
        coming = bounds[max(numbers[min(i + 8, last)], 0)]
        if coming < len(row_numbers):
            for part in range(0, rows.shape[1], 16):
                prefetch(rows, row_numbers[coming] * rows.shape[1] + part)
        number, slot = numbers[i], np.uint32(slots[i])
        if number >= 0:
            scale = scales[i] * rarity[number]
            for entry in range(bounds[number], bounds[number + 1]):
                row = np.uint32(row_numbers[entry])
                for candidate in range(rows.shape[1]):
                    sums[slot, candidate] += scale * rows[row, candidate]


@kernel
def fetch_ahead(numbers: Ints, i: int, bounds: Ints, users: Ints, values: Floats) -> None:
    """Ask early for the entries of the transitions that follow the one at `i`."""
    prefetch(bounds, numbers[min(i + 16, len(numbers) - 1)])
    coming = bounds[max(numbers[min(i + 8, len(numbers) - 1)], 0)]
    prefetch(users, coming)
    prefetch(values, coming)
    prefetch(values, coming + 16)
    prefetch(values, coming + 32)


@kernel
def _add_chain(
    numbers: Ints, slots: Ints, scales: Floats, bounds: Ints, users: Ints, weights: Floats, sums: Floats
) -> None:
    for i in range(len(numbers)):
        fetch_ahead(numbers, i, bounds, users, weights)
        number, slot, scale = numbers[i], np.uint32(slots[i]), scales[i]
        if number < 0:
            continue
        first, stop = np.uint32(bounds[number]), np.uint32(bounds[number + 1])
        if stop - first == sums.shape[1]:
            for candidate in range(sums.shape[1]):
                sums[slot, candidate] += scale * weights[first + np.uint32(candidate)]
        else:
            for entry in range(first, stop):
                sums[slot, np.uint32(users[entry])] += scale * weights[entry]
