"""The words and phrases that mark an author off from others.

A habit recurs; a topic comes in bursts. So a run is counted once in each segment that has it, as in Burrows's
Zeta, and ranked by the log-likelihood ratio G² of those counts, leaving out the work that has it most.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

from chains.case.concordance import Concordance
from chains.case.exhibits import Passage

_LONGEST_SEGMENT, _FEWEST_SEGMENTS, _SHORTEST_SEGMENT = 1000, 20, 50
_LEAST_G2 = 3.84  # The 5% point of chi-squared.


@dataclass(frozen=True)
class Marker:
    phrase: str
    author: str
    times: int
    rate: float
    others_rate: float
    """Per 10,000 tokens."""
    example: Passage


class Presence:
    """Which segments of these authors' works hold each run of `length` words."""

    def __init__(self, known: Concordance, authors: Sequence[str], length: int) -> None:
        self.known, self.authors, self.length = known, authors, length
        works = np.array([work for author in authors for work in known.works_of(author)])
        sizes = np.diff(known.bounds)[works]
        least = min(span.stop - span.start for span in map(known.span_of, authors))
        size = np.clip(least // _FEWEST_SEGMENTS, _SHORTEST_SEGMENT, _LONGEST_SEGMENT)
        pieces = np.maximum(1, np.round(sizes / size).astype(int))
        firsts = np.cumsum(pieces) - pieces
        keys, segments = [], []
        for work, first, count, tokens in zip(works, firsts, pieces, sizes, strict=True):
            places, key = self._runs(known.ids[known.bounds[work] : known.bounds[work + 1]])
            keys.append(key)
            segments.append(first + places * count // max(1, tokens))
        self.keys, runs = np.unique(np.concatenate(keys), return_inverse=True)
        uses = (np.ones(len(runs), np.int32), (np.concatenate(segments), runs))
        self.uses = sparse.csr_array(uses, (pieces.sum(), len(self.keys)))
        self.works = np.repeat(works, pieces)
        self.tokens = int(sizes.sum())
        self.totals, self.holders = (
            self.uses.sum(axis=0),
            np.bincount(self.uses.indices, minlength=len(self.keys)),
        )

    def _runs(self, ids: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where runs of words with no name among them begin, and a number for each kind of run."""
        count = max(0, len(ids) - self.length + 1)
        fit_to_use = (self.known.is_word & ~self.known.is_name)[ids]
        kept, keys = np.ones(count, bool), np.zeros(count, np.int64)
        for step in range(self.length):
            kept &= fit_to_use[step : step + count]
            keys = keys * len(self.known.types) + ids[step : step + count]
        return np.flatnonzero(kept), keys[kept]

    def markers(self, author: str, most: int) -> list[Marker]:
        works = self.known.works_of(author)
        rows = np.flatnonzero((self.works >= works.start) & (self.works < works.stop))
        held = self.uses[rows].tocoo()
        if not held.nnz:
            return []
        runs, columns = np.unique(held.col, return_inverse=True)
        work_of = self.works[rows] - works.start
        by_work = sparse.csr_array((np.ones(held.nnz), (work_of[held.row], columns)))
        own, segments = by_work.sum(axis=0), np.full(len(runs), len(rows))
        others = self.holders[runs] - own
        if len(works) > 1:
            # scipy's argmax loops in Python, so each count carries its work in its low digits.
            marked = by_work.tocoo()
            marked.data = marked.data * len(works) + (len(works) - 1 - marked.row)
            top, from_last = np.divmod(marked.max(axis=0).toarray().astype(int), len(works))
            own, segments = own - top, segments - np.bincount(work_of)[len(works) - 1 - from_last]
        scores = signed_g2(own, segments, others, len(self.works) - len(rows))
        ranked = np.argsort(-scores, kind="stable")[:most]
        return [self._marker(author, run) for run in runs[ranked[scores[ranked] > _LEAST_G2]].tolist()]

    def _marker(self, author: str, run: int) -> Marker:
        types = np.unravel_index(self.keys[run], (len(self.known.types),) * self.length)
        places, span = self.known.find([int(one) for one in types], author), self.known.span_of(author)
        example, size = self.known.passage(int(places[len(places) // 2]), self.length), span.stop - span.start
        others_rate = 10_000 * int(self.totals[run] - len(places)) / (self.tokens - size)
        return Marker(
            example.match.lower(), author, len(places), 10_000 * len(places) / size, others_rate, example
        )


def signed_g2(own: NDArray, own_total: NDArray, others: NDArray, others_total: int) -> NDArray[np.float64]:
    """G² for two binomial samples, negative where the first has the lower rate."""

    def likelihood(hits: NDArray, total: NDArray | int) -> NDArray[np.float64]:
        return xlogy(hits, hits / total) + xlogy(total - hits, 1 - hits / total)

    apart = likelihood(own, own_total) + likelihood(others, others_total)
    gain = apart - likelihood(own + others, own_total + others_total)
    return 2 * gain * np.sign(own / own_total - others / others_total)
