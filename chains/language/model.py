"""The form that every estimator takes: a probability for each n-gram seen, and a way out for the rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chains import threads
from chains.kernels import kernel
from chains.language.tokens import END, ROOT, START, Ids
from chains.language.trie import Nodes, Probabilities, Trie, freeze

_BLOCK = 65_536


@dataclass(frozen=True)
class Model:
    trie: Trie
    probability: Probabilities
    """Of each node's last token, given the tokens before it."""
    backoff: Probabilities
    """After each context, an unseen token has this times its probability after the context's suffix."""
    flat: bool = False
    """Whether, as under a Dirichlet prior, `backoff` is instead the unseen token's whole probability."""

    def __post_init__(self) -> None:
        freeze(self.probability, self.backoff)

    def predict(self, ids: Ids) -> NDArray[np.float64]:
        """The probability of each token given those before it. A start marker has probability 1."""
        found = np.empty(len(ids))

        def fill(start: int) -> None:
            lead = min(start, self.trie.order)
            nodes = self.trie.match(ids[start - lead : start + _BLOCK])
            out = found[start : start + _BLOCK]
            _predict(nodes, self.trie.first_child, self.probability, self.backoff, self.flat, out)

        threads.spread(fill, range(0, len(ids), _BLOCK))
        return found


def predictable(trie: Trie) -> NDArray[np.bool_]:
    """What a distribution ranges over: every word, the unknown token, and the end marker if it is used."""
    possible = np.ones(trie.levels[2], np.bool_)
    possible[[ROOT, START]] = False
    possible[END] = trie.cumulative[END + 1] > trie.cumulative[END]
    return possible


@kernel
def _predict(
    nodes: Nodes,
    first_child: Nodes,
    probability: Probabilities,
    backoff: Probabilities,
    flat: bool,
    out: NDArray[np.float64],
) -> None:
    """Fill `out` for the last columns of `nodes`, from the shortest context to the longest."""
    lead = nodes.shape[1] - len(out)
    for i in range(len(out)):
        out[i] = probability[nodes[0, lead + i]]
    for length in range(1, len(nodes)):
        for i in range(0 if lead else 1, len(out)):
            node, context = nodes[length, lead + i], nodes[length - 1, lead + i - 1]
            if node >= 0:
                out[i] = probability[node]
            elif context > ROOT:
                restart = flat and first_child[context] < first_child[context + 1]
                out[i] = backoff[context] * (1.0 if restart else out[i])
    for i in range(len(out)):
        if nodes[0, lead + i] == START:
            out[i] = 1
