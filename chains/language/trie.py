"""Every n-gram of a corpus, as nodes in flat arrays.

Nodes are numbered by length and then by their tokens. Node 0 is the empty n-gram and a unigram's number
is its token's. A longer n-gram stores no token: it points to its suffix, which ends alike.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel
from chains.language.tokens import START, Ids

Nodes = NDArray[np.int32]
Probabilities = NDArray[np.float32]

_LANES = 512
_STEPS_TOGETHER = 4  # Before the searches that have ended are dropped.


@dataclass(frozen=True)
class Trie:
    levels: tuple[int, ...]
    """The n-grams of length k are the nodes from `levels[k]` up to `levels[k + 1]`."""
    suffix: Nodes
    """The same n-gram without its first token."""
    first_child: Nodes
    """A context's continuations are the nodes from `first_child[c]` up to `first_child[c + 1]`."""
    cumulative: Nodes
    """A node's count is `cumulative[n + 1] - cumulative[n]`."""

    def __post_init__(self) -> None:
        freeze(self.suffix, self.first_child, self.cumulative)

    @property
    def order(self) -> int:
        return len(self.levels) - 3

    @property
    def contexts(self) -> int:
        """How many nodes are short enough to be continued."""
        return self.levels[-2]

    def level(self, length: int) -> slice:
        return slice(self.levels[length], self.levels[length + 1])

    def counts(self) -> Nodes:
        return np.diff(self.cumulative)

    def parents(self) -> Nodes:
        """Each n-gram without its last token."""
        children = np.diff(self.first_child)
        children[0] += 1  # The root stands in as its own parent.
        return np.repeat(np.arange(self.contexts, dtype=np.int32), children)

    def last_tokens(self) -> Ids:
        tokens = np.arange(self.levels[-1], dtype=np.int32)
        for length in range(2, self.order + 2):
            tokens[self.level(length)] = tokens[self.suffix[self.level(length)]]
        return tokens

    def truncated(self, order: int) -> "Trie":
        nodes, contexts = self.levels[order + 2], self.levels[order + 1]
        return Trie(
            self.levels[: order + 3],
            self.suffix[:nodes],
            self.first_child[: contexts + 1],
            self.cumulative[: nodes + 1],
        )

    def match(self, ids: Ids) -> Nodes:
        """Row k holds the node of the (k + 1)-gram that ends at each token, or -1 if it was never seen."""
        nodes = np.empty((self.order + 1, len(ids)), np.int32)
        nodes[0] = ids
        _match(self.suffix, self.first_child, np.array(self.levels), nodes, np.empty((5, _LANES), np.int32))
        return nodes


def freeze(*arrays: np.ndarray) -> None:
    """Make fresh arrays read-only like mapped ones, so that one compiled kernel serves both."""
    for array in arrays:
        array.flags.writeable = False


@kernel
def _match(suffix: Nodes, first_child: Nodes, levels: NDArray[np.int64], nodes: Nodes, lanes: Nodes) -> None:
    """Search each context's children for the right suffix.

    Many binary searches advance in turn, without branches, so that their waits for memory overlap.
    Each is held to its level, so that even a damaged file cannot lead one out of bounds.
    """
    place, low, size, wanted, middle = lanes[0], lanes[1], lanes[2], lanes[3], lanes[4]
    tokens = nodes[0]
    for length in range(1, len(nodes)):
        shorter, longer = nodes[length - 1], nodes[length]
        longer[:] = -1
        for block in range(1, len(tokens), len(place)):
            active = 0
            for i in range(block, min(block + len(place), len(tokens))):
                context = max(shorter[i - 1], 0)
                place[active], wanted[active] = i, shorter[i]
                low[active] = max(first_child[context], levels[length + 1])
                size[active] = max(0, min(first_child[context + 1], levels[length + 2]) - low[active])
                active += (context > 0) & (shorter[i] >= 0) & (tokens[i] != START) & (size[active] > 0)
            while active:
                for _ in range(_STEPS_TOGETHER):
                    for lane in range(active):
                        middle[lane] = suffix[np.uint32(low[lane] + (size[lane] >> 1))]
                    for lane in range(active):
                        low[lane] += (size[lane] >> 1) * (middle[lane] <= wanted[lane])
                        size[lane] -= size[lane] >> 1
                kept = np.uint32(0)
                for lane in range(active):
                    i, key, first, count = place[lane], wanted[lane], low[lane], size[lane]
                    found = suffix[np.uint32(first)] == key
                    longer[np.uint32(i)] = (first + 1) * found - 1
                    place[kept], wanted[kept], low[kept], size[kept] = i, key, first, count
                    kept += np.uint32((count > 1) & (not found))
                active = int(kept)
