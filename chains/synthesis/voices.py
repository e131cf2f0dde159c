"""One or more chains as a single trie over a single vocabulary."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from chains.errors import InputError
from chains.language.chain import Chain
from chains.language.tokens import END, FIRST_WORD, MARKERS, START, Ids
from chains.language.trie import Nodes, Trie
from chains.language.validation import is_sound
from chains.language.vocabulary import Vocabulary
from chains.synthesis.memory import remember

Floats = NDArray[np.float64]


class Voices:
    def __init__(self, chains: tuple[Chain, ...]) -> None:
        if len({(c.settings.unit, c.settings.lowercase, c.settings.split) for c in chains}) != 1:
            raise InputError("Chains can be blended only if they have the same unit, case and split.")
        if not all(map(is_sound, chains)):  # Walks check no bounds, and what follows reads every node anyway.
            raise InputError("The chain is damaged; train or download it again.")
        self.chains = chains
        self.settings = chains[0].settings
        self.house_style = chains[0].house_style
        order = min(chain.settings.order for chain in chains)
        self.tries = [chain.model.trie.truncated(order) for chain in chains]
        self.places: list[Nodes | slice]
        """Where each chain's nodes stand in the joint trie."""
        if len(chains) == 1:
            self.vocabulary, self.trie, self.places = chains[0].vocabulary, self.tries[0], [slice(None)]
        else:
            words = dict.fromkeys(word for chain in chains for word in chain.vocabulary.types[FIRST_WORD:])
            self.vocabulary = Vocabulary.of([*MARKERS, *words])
            numbers = [self.vocabulary.renumber(chain.vocabulary.types) for chain in chains]
            self.trie, places = _unite(self.tries, numbers, len(self.vocabulary.types))
            self.places = [*places]
        self.tokens, self.parents, self.counts = (
            self.trie.last_tokens(),
            self.trie.parents(),
            self.trie.counts(),
        )
        self.has_ends = bool(self.counts[END])

    @cached_property
    def has_source(self) -> bool:
        return all(chain.source for chain in self.chains)

    def sources(self) -> list[Ids]:
        """Each chain's tokens in order, by the joint vocabulary's numbers."""
        found = [chain.source.ids() for chain in self.chains if chain.source]
        return [ids if isinstance(p, slice) else p[ids] for ids, p in zip(found, self.places, strict=True)]

    def scales(self, weights: tuple[float, ...]) -> Floats:
        """What one count of each chain is worth, so that a chain's share does not depend on its size."""
        scales = np.array(weights) / max(weights) / [chain.token_count for chain in self.chains]
        return scales / scales.max()

    def blended_counts(self, weights: tuple[float, ...]) -> Floats:
        blended = np.zeros(len(self.tokens))
        for trie, places, scale in zip(self.tries, self.places, self.scales(weights), strict=True):
            blended[places] += scale * trie.counts()
        blended[START] = 0
        return blended

    def blended_probabilities(self, weights: tuple[float, ...]) -> Floats:
        """The smoothed probabilities, each chain having a say as far as it knows the context."""
        blended, say = np.zeros(len(self.tokens)), np.zeros(len(self.tokens))
        for chain, trie, places, scale in zip(
            self.chains, self.tries, self.places, self.scales(weights), strict=True
        ):
            knows = np.zeros(trie.levels[-1])
            knows[: trie.contexts] = scale * np.diff(trie.cumulative[trie.first_child])
            say[places] += knows
            blended[places] += knows[trie.parents()] * chain.model.probability[: len(knows)]
        return blended / say[self.parents].clip(min=1e-300)

    def draw_givers(
        self, nodes: Nodes, weights: tuple[float, ...], rng: np.random.Generator
    ) -> NDArray[np.intp]:
        """Which chain gave each transition, drawn by their shares in it."""
        if len(self.chains) == 1:
            return np.zeros(len(nodes), np.intp)
        shares = []
        for (places, counts), scale in zip(self._sorted_counts, self.scales(weights), strict=True):
            found = np.searchsorted(places, nodes).clip(max=len(places) - 1)
            shares.append(scale * counts[found] * (places[found] == nodes))
        running = np.cumsum(shares, axis=0)
        return (running > rng.random(len(nodes)) * running[-1]).argmax(axis=0)

    @cached_property
    def _sorted_counts(self) -> list[tuple[Nodes, Nodes]]:
        found = []
        for trie, places in zip(self.tries, self.places, strict=True):
            nodes = np.arange(len(self.tokens), dtype=np.int32)[places]
            ranks = np.argsort(nodes)
            found.append((nodes[ranks], trie.counts()[ranks]))
        return found


voices_of = remember(Voices)


def _unite(tries: list[Trie], numbers: list[Ids], types: int) -> tuple[Trie, list[Nodes]]:
    """The union of the tries, and each one's nodes within it. `numbers` renumber their tokens."""
    places = [np.resize(found, trie.levels[-1]) for trie, found in zip(tries, numbers, strict=True)]
    links = [(trie.parents(), trie.last_tokens()) for trie in tries]
    levels, parents = [0, 1, types], [np.zeros(types, np.int64)]
    for length in range(2, tries[0].order + 2):
        keys = [
            place[parent[trie.level(length)]].astype(np.int64) * types + place[token[trie.level(length)]]
            for trie, place, (parent, token) in zip(tries, places, links, strict=True)
        ]
        distinct, found = np.unique(np.concatenate(keys), return_inverse=True)
        for trie, place, part in zip(
            tries, places, np.split(found, np.cumsum([len(k) for k in keys[:-1]])), strict=True
        ):
            place[trie.level(length)] = levels[-1] + part
        parents.append(distinct // types)
        levels.append(levels[-1] + len(distinct))
    suffix, counts = np.zeros(levels[-1], np.int32), np.zeros(levels[-1] + 1, np.int64)
    for trie, place in zip(tries, places, strict=True):
        suffix[place] = place[trie.suffix]
        counts[place + 1] += trie.counts()
    first_child = np.append(1, np.cumsum(np.bincount(np.concatenate(parents), minlength=levels[-2])))
    return Trie(
        tuple(levels), suffix, first_child.astype(np.int32), np.cumsum(counts).astype(np.int32)
    ), places
