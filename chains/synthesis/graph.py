"""A chain as the walk sees it: states, and edges with their odds."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chains.kernels import kernel
from chains.language.tokens import END, ROOT, START, UNKNOWN, Ids
from chains.language.trie import Nodes, Probabilities
from chains.synthesis.lexicon import LETTER, NOT_A_WORD, WORD, Flags, Lexicon
from chains.synthesis.memory import remember, remember_briefly
from chains.synthesis.request import Dials
from chains.synthesis.voices import Floats, Voices

ESCAPE = ROOT  # The token of an edge that backs off to a shorter context and writes nothing.

SIDES = 2**30

_COLDEST = 0.05
_FAINTEST = 1e-20  # However cold the dial, an observed transition stays possible for a constraint to use.
_WELL_PUNCTUATED = 0.8


class Ending(Enum):
    """Where a walk may stop."""

    SENTENCE = auto()
    SEQUENCE = auto()  # Also after a heading or other fragment.
    WORD = auto()
    CHARACTER = auto()


class Edges(NamedTuple):
    first: Nodes
    """The edges of state s run from `first[s]` up to `first[s + 1]`, in the order of their tokens."""
    last_token: Ids
    """For each state, the token that led to it."""
    token: Ids
    target: Nodes
    final: Flags
    probability: Probabilities
    dice: Nodes
    """Walker's alias table: an edge drawn evenly stands `dice[e, 0]` times in SIDES, else `dice[e, 1]`."""


class Layout:
    """The graph without its odds. States keep the numbers that they have in the trie."""

    def __init__(self, lexicon: Lexicon, order: int, smoothed: bool, ending: Ending) -> None:
        voices = lexicon.voices
        trie = self.trie = voices.trie.truncated(order)
        self.anywhere = ending in (Ending.WORD, Ending.CHARACTER)
        self.opening = START if order else ROOT
        self.node = np.arange(trie.levels[-1], dtype=np.int32)
        """The trie's node for each edge."""
        self.state, self.token = voices.parents[: len(self.node)], voices.tokens[: len(self.node)]
        self.target = self._targets()
        self.final = self._finals(lexicon, ending)
        self.closed = np.zeros(0, np.intp)
        """Edges that the walk may not take."""
        prose = voices.settings.split == "sentence" and lexicon.punctuated >= _WELL_PUNCTUATED
        if ending is Ending.SENTENCE and prose and order:
            ends = np.flatnonzero(self.token == END)
            self.closed = ends[~lexicon.concludes[self.token[self.state[ends]]]]
        self.last_token = np.append(self.token[: trie.contexts], np.int32(START))
        self.last_token[ROOT] = START
        if order and not voices.has_ends and not self.anywhere:
            self._add_opening(lexicon)
        if smoothed:
            self._add_escapes(voices)
        self.first = np.append(0, np.cumsum(np.bincount(self.state, minlength=trie.contexts + 1))).astype(
            np.int32
        )

    def reachable(self, state: int) -> Nodes:
        """In order, the states that a walk can reach from this one or from the opening."""
        seen = self._from_opening
        if not seen[state]:
            _spread_from(self.first, self.target, state, seen := seen.copy())
        return np.flatnonzero(seen).astype(np.int32)

    @cached_property
    def _from_opening(self) -> Flags:
        seen = np.zeros(len(self.last_token), np.bool_)
        _spread_from(self.first, self.target, int(self.opening), seen)
        return seen

    def _targets(self) -> Nodes:
        trie = self.trie
        resting = np.arange(trie.contexts, dtype=np.int32)
        for length in range(1, trie.order + 1):  # A context that was never continued backs off.
            level = trie.level(length)
            dead = np.flatnonzero(np.diff(trie.first_child[level.start : level.stop + 1]) == 0) + level.start
            resting[dead] = resting[trie.suffix[dead]] if length > 1 else START
        targets = np.append(resting, resting[trie.suffix[trie.contexts :]])
        targets[self.token == END] = self.opening
        return targets

    def _finals(self, lexicon: Lexicon, ending: Ending) -> Flags:
        if ending is Ending.WORD and (lexicon.role == LETTER).any():
            return (lexicon.role != LETTER)[self.token]
        if self.anywhere:
            return (lexicon.role != NOT_A_WORD if ending is Ending.CHARACTER else lexicon.role == WORD)[
                self.token
            ]
        if lexicon.voices.has_ends:
            return self.token == END
        # Without end markers, a sentence ends at a full stop, or at the closing mark that usually follows it.
        closing, counts = lexicon.closes[self.token] > 0, lexicon.voices.counts[: len(self.node)]
        enclosed = np.bincount(self.state, np.where(closing, counts, -counts), self.trie.contexts) > 0
        stops = lexicon.terminal[self.token]
        return (stops & ~enclosed[self.target]) | (closing & stops[self.state])

    def _add_opening(self, lexicon: Lexicon) -> None:
        """One more state, which leads wherever a sentence has begun, and not only to a text's first word."""
        top = self.trie.level(self.trie.order + 1)
        begins = np.zeros(self.trie.contexts, np.bool_)
        begins[self.target[top][self.final[top]]] = begins[START] = True
        edges = np.flatnonzero(begins[self.state])
        edges = edges[np.argsort(self.token[edges], kind="stable")]
        self.opening = self.trie.contexts
        self._insert(
            np.full(len(edges), len(self.node)),
            self.opening,
            edges,
            self.token[edges],
            self.target[edges],
            self.final[edges],
        )

    def _add_escapes(self, voices: Voices) -> None:
        states = np.flatnonzero(np.diff(self.trie.first_child))[1:]
        shorter = ROOT if voices.chains[0].model.flat else self.trie.suffix[states]
        self._insert(self.trie.first_child[states], states, -1, ESCAPE, shorter, False)

    def _insert(self, places: np.ndarray, *values: np.ndarray | int) -> None:
        for name, value in zip(("state", "node", "token", "target", "final"), values, strict=True):
            setattr(self, name, np.insert(getattr(self, name), places, value))


