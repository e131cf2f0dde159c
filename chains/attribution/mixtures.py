"""Each author's chain mixed with the pooled chain, which bounds the harm of one unseen transition.

A transition that an author uses at the rate p, and the mean author at the rate q, weighs
log((p + q) / 2q) + log 2. The constant makes it zero wherever the author has no use, so the table is sparse.
"""

import numpy as np
from numpy.typing import NDArray

from chains.attribution.counts import Counts
from chains.attribution.layout import Indices
from chains.attribution.table import CHAIN, Chains, read_only
from chains.attribution.tokens import Floats, Ints
from chains.kernels import kernel


class Mixtures:
    def __init__(self, counts: Counts, kept: NDArray[np.bool_]) -> None:
        """Trained on the chunks that are `kept`."""
        self.counts, authors = counts, counts.layout.authors[: len(kept)]
        self.totals = np.bincount(authors, counts.distinct[: len(kept)] * kept)
        holders = counts.holders
        self.bounds, self.users, self.uses = _by_author(
            holders.indptr, holders.indices, np.where(kept, authors, -1)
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
def _by_author(bounds: Ints, chunks: Ints, authors: Indices) -> tuple[Ints, Ints, Floats]:
    """Turn each transition's chunks, which are in order of author, into authors and counts. -1 is skipped."""
    user_bounds = np.zeros(len(bounds), np.int32)
    users, uses = np.empty(len(chunks), np.int32), np.zeros(len(chunks), np.float32)
    count = 0
    for number in range(len(bounds) - 1):
        last = -1
        for entry in range(bounds[number], bounds[number + 1]):
            author = authors[chunks[entry]]
            if author >= 0:
                count += author != last
                users[count - 1] = last = author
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
            weights[entry] = np.log(np.float32(1) + weights[entry] * np.float32(len(per_use)) / total)
    return weights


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
