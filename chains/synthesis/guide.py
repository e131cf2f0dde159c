"""Backward weights: from each state, the chance that a free walk would go on to meet the constraints.

Multiplying each step's odds by the weight of where it leads gives the chain conditioned on the constraints
(Doob's h-transform). A state here is a state of the chain together with one of the phrase automaton.
"""

from typing import NamedTuple

import numpy as np

from chains.kernels import kernel
from chains.language.tokens import Ids
from chains.language.trie import Nodes, Probabilities
from chains.synthesis.graph import ESCAPE, Edges, Graph
from chains.synthesis.lexicon import Ruler
from chains.synthesis.phrases import Automaton
from chains.synthesis.request import UNBOUNDED

DONE = 1  # The joint state of a finished sentence. 0 stands for one that was never reached.
CERTAIN = 1e25  # The weight of success: high, to keep the chances of several rare words within a float32.

_TOLERANCE = 1e-6
_MOST_SWEEPS = 10_000
_REFINING_STEPS = 12_000_000  # Edge visits to spend on precision, beyond those that reachability needs.
_MOST_STEPS = 1_500_000_000
_MOST_CELLS = 250_000_000


class TooLargeError(Exception):
    """The weights would take more time or memory than one request may."""


class Guide(NamedTuple):
    joint: Nodes
    """The joint state of each automaton state (row) and chain state (column)."""
    weight: Probabilities
    """For each length so far (row) and joint state. The last row serves for all greater lengths."""


class _Links(NamedTuple):
    source: Nodes
    target: Nodes
    probability: Probabilities
    length: Ids


NO_GUIDE = Guide(np.zeros((0, 0), np.int32), np.zeros((0, 0), np.float32))


class Product:
    """Every joint state that a walk can reach from one beginning."""

    def __init__(self, graph: Graph, automaton: Automaton, ruler: Ruler, state: int, phase: int) -> None:
        edges, anywhere = graph.edges, graph.layout.anywhere
        shape = (len(automaton.accepting), len(edges.last_token))
        room = min(shape[0] * len(edges.token) * (1 + anywhere), _MOST_CELLS // 4) + 2 * len(edges.token)
        if shape[0] * shape[1] > _MOST_CELLS:
            raise TooLargeError
        self.joint = np.zeros(shape, np.int32)
        links = _Links._make(np.empty(room, kind) for kind in ("i4", "i4", "f4", "i4"))
        queue = np.empty((min(room, self.joint.size) + DONE + 2, 2), np.int32)
        self.states, count = _explore(
            edges, automaton, ruler, anywhere, state, phase, self.joint, queue, links
        )
        if count < 0:
            raise TooLargeError
        self.links = _Links._make(column[:count] for column in links)
        self.begin = int(self.joint[phase, state])
        self._any_length: Guide | None = None

    def any_length(self) -> Guide:
        if self._any_length is None:
            weight = np.zeros((1, self.states), np.float32)
            weight[0, DONE] = CERTAIN
            sweeps = _REFINING_STEPS // (len(self.links.source) + 1)
            _settle(self.links, np.zeros(self.states, np.float32), sweeps, self.begin, weight[0])
            self._any_length = Guide(self.joint, weight)
        return self._any_length

    def within(self, least: int, most: int) -> Guide:
        """A row for each length. A greatest length too high to give rows to is left for the walk to check."""
        affordable = min(_MOST_STEPS // (len(self.links.source) + 1), _MOST_CELLS // self.states, 20_000)
        if least > affordable:
            raise TooLargeError
        most = most if most < affordable else UNBOUNDED
        weight = np.zeros((least + 1 if most == UNBOUNDED else most + 2, self.states), np.float32)
        if most == UNBOUNDED:
            weight[-1] = self.any_length().weight
        free = self.links.length == 0
        level, rising = (
            _Links._make(column[kept] for column in self.links) for kept in map(np.flatnonzero, (free, ~free))
        )
        sweeps = _REFINING_STEPS // (len(level.source) + 1) // len(weight)
        for length in range(len(weight) - 2, -1, -1):
            _step(rising, weight[length:])
            weight[length, DONE] = CERTAIN * (length >= least)
            _settle(level, weight[length].copy(), sweeps, 0, weight[length])
        return Guide(self.joint, weight)


@kernel
def _explore(
    edges: Edges,
    automaton: Automaton,
    ruler: Ruler,
    anywhere: bool,
    state: int,
    phase: int,
    joint: Nodes,
    queue: Nodes,
    links: _Links,
) -> tuple[int, int]:
    """Breadth first. Returns how many states and links there are, the latter -1 if `links` is too short."""
    first, last_token, tokens, targets, final, probability, _ = edges
    kind, after, accepting = automaton
    size, leads, follows = ruler
    source, target, odds, lengths = links
    current = DONE + 1
    queue[current, 0], queue[current, 1], joint[phase, state] = state, phase, current
    states, count = current + 1, 0
    while current < states:
        state, phase = queue[current, 0], queue[current, 1]
        if count + 2 * (first[state + 1] - first[state]) > len(source):
            return states, -1
        leading = leads[last_token[state]]
        for edge in range(first[state], first[state + 1]):
            token, following = tokens[edge], after[phase, kind[tokens[edge]]]
            if following < 0 or probability[edge] == 0:
                continue
            length = 0 if token == ESCAPE else size[token] + (leading & follows[token])
            if final[edge] and accepting[following]:
                source[count], target[count], odds[count], lengths[count] = (
                    current,
                    DONE,
                    probability[edge],
                    length,
                )
                count += 1
            if anywhere or not final[edge]:
                reached = joint[following, targets[edge]]
                if not reached:
                    queue[states, 0], queue[states, 1] = targets[edge], following
                    reached = joint[following, targets[edge]] = states
                    states += 1
                source[count], target[count], odds[count], lengths[count] = (
                    current,
                    reached,
                    probability[edge],
                    length,
                )
                count += 1
        current += 1
    return states, count


@kernel
def _step(links: _Links, weight: Probabilities) -> None:
    """Add to the first row of `weight` what comes by links that lengthen the text, from the later rows."""
    source, target, probability, length = links
    for i in range(len(source)):
        row = np.uint32(min(length[i], len(weight) - 1))
        weight[0, np.uint32(source[i])] += probability[i] * weight[row, np.uint32(target[i])]


@kernel
def _settle(links: _Links, base: Probabilities, sweeps: int, watched: int, weight: Probabilities) -> None:
    """Solve weight = base + links × weight by Gauss-Seidel.

    After `sweeps` it gives up precision, but goes on while new states gain weight and `watched` has none.
    """
    source, target, probability, _ = links
    for sweep in range(_MOST_SWEEPS):
        changed = grew = False
        total = np.float32(0)
        for i in range(len(source) - 1, -1, -1):
            total += probability[i] * weight[np.uint32(target[i])]
            state = np.uint32(source[i])
            if i == 0 or source[i - 1] != source[i]:
                total = min(total + base[state], np.float32(1e6 * CERTAIN))
                changed |= total - weight[state] > _TOLERANCE * total
                grew |= (weight[state] == 0) & (total > 0)
                weight[state] = total
                total = np.float32(0)
        if not changed or (sweep >= sweeps and (not grew or weight[watched] > 0)):
            break