layout_of = remember(Layout)


class Graph:
    def __init__(self, lexicon: Lexicon, dials: Dials, ending: Ending) -> None:
        layout = self.layout = layout_of(lexicon, dials.order, dials.smoothed, ending)
        power = 1 / max(dials.temperature, _COLDEST)
        if dials.smoothed:
            weights, escapes = _smoothed_weights(lexicon.voices, layout, dials, power)
        else:
            weights = lexicon.voices.blended_counts(dials.weights)[: layout.trie.levels[-1]]
            weights = weights if power == 1 else weights**power
        weights[layout.closed] = 0
        if len(layout.node) > len(weights):
            weights = weights[layout.node]
            if dials.smoothed:
                weights[layout.node < 0] = escapes[layout.state[layout.node < 0]]
        odds, dice = np.empty(len(weights), np.float32), np.empty((len(weights), 2), np.int32)
        if dials.top_p < 1:
            _keep_nucleus(layout.first, layout.node, float(dials.top_p), weights)
        _normalise(layout.first, weights, _FAINTEST * (power > 1), odds, dice)
        self.edges = Edges(
            layout.first, layout.last_token, layout.token, layout.target, layout.final, odds, dice
        )

    def follow(self, state: int, token: int) -> int | None:
        """The state after `token`, if that has been seen after `state` and some voice goes on from it."""
        first, stop = self.edges.first[state : state + 2]
        edge = first + np.searchsorted(self.edges.token[first:stop], np.int32(token))
        if edge == stop or self.edges.token[edge] != token or token == UNKNOWN:
            return None
        target = int(self.edges.target[edge])
        return target if self.edges.probability[slice(*self.edges.first[target : target + 2])].any() else None


_usual_graph, _tuned_graph = remember(Graph), remember_briefly(Graph)


def graph_of(lexicon: Lexicon, dials: Dials, ending: Ending) -> Graph:
    """A dial that is being turned leaves many graphs that no one will ask for again."""
    return (_usual_graph if dials.temperature == dials.top_p == 1 else _tuned_graph)(lexicon, dials, ending)


