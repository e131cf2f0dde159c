"""Cover time: the mean number of steps until every state has been visited."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import inf

import numpy as np

from chains.markov.chain import MarkovChain, State
from chains.markov.passage import within_range
from chains.markov.structure import distances
from chains.markov.transience import Transience
from chains.progress import Progress, silent

EXACT_STATES = 200
EXACT_SETS = 4_096
FRACTION_WORK = 100_000
SIMULATED_STEPS = 200_000_000
FEWEST_RUNS, MOST_RUNS = 8, 2_000


@dataclass(frozen=True)
class CoverTime:
    steps: float | Fraction
    method: str
    """"exact", "infinite", "simulated", or "at least" when a simulated walk had to be stopped."""
    interval: tuple[float, float] | None = None
    """A 95% confidence interval for a simulated mean."""
    runs: int = 0


def cover_time(chain: MarkovChain, start: State, seed: int = 0, progress: Progress = silent) -> CoverTime:
    origin = chain.index(start)
    if not always_covers(chain, origin):
        return CoverTime(inf, "infinite")
    sets = visited_sets(chain, origin)
    if sets is None:
        return simulated_cover_time(chain, origin, seed, progress)
    with within_range():
        return CoverTime(_sum_over_sets(chain, origin, sets), "exact")


def always_covers(chain: MarkovChain, origin: int) -> bool:
    """No state can be skipped only if the shortest way to the one closed class passes every other state."""
    recurrent = chain.structure.recurrent
    if chain.structure.closed.sum() > 1:
        return False
    return bool(
        recurrent.all() or distances(chain.matrix, np.array([origin]))[recurrent].min() == (~recurrent).sum()
    )


def visited_sets(chain: MarkovChain, origin: int, most: int = EXACT_SETS) -> list[int] | None:
    """Each set that can be "the states seen so far", as bits, smaller ones first. None if over `most`."""
    if len(chain) > EXACT_STATES:
        return None
    successors = [row.tolist() for row in np.split(chain.matrix.indices, chain.matrix.indptr[1:-1])]
    bits = [sum(1 << state for state in row) for row in successors]
    sets: list[int] = []
    arrivals = {1 << origin: bits[origin]}
    while arrivals:
        sets += arrivals
        larger = {}
        for seen, reach in arrivals.items():
            for state in _members(reach & ~seen):
                larger[seen | 1 << state] = reach | bits[state]
            if len(sets) + len(larger) > most:
                return None
        arrivals = larger
    return sets


def _members(bits: int) -> list[int]:
    return [state for state in range(bits.bit_length()) if bits >> state & 1]


def _sum_over_sets(chain: MarkovChain, origin: int, sets: list[int]) -> float | Fraction:
    """Add up the time spent in each set, passing on the chance of entering each larger one at each state."""
    affordable = sum(seen.bit_count() ** 2 for seen in sets) * chain.matrix.nnz / len(chain) <= FRACTION_WORK
    matrix = chain.exact if chain.exact is not None and affordable else chain.matrix.toarray()
    entries: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(len(chain), dtype=matrix.dtype))
    entries[1 << origin][origin] = 1
    total = 0
    for seen in sets[:-1]:
        if seen not in entries:
            continue
        inside = np.array(_members(seen))
        visits = Transience(matrix, inside).eliminate(entries.pop(seen)[inside], left=True).values
        total += visits.sum()
        onward = visits @ matrix[inside]
        onward[inside] = 0
        for state in np.flatnonzero(onward).tolist():
            entries[seen | 1 << state][state] += onward[state]
    return total


def simulated_cover_time(
    chain: MarkovChain, origin: int, seed: int, progress: Progress = silent
) -> CoverTime:
    from scipy.special import stdtrit

    from chains.markov.walks import Walker
    from chains.threads import stream

    walker, longest = Walker(chain), max(SIMULATED_STEPS, 20_000 * len(chain))
    seeds = np.random.default_rng(seed).integers(1, 2**62, MOST_RUNS + 1)
    progress("Walking until every state is seen", 0)
    # The trial only sets the number of runs: stopping by the runs' own lengths would bias their mean.
    trial = walker.cover(origin, longest, seeds[-1])
    if trial >= longest:
        return CoverTime(float(longest), "at least", runs=1)
    runs = int(np.clip(SIMULATED_STEPS // max(trial, 1), FEWEST_RUNS, MOST_RUNS))
    lengths: list[int] = []
    for length in stream(lambda run: walker.cover(origin, longest, run), seeds[:runs]):
        lengths.append(length)
        progress("Walking until every state is seen", len(lengths) / runs)
    mean = float(np.mean(lengths))
    if max(lengths) >= longest:
        return CoverTime(mean, "at least", runs=runs)
    margin = float(stdtrit(runs - 1, 0.975) * np.std(lengths, ddof=1) / np.sqrt(runs))
    return CoverTime(mean, "simulated", (max(mean - margin, len(chain) - 1), mean + margin), runs)
