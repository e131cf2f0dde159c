"""PageRank: the long run of a surfer who follows a link with probability `damping`, and otherwise jumps.

It is found by Gauss-Seidel sweeps, a block of pages on each core, with Anderson acceleration. After a
sweep the residual is at most `damping` times the change, and the error at most the residual over
1 - `damping`, so the stopping rule is a true bound. Near damping 1 the chain is solved directly.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np

from chains.errors import InputError
from chains.kernels import kernel
from chains.markov.links import Links
from chains.progress import Progress, silent
from chains.threads import slices, spread

SELF_LOOPS = ("keep", "drop", "add")
MEMORY = 5
MOST_SWEEPS = 500

Weights = Mapping[str, float] | Sequence[float] | np.ndarray


@dataclass(frozen=True)
class Ranking:
    pages: list[str]
    ranks: np.ndarray
    sweeps: int
    """0 if the chain was solved directly."""
    error: float
    """A bound on the summed error of the ranks."""
    dangling: int

    def order(self) -> np.ndarray:
        """Best first. Pages that tie, to the ranks' accuracy, stay in their own order."""
        return np.argsort(-self.ranks.astype(np.float32), kind="stable")

    def search(self, words: Mapping[str, str], query: str) -> list[int]:
        """The pages whose `words` include every word of the query, best first."""
        from chains.markov.words import matches, word_index

        order = self.order()
        return order[matches(word_index([self.pages[page] for page in order], words), query)].tolist()

    def as_dict(self, rows: Sequence[int] | np.ndarray) -> dict[str, Any]:
        """JSON for the pages at `rows`, such as the start of `order()` or the result of `search`."""
        return {
            "page_count": len(self.pages),
            "dangling": self.dangling,
            "sweeps": self.sweeps,
            "error_bound": self.error if isfinite(self.error) else None,
            "pages": [self.pages[row] for row in rows],
            "ranks": self.ranks[rows].tolist(),
        }


def pagerank(
    links: Links | Any,
    damping: float = 0.85,
    personalisation: Weights | None = None,
    self_loops: str = "keep",
    start: Ranking | Weights | None = None,
    tolerance: float = 1e-10,
    progress: Progress = silent,
) -> Ranking:
    """Rank the pages of `Links`, or of a dense or sparse matrix of link weights.

    Jumps, and the surfer on a page with no links, land by `personalisation`. `start` may be the ranks
    from before an edit. Damping 1 gives the limit of the ranks as damping rises to 1.
    """
    if not 0 <= damping <= 1:
        raise InputError(f"The damping is {damping:g}; give a value from 0 to 1.")
    if self_loops not in SELF_LOOPS:
        raise InputError(f"Self-loops cannot be “{self_loops}”; choose keep, drop or add.")
    links = links if isinstance(links, Links) else Links.from_matrix(links)
    links = links if self_loops == "keep" else links.with_self_loops(self_loops == "add")
    landing = _over_pages(links, personalisation, strict=True)
    if isinstance(start, Ranking):
        start = (
            start.ranks if start.pages == links.pages else dict(zip(start.pages, start.ranks, strict=True))
        )
    ranks = landing if start is None else _over_pages(links, start, strict=False)

    size = len(links.pages)
    weights = np.empty(0) if links.weights is None else links.weights
    parts = slices(0, size)
    blocks = spread(lambda part: _group_by_target(links.sources, links.targets, weights, size, *part), parts)
    totals = sum(block[3] for block in blocks)
    dangling = int(np.count_nonzero(totals == 0))
    if damping <= 0.999:
        passed = np.divide(damping, totals, out=np.zeros(size), where=totals > 0)
        jumping = np.where(totals > 0, 1 - damping, 1.0)

        def sweep(before: np.ndarray) -> np.ndarray:
            swept, jumps = np.empty(size), float(np.einsum("i,i", before, jumping))
            spread(
                lambda block: _sweep(
                    *blocks[block][:3], parts[block][0], before, passed, landing, jumps, swept
                ),
                range(len(parts)),
            )
            return swept

        ranks, sweeps, error = _accelerate(sweep, ranks, 2 * damping / (1 - damping), tolerance, progress)
        if error <= tolerance:
            return Ranking(links.pages, ranks, sweeps, error, dangling)
    progress("Solving for the ranks", 0.5)
    ranks, error = _solve_directly(links, damping, landing)
    return Ranking(links.pages, ranks, 0, error, dangling)


def _over_pages(links: Links, weights: Weights | None, strict: bool) -> np.ndarray:
    size = len(links.pages)
    if weights is None:
        return np.full(size, 1 / size)
    from chains.markov.chain import shares

    if isinstance(weights, Mapping):
        if strict and (unknown := weights.keys() - set(links.pages)):
            raise InputError(f"There is no page “{min(unknown)}” to favour; check its spelling.")
        weights = [weights.get(page, 0 if strict else 1 / size) for page in links.pages]
    return shares(np.asarray(weights, dtype=float), size)


