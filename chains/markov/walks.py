"""Random walks, at constant cost a step by Walker's alias method."""

import numpy as np

from chains.kernels import kernel
from chains.markov.chain import MarkovChain, State

_SLOT = np.dtype([("threshold", np.float64), ("first", np.int32), ("second", np.int32)])


class Walker:
    def __init__(self, chain: MarkovChain) -> None:
        self.bounds = chain.matrix.indptr.astype(np.int64)
        self.slots = np.empty(chain.matrix.nnz, dtype=_SLOT)
        self.slots["threshold"] = chain.matrix.data
        self.slots["first"] = self.slots["second"] = chain.matrix.indices
        _pair_slots(self.bounds, self.slots)

    def path(self, origin: int, steps: int, seed: int) -> np.ndarray:
        path = np.full(steps + 1, origin, dtype=np.int32)
        _walk(self.bounds, self.slots, origin, steps, np.uint64(seed), path)
        return path

    def cover(self, origin: int, longest: int, seed: int) -> int:
        """The steps until every state is seen, or `longest` if that comes first."""
        return _walk(self.bounds, self.slots, origin, longest, np.uint64(seed), np.empty(0, dtype=np.int32))


def walk(chain: MarkovChain, start: State, steps: int, seed: int | None = None) -> list[str]:
    """The start and the `steps` states that follow it."""
    scrambled = int(np.random.default_rng(seed).integers(2**62))
    return chain.names(Walker(chain).path(chain.index(start), steps, scrambled))


@kernel
def _pair_slots(bounds: np.ndarray, slots: np.ndarray) -> None:
    """Turn each row's probabilities into equally likely slots, each split between two successors."""
    waiting = np.empty(len(bounds), dtype=np.int64)
    for row in range(len(bounds) - 1):
        width = bounds[row + 1] - bounds[row]
        light, heavy = 0, width  # Light slots stack up from the left of `waiting`, heavy from the right.
        for slot in range(bounds[row], bounds[row + 1]):
            slots[slot]["threshold"] *= width
            if slots[slot]["threshold"] < 1:
                waiting[light] = slot
                light += 1
            else:
                heavy -= 1
                waiting[heavy] = slot
        while light > 0 and heavy < width:
            light -= 1
            short, giver = slots[waiting[light]], slots[waiting[heavy]]
            short["second"] = giver["first"]
            giver["threshold"] -= 1 - short["threshold"]
            if giver["threshold"] < 1:
                waiting[light] = waiting[heavy]
                light += 1
                heavy += 1


@kernel
def _walk(
    bounds: np.ndarray, slots: np.ndarray, state: int, longest: int, seed: np.uint64, path: np.ndarray
) -> int:
    """Fill `path`, or if it is empty walk until every state is seen. Returns the steps taken."""
    seen = np.zeros(len(bounds) - 1, dtype=np.uint8)
    seen[state] = 1
    unseen = len(seen) - 1
    for step in range(longest):
        if unseen == 0 and len(path) == 0:
            return step
        seed += np.uint64(0x9E3779B97F4A7C15)  # SplitMix64
        bits = (seed ^ (seed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        draw = np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(12)) / 2.0**52
        draw *= bounds[state + 1] - bounds[state]
        slot = slots[bounds[state] + int(draw)]
        state = slot["first"] if draw - int(draw) < slot["threshold"] else slot["second"]
        unseen -= seen[state] == 0
        seen[state] = 1
        if len(path):
            path[step + 1] = state
    return longest
