"""Each author's chain mixed with the pooled chain, which bounds the harm of one unseen transition.

A transition that an author uses at the rate p, and the mean author at the rate q, weighs
log((p + q) / 2q) + log 2. The constant makes it zero wherever the author has no use, so the table is sparse.
"""

import numpy as np
from numpy.typing import NDArray

from chains.attribution.counts import Counts
from chains.attribution.layout import Indices
from chains.attribution.table import CHAIN, Chains, fetch_ahead, read_only
from chains.attribution.tokens import Floats, Ints
from chains.kernels import kernel, summing_kernel

_TINY = np.float32(1e-30)


class Mixtures:
    def __init__(self, counts: Counts, kept: NDArray[np.bool_]) -> None:
        """Trained on the chunks that are `kept`."""
        self.counts, authors = counts, counts.layout.authors[: len(kept)]
        self.totals = np.bincount(authors, counts.distinct[: len(kept)] * kept)
        holders = counts.holders
        self.bounds, self.users, self.uses = _by_author(
            holders.indptr, holders.indices, np.where(kept, authors, -1), len(self.totals)
        )

    def chains(self) -> Chains:
        weights = _weigh(self.bounds, self.users, self.uses, _per_use(self.totals))
        return Chains(*map(read_only, (self.bounds, self.users, weights)))

    def score(self, windows: Indices) -> Floats:
        """By window and candidate, for windows that it was not trained on."""
        held, scores = self.counts.held, np.zeros((len(windows), len(self.totals)), np.float32)
        chains = self.chains()
        for row, window in enumerate(windows):
            numbers = held.indices[held.indptr[window] : held.indptr[window + 1]]
            scale = np.full(len(numbers), self.counts.scales[CHAIN, window])
            chains.add(numbers, np.full(len(numbers), row, np.int32), scale, scores)
        return scores

    def held_out(self, tested: Indices) -> tuple[Floats, Floats]:
        """With each tested window's group left out: its scores, and the share of it seen elsewhere."""
        counts, layout = self.counts, self.counts.layout
        scores = np.zeros((len(counts.distinct), len(self.totals)), np.float32)
        seen = np.zeros(len(counts.distinct), np.float32)
        own = np.zeros(len(counts.frequency), np.int32)
        for group in np.unique(layout.groups[tested]):
            chunks = np.flatnonzero(layout.groups[: layout.chunks] == group)
            author, totals = layout.authors[chunks[0]], self.totals.copy()
            totals[author] -= counts.distinct[chunks].sum()
            windows = tested[layout.groups[tested] == group]
            uses = (self.bounds, self.users, self.uses, _per_use(totals))
            _hold_out(
                counts.held.indptr, counts.held.indices, chunks, windows, author, own, *uses, scores, seen
            )
        return scores * counts.scales[CHAIN, :, None], seen * counts.scales[CHAIN]


def _per_use(totals: NDArray[np.number]) -> Floats:
    return (1 / np.maximum(totals, 1)).astype(np.float32)


@kernel
def _by_author(bounds: Ints, chunks: Ints, authors: Indices, candidates: int) -> tuple[Ints, Ints, Floats]:
    """Turn each transition's chunks, which are in order of author, into authors and counts. -1 is skipped."""
    user_bounds, many = np.zeros(len(bounds), np.int32), max(4, candidates // 2)
    room = 0
    for number in range(len(bounds) - 1):
        size = bounds[number + 1] - bounds[number]
        room += candidates if size >= many else size
    users, uses = np.empty(room, np.int32), np.zeros(room, np.float32)
    count = 0
    for number in range(len(bounds) - 1):
        listed = chunks[bounds[number] : bounds[number + 1]]
        if len(listed) >= many:
            for author in range(candidates):
                users[count + author] = author
            for chunk in listed:
                if authors[chunk] >= 0:
                    uses[count + authors[chunk]] += 1
            count += candidates
        else:
            last = -1
            for chunk in listed:
                if authors[chunk] >= 0:
                    count += authors[chunk] != last
                    users[count - 1] = last = authors[chunk]
                    uses[count - 1] += 1
        user_bounds[number + 1] = count
    return user_bounds, users[:count], uses[:count]


@kernel
def _weigh(bounds: Ints, users: Ints, uses: Floats, per_use: Floats) -> Floats:
    weights = np.empty_like(uses)
    for number in range(len(bounds) - 1):
        total = np.float32(0)
        for entry in range(bounds[number], bounds[number + 1]):
            weights[entry] = uses[entry] * per_use[users[entry]]
            total += weights[entry]
        for entry in range(bounds[number], bounds[number + 1]):
            if weights[entry]:
                weights[entry] = np.log(np.float32(1) + weights[entry] * np.float32(len(per_use)) / total)
    return weights


@summing_kernel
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
    candidates = len(per_use)
    for chunk in chunks:
        for held in numbers[bounds[chunk] : bounds[chunk + 1]]:
            own[np.uint32(held)] += 1
    rates = np.empty(candidates, np.float32)
    for window in windows:
        odds = np.ones(candidates)  # Multiplied up, to take a logarithm only now and then.
        for i in range(bounds[window], bounds[window + 1]):
            fetch_ahead(numbers, i, user_bounds, users, uses)
            number = np.uint32(numbers[i])
            first, stop = np.uint32(user_bounds[number]), np.uint32(user_bounds[number + 1])
            left_out, total = np.float32(own[number]), np.float32(0)
            if stop - first == candidates:
                for user in range(candidates):
                    kept = uses[first + np.uint32(user)] - left_out * np.float32(user == author)
                    rates[user] = kept * per_use[user]
                    total += rates[user]
                per_pooled = np.float32(candidates) / max(total, _TINY)
                for user in range(candidates):
                    odds[user] *= np.float32(1) + rates[user] * per_pooled
            else:
                for entry in range(first, stop):
                    kept = uses[entry] - left_out * np.float32(users[entry] == author)
                    rates[entry - first] = kept * per_use[np.uint32(users[entry])]
                    total += rates[entry - first]
                per_pooled = np.float32(candidates) / max(total, _TINY)
                for entry in range(first, stop):
                    odds[np.uint32(users[entry])] *= np.float32(1) + rates[entry - first] * per_pooled
            seen[window] += total > 0
            if i % 64 == 0 or i == bounds[window + 1] - 1:
                for candidate in range(candidates):
                    scores[window, candidate] += np.log(odds[candidate])
                    odds[candidate] = 1
    for chunk in chunks:
        for held in numbers[bounds[chunk] : bounds[chunk + 1]]:
            own[np.uint32(held)] = 0