def _accelerate(
    sweep: Callable[[np.ndarray], np.ndarray],
    ranks: np.ndarray,
    gain: float,
    tolerance: float,
    progress: Progress,
) -> tuple[np.ndarray, int, float]:
    """Start each sweep from the blend of the last few results whose changes cancel best."""
    results, changes = np.empty((2, MEMORY, len(ranks)))
    overlaps = np.zeros((MEMORY, MEMORY))
    for count in range(MOST_SWEEPS):
        slot, kept = count % MEMORY, min(count + 1, MEMORY)
        swept = sweep(ranks)
        total, moved = _record(ranks, swept, results[slot], changes[slot])
        error = gain * moved / abs(total)
        if error <= tolerance:
            break
        progress("Ranking the pages", float(np.clip(np.log(error) / np.log(tolerance), 0, 1)))
        overlaps[slot, :kept] = overlaps[:kept, slot] = changes[:kept] @ changes[slot]
        scale = 1 / np.sqrt(overlaps.diagonal()[:kept] + 1e-300)
        blend = scale * np.linalg.solve(
            overlaps[:kept, :kept] * np.outer(scale, scale) + 1e-10 * np.eye(kept), scale
        )
        ranks = (blend / blend.sum()) @ results[:kept]
    ranks = np.maximum(results[slot], 0)
    return ranks / ranks.sum(), count + 1, error


def _solve_directly(links: Links, damping: float, landing: np.ndarray) -> tuple[np.ndarray, float]:
    """Jumps pass through one extra state, which keeps the matrix sparse."""
    from scipy import sparse

    from chains.markov.chain import MarkovChain, normalised
    from chains.markov.passage import long_run

    following = normalised(links.matrix())
    jumping = np.where(np.diff(following.indptr) > 0, 1 - damping, 1.0)
    surfer = sparse.block_array(
        [[damping * following, sparse.csr_array(jumping[:, None])], [sparse.csr_array(landing[None]), None]]
    )
    found = long_run(MarkovChain(surfer), len(landing))
    return found.values[:-1] / found.values[:-1].sum(), 4 * found.error


@kernel
def _group_by_target(
    sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, size: int, first: int, stop: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The links into pages `first` to `stop`: where each page's begin, their sources and weights (empty
    if there are none), and the weight of them that leaves each page."""
    # Links into other blocks are counted and written to a spare place, which is quicker than a branch.
    spare = np.uint32(stop - first)
    bounds = np.zeros(spare + 2, dtype=np.uint32)
    for link in range(len(targets)):
        bounds[min(np.uint32(targets[link] - first), spare) + np.uint32(1)] += 1
    for page in range(spare):
        bounds[page + 1] += bounds[page]
    count = bounds[spare]
    cursors = bounds.copy()
    grouped = np.empty(count + 1, dtype=np.uint32)
    strengths = np.empty(count + 1 if len(weights) else 0)
    places = np.empty(4096, dtype=np.uint32)
    for batch in range(0, len(targets), len(places)):
        # Finding places and filling them in separate loops lets many cache misses overlap.
        length = min(len(places), len(targets) - batch)
        for link in range(length):
            slot = min(np.uint32(targets[batch + link] - first), spare)
            places[link] = cursors[slot]
            cursors[slot] += slot != spare
        for link in range(length):
            grouped[places[link]] = sources[batch + link]
        for link in range(length if len(weights) else 0):
            strengths[places[link]] = weights[batch + link]
    totals = np.zeros(size)
    for link in range(count):
        totals[grouped[link]] += strengths[link] if len(weights) else 1.0
    return bounds[: spare + 1], grouped, strengths, totals


@kernel
def _sweep(
    bounds: np.ndarray,
    sources: np.ndarray,
    weights: np.ndarray,
    first: int,
    before: np.ndarray,
    passed: np.ndarray,
    landing: np.ndarray,
    jumps: float,
    swept: np.ndarray,
) -> None:
    """Update one block of `swept`. `passed` is the share of a page's rank that each unit of link carries."""
    offered = np.empty(len(before))
    for page in range(len(before)):
        offered[page] = before[page] * passed[page]
    for row in range(len(bounds) - 1):
        rank = jumps * landing[first + row]
        if len(weights):
            for link in range(bounds[row], bounds[row + 1]):
                rank += offered[sources[link]] * weights[link]
        else:
            for link in range(bounds[row], bounds[row + 1]):
                rank += offered[sources[link]]
        swept[first + row] = rank
        offered[first + row] = rank * passed[first + row]


@kernel
def _record(
    before: np.ndarray, swept: np.ndarray, result: np.ndarray, change: np.ndarray
) -> tuple[float, float]:
    """Store the sweep scaled to sum 1, and its change. Returns its sum and summed change before scaling."""
    total = moved = 0.0
    for page in range(len(swept)):
        total += swept[page]
        moved += abs(swept[page] - before[page])
    for page in range(len(swept)):
        result[page] = swept[page] * (1 / total)
        change[page] = result[page] - before[page]
    return total, moved
