"""Each token's share in the long run of a smoothed chain, whose matrix is too dense to write out."""

import numpy as np
from numpy.typing import NDArray

from chains.language.model import Model, predictable
from chains.language.tokens import END, ROOT, START

_TOLERANCE = 1e-10
_MOST_STEPS = 5_000


def stationary_tokens(model: Model) -> NDArray[np.float64]:
    """Power iteration over contexts. A new sequence starts after each end marker, which is left out."""
    trie, possible = model.trie, predictable(model.trie)
    parents, tokens = trie.parents(), trie.last_tokens()
    states = np.where(np.arange(len(tokens)) < trie.contexts, np.arange(len(tokens)), trie.suffix)
    states[tokens == END] = START if trie.order else ROOT
    mass = np.zeros(trie.contexts)
    mass[trie.level(trie.order)] = trie.counts()[trie.level(trie.order)]
    mass[ROOT] += 1
    mass /= mass.sum()
    for _ in range(_MOST_STEPS):
        flow = _flow(model, parents, possible, mass.copy())
        # Staying put now and then lets a periodic chain settle.
        step = 0.75 * (np.bincount(states, flow, trie.contexts) / flow.sum() - mass)
        mass += step
        if np.abs(step).sum() < _TOLERANCE:
            break
    shares = np.bincount(tokens, flow, len(possible)).clip(min=0)
    shares[END] = 0
    return shares / shares.sum()


def _flow(
    model: Model, parents: NDArray[np.int32], possible: NDArray[np.bool_], mass: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The mass that one step sends into each node, as the longest n-gram matched.

    What backs off is first credited to every continuation of the shorter context, and then taken back from
    those that the longer context had seen.
    """
    trie = model.trie
    flow = np.zeros(trie.levels[-1])
    even = np.zeros(trie.contexts)  # What a Dirichlet prior hands down to each token alike.
    for length in range(trie.order + 1, 1, -1):
        nodes, contexts = trie.level(length), trie.level(length - 1)
        parent, lower = parents[nodes], trie.suffix[nodes]
        flow[nodes] += mass[parent] * model.probability[nodes] + even[parent]
        mass[contexts] *= model.backoff[contexts]
        if model.flat:
            seen = np.diff(trie.first_child[contexts.start : contexts.stop + 1]) > 0
            even[contexts] += mass[contexts] * seen
            mass[contexts] *= ~seen
        taken_back = mass[parent] * model.probability[lower] + even[parent]
        flow[: nodes.start] -= np.bincount(lower, taken_back, nodes.start)
        for held in (mass, even):
            held[: contexts.start] += np.bincount(trie.suffix[contexts], held[contexts], contexts.start)
    flow[: len(possible)] += mass[ROOT] * model.probability[: len(possible)] + even[ROOT] * possible
    return flow