@kernel
def _normalise(first: Nodes, weights: Floats, faintest: float, odds: Probabilities, dice: Nodes) -> None:
    """Fill `odds` and `dice`, using up `weights`. No edge with any weight gets less than `faintest`."""
    for state in range(len(first) - 1):
        low, high = first[state], first[state + 1]
        if high - low == 1:
            odds[low], dice[low, 0], dice[low, 1] = weights[low] > 0, SIDES, low
            continue
        total = 1e-300
        for edge in range(low, high):
            total += weights[edge]
        for edge in range(low, high):
            share = weights[edge] / total
            odds[edge], weights[edge] = max(share, faintest * (weights[edge] > 0)), share * (high - low)
            dice[edge, 0], dice[edge, 1] = SIDES, edge
        giver = low
        while giver < high and weights[giver] < 1:
            giver += 1
        for edge in range(low, high):
            short = edge if dice[edge, 1] == edge else giver
            # A giver that has fallen short is topped up in its turn.
            while giver < high and weights[short] < 1:
                dice[short, 0], dice[short, 1] = int(weights[short] * SIDES), giver
                weights[giver] -= 1 - weights[short]
                short = giver
                while giver < high and weights[giver] < 1:
                    giver += 1


@kernel
def _keep_nucleus(first: Nodes, node: Nodes, top_p: float, weights: Floats) -> None:
    """Keep each state's likeliest edges that together reach `top_p`. Backing off comes last."""
    for state in range(len(first) - 1):
        low, high = first[state], first[state + 1]
        total, least = 0.0, np.inf
        for edge in range(low, high):
            total, least = total + weights[edge], min(least, weights[edge])
        enough = (top_p - 1e-9) * total
        if high - low < 2 or total - least < enough:
            continue
        before = 0.0
        for place in np.argsort(-weights[low:high] * (node[low:high] >= 0), kind="mergesort"):
            weight = weights[low + place]
            weights[low + place] = weight * (before == 0 or before < enough)
            before += weight


@kernel
def _spread_from(first: Nodes, targets: Nodes, state: int, seen: Flags) -> None:
    """Mark the states that can be reached from this one."""
    queue = np.empty(len(seen) + 1, np.int32)
    queue[0], seen[state], count = state, True, 1
    for done in range(len(seen)):
        if done == count:
            break
        for target in targets[first[queue[done]] : first[queue[done] + 1]]:
            queue[count] = target
            count += not seen[target]
            seen[target] = True


def _smoothed_weights(voices: Voices, layout: Layout, dials: Dials, power: float) -> tuple[Floats, Floats]:
    """Each node's probability raised to `power`, and each context's sum of those of its unseen tokens."""
    trie, flat = layout.trie, voices.chains[0].model.flat
    probability = voices.blended_probabilities(dials.weights)[: trie.levels[-1]]
    probability[ROOT] = 0
    if flat and trie.order:
        unigrams = probability[: trie.levels[2]]
        unigrams[unigrams > 0] = 1 / np.count_nonzero(unigrams)
    weights = probability**power
    weights[UNKNOWN] = 0
    escapes, totals = np.zeros((2, trie.contexts))
    totals[ROOT] = weights[trie.level(1)].sum()
    for length in range(2, trie.order + 2):
        nodes, contexts = trie.level(length), trie.level(length - 1)
        lower = voices.tokens[nodes] if flat else trie.suffix[nodes]
        seen, seen_lower, weight, weight_lower = (
            np.bincount(voices.parents[nodes] - contexts.start, values, contexts.stop - contexts.start)
            for values in (probability[nodes], probability[lower], weights[nodes], weights[lower])
        )
        backoff = (1 - seen).clip(min=0) / (1 - seen_lower).clip(min=1e-7)
        escapes[contexts] = backoff**power * (
            totals[ROOT if flat else trie.suffix[contexts]] - weight_lower
        ).clip(min=0)
        totals[contexts] = weight + escapes[contexts]
    return weights, escapes
