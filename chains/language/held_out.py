"""Setting part of a corpus aside, and fitting an estimator's free parameters on it."""

import numpy as np

from chains.language.estimators import Floats, Tallies
from chains.language.tokens import START, Ids
from chains.language.trie import Trie

_BLOCKS = 10
_MOST_HELD_OUT = 200_000
_PRIORS = np.logspace(-7, 1, 65)
_EM_ROUNDS = 30


def hold_out(ids: Ids) -> tuple[Ids, Ids]:
    """The kept and the held-out tokens. The latter are a tenth, in stretches spread through the corpus.

    Stretches, because scattered sentences would share their neighbours' names and topics.
    """
    blocks = min(_BLOCKS, max(1, len(ids) // 1000))
    size = max(1, min(len(ids) // 10, _MOST_HELD_OUT) // blocks)
    stops = np.arange(1, blocks + 1) * len(ids) // blocks
    cuts = np.column_stack([stops - size, stops]).ravel()[:-1]
    # Cut where a sequence starts, if one does near by.
    starts = np.flatnonzero(ids == START)
    nearest = starts[np.searchsorted(starts, cuts, "right") - 1]
    cuts = np.where((cuts - nearest < size) & (nearest > 0), nearest, cuts)
    parts = [part if part[0] == START else np.append(np.int32(START), part) for part in np.split(ids, cuts)]
    return np.concatenate(parts[::2]), np.concatenate(parts[1::2])


class Evidence:
    """For each held-out token and each length of context, N(j, k) and N(j) in the kept text."""

    def __init__(self, kept: Trie, held: Ids) -> None:
        tallies = Tallies(kept)
        nodes = kept.match(held)
        contexts = np.zeros_like(nodes)
        contexts[1:, 1:] = nodes[:-1, :-1]
        nodes, contexts = nodes[:, held != START], contexts[:, held != START]
        self.counts = np.where(nodes >= 0, tallies.counts[nodes], 0)
        self.totals = np.where(contexts >= 0, tallies.totals[contexts], 0)
        self.states = tallies.states

    def best_prior(self) -> float:
        """The Dirichlet a under which the held-out text is likeliest."""
        longest = (self.totals[1:] > 0).sum(axis=0)[np.newaxis]
        counts, totals = (np.take_along_axis(table, longest, 0) for table in (self.counts, self.totals))
        return float(max(_PRIORS, key=lambda a: np.log((counts + a) / (totals + a * self.states)).sum()))

    def best_weights(self) -> list[float]:
        """Each length's λ, by expectation-maximisation. One pseudo-count each way keeps it inside (0, 1)."""
        known = self.totals > 0
        frequencies = self.counts / np.maximum(self.totals, 1)
        weights = np.full(len(known), 0.5)
        for _ in range(_EM_ROUNDS):
            mixed: Floats = np.full(known.shape[1], 1 / self.states)
            passed_down = []
            for length, weight in enumerate(weights):
                lower = np.where(known[length], weight, 1) * mixed
                mixed = lower + (1 - weight) * frequencies[length]
                passed_down.append(lower / mixed)
            reaching = np.ones(known.shape[1])
            for length in reversed(range(len(weights))):
                arrived = reaching[known[length]].sum()
                reaching = reaching * passed_down[length]
                weights[length] = (reaching[known[length]].sum() + 1) / (arrived + 2)
        return weights.tolist()
