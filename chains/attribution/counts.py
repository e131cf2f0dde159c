"""One view of the known texts: which windows hold each transition, and what follows from that."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chains.attribution.layout import Indices, Layout
from chains.attribution.table import CHAIN, LEARNED, Table, Transitions, read_only, scales
from chains.attribution.tokens import Floats, Ints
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
        self.holders = self.held[: layout.chunks].tocsc()
        self.frequency = np.diff(self.holders.indptr)
        self.rarity = ((1 + np.log((1 + layout.chunks) / (1 + self.frequency))) ** RARITY_POWER).astype(
            np.float32
        )
        self.scales = scales(self.distinct)
        # Scaled so that a chunk's product with itself is about 1 in every view.
        self.rarity *= layout.chunks / (self.rarity @ self.frequency / self.distinct[: layout.chunks].mean())
        authors = layout.authors[: layout.chunks]
        self.totals = np.bincount(authors, self.distinct[: layout.chunks])
        self.user_bounds, self.users, self.uses = _by_author(
            self.holders.indptr, self.holders.indices, authors
        )

    def products(self) -> Floats:
        """The inner product of every window with every chunk."""
        chunks = self.layout.chunks
        is_common = self.frequency > _COMMON_SHARE * chunks
        products = np.zeros((len(self.distinct), chunks), np.float32)
        rare = np.where(is_common, np.float32(0), self.rarity)
        _add_rare(
            self.held.indptr, self.held.indices, rare, self.holders.indptr, self.holders.indices, products
        )
        common, roots = self.held[:, np.flatnonzero(is_common)].tocsc(), np.sqrt(self.rarity[is_common])
        for start in range(0, len(roots), _BLOCK):
            block = common[:, start : start + _BLOCK].toarray() * roots[start : start + _BLOCK]
            products[:chunks] += block[:chunks] @ block[:chunks].T
            products[chunks:] += block[chunks:] @ block[:chunks].T
        products *= self.scales[LEARNED, :, None]
        products *= self.scales[LEARNED, :chunks]
        return products

    def held_out_chains(self, tested: Indices) -> tuple[Floats, Floats]:
        """With each tested window's group held out: its chain scores, and the share of it seen elsewhere."""
        layout = self.layout
        scores = np.zeros((len(self.distinct), len(self.totals)), np.float32)
        seen = np.zeros(len(self.distinct), np.float32)
        own = np.zeros(len(self.frequency), np.int32)
        for group in np.unique(layout.groups[tested]):
            chunks = np.flatnonzero(layout.groups[: layout.chunks] == group)
            author, totals = layout.authors[chunks[0]], self.totals.copy()
            totals[author] -= self.distinct[chunks].sum()
            windows = tested[layout.groups[tested] == group]
            counts = (self.user_bounds, self.users, self.uses, _per_use(totals))
            _hold_out(
                self.held.indptr, self.held.indices, chunks, windows, author, own, *counts, scores, seen
            )
        return scores * self.scales[CHAIN, :, None], seen * self.scales[CHAIN]

    def table(self, dual: Floats) -> Table:
        """The weights, given the ridge's coefficient for each chunk and candidate."""
        chunks, candidates = dual.shape
        dual = dual * self.scales[LEARNED, :chunks, None]
        has_row = self.frequency > max(4, candidates // 4)
        own_rows = self.holders[:, np.flatnonzero(has_row)].T @ dual
        bounds = np.append(0, np.cumsum(np.where(has_row, 1, self.frequency))).astype(np.int32)
        kept = np.repeat(~has_row, self.frequency)
        kept[self.holders.indptr[:-1]] = True
        row_numbers = self.holders.indices[kept]
        row_numbers[bounds[:-1][has_row]] = chunks + np.arange(len(own_rows))
        rates = self.uses * _per_use(self.totals)[self.users]
        pooled = np.add.reduceat(rates, self.user_bounds[:-1]) / np.float32(candidates)
        weights = np.log1p(rates / np.repeat(pooled, np.diff(self.user_bounds)))
        arrays = (
            self.rarity,
            bounds,
            row_numbers,
            np.vstack([dual, own_rows]),
            self.user_bounds,
            self.users,
            weights,
        )
        return Table(self.transitions, *map(read_only, arrays))


def _per_use(totals: NDArray[np.floating]) -> Floats:
    return (1 / np.maximum(totals, 1)).astype(np.float32)


@kernel
def _by_author(bounds: Ints, chunks: Ints, authors: Indices) -> tuple[Ints, Ints, Floats]:
    """Turn each transition's list of chunks, which are in order of author, into authors and their counts."""
    user_bounds = np.zeros(len(bounds), np.int32)
    users, uses = np.empty(len(chunks), np.int32), np.zeros(len(chunks), np.float32)
    count = 0
    for number in range(len(bounds) - 1):
        last = -1
        for entry in range(bounds[number], bounds[number + 1]):
            author = authors[chunks[entry]]
            count += author != last
            users[count - 1] = last = author
            uses[count - 1] += 1
        user_bounds[number + 1] = count
    return user_bounds, users[:count], uses[:count]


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
def _hold_out(
    bounds: Ints,
    numbers: Ints,
    chunks: Indices,
    windows: Indices,
    author: int,
    own: Ints,
    user_bounds: Ints,
    users: Ints,
    uses: Floats,
    per_use: Floats,
    scores: Floats,
    seen: Floats,
) -> None:
    """Score `windows` as if `author` had not written `chunks`. `own` is scratch, zero before and after."""
    for chunk in chunks:
        for number in numbers[bounds[chunk] : bounds[chunk + 1]]:
            own[number] += 1
    rates = np.empty(len(per_use), np.float32)
    for window in windows:
        odds = np.ones(len(per_use))  # Multiplied up, to take a logarithm only now and then.
        for i in range(bounds[window], bounds[window + 1]):
            first, stop = np.uint32(user_bounds[numbers[i]]), np.uint32(user_bounds[numbers[i] + 1])
            left_out, total = np.float32(own[numbers[i]]), np.float32(0)
            for entry in range(first, stop):
                user = np.uint32(users[entry])
                rates[user] = (uses[entry] - left_out * np.float32(user == author)) * per_use[user]
                total += rates[user]
            if total > 0:
                seen[window] += 1
                per_pooled = len(per_use) / total
                for entry in range(first, stop):
                    user = np.uint32(users[entry])
                    odds[user] *= 1 + rates[user] * per_pooled
            if i % 32 == 0 or i == bounds[window + 1] - 1:
                for candidate in range(len(odds)):
                    scores[window, candidate] += np.log(odds[candidate])
                    odds[candidate] = 1
    for chunk in chunks:
        for number in numbers[bounds[chunk] : bounds[chunk + 1]]:
            own[number] = 0
