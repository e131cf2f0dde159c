"""Backward weights: from each state, the chance that a free walk would go on to meet the constraints.

Multiplying each step's odds by the weight of where it leads gives the chain conditioned on the constraints
(Doob's h-transform). A state here is a state of the chain together with one of the phrase automaton.
"""

from typing import NamedTuple

import numpy as np

from chains.kernels import kernel
from chains.language.tokens import START, Ids
from chains.language.trie import Nodes, Probabilities
from chains.synthesis.graph import ESCAPE, Edges, Graph
from chains.synthesis.lexicon import Flags, Ruler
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
    """The joint state of each chain state (row) and automaton state (column)."""
    weight: Probabilities
    """For each length so far (row) and joint state. The last row serves for all greater lengths."""


class _Links(NamedTuple):
    source: Nodes
    target: Nodes
    probability: Probabilities
    length: Ids


NO_GUIDE = Guide(np.zeros((0, 0), np.int32), np.zeros((0, 0), np.float32))


class Product:
    """The joint states that a walk may reach from one beginning, and the links between them."""

    def __init__(self, graph: Graph, automaton: Automaton, ruler: Ruler, state: int, phase: int) -> None:
        edges, anywhere = graph.edges, graph.layout.anywhere
        if len(automaton.accepting) * len(edges.last_token) > _MOST_CELLS:
            raise TooLargeError
        states = graph.layout.reachable(state)
        # The token that led to a state leaves the automaton in one of a few phases. The last row is for none.
        possible = np.ones((automaton.after.shape[1] + 1, len(automaton.accepting) + 1), np.bool_)
        possible[:-1] = False
        possible[np.arange(len(possible) - 1), automaton.after] = True
        kinds = np.where(edges.last_token == START, np.int32(-1), automaton.kind[edges.last_token])
        possible[kinds[state], phase] = True
        possible = np.ascontiguousarray(possible[:, :-1])  # The last column took DEAD.
        self.joint = np.zeros((len(edges.last_token), len(automaton.accepting)), np.int32)
        self.states, room = _number(edges.first, states, kinds, possible, self.joint)
        if room > _MOST_CELLS // 4:
            raise TooLargeError
        links = _Links._make(np.empty(room * (1 + anywhere), kind) for kind in ("i4", "i4", "f4", "i4"))
        count = _link(edges, automaton, ruler, anywhere, states, self.joint, links)
        self.links = _Links._make(column[:count] for column in links)
        self.begin = int(self.joint[state, phase])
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
def _number(first: Nodes, states: Nodes, kinds: Ids, possible: Flags, joint: Nodes) -> tuple[int, int]:
    """Number each state's possible phases. Returns how many there are, and the most links they can have."""
    count, links = DONE + 1, 0
    for state in states:
        for phase in range(possible.shape[1]):
            if possible[kinds[state], phase]:
                joint[state, phase] = count
                count += 1
                links += first[state + 1] - first[state]
    return count, links


@kernel
def _link(
    edges: Edges,
    automaton: Automaton,
    ruler: Ruler,
    anywhere: bool,
    states: Nodes,
    joint: Nodes,
    links: _Links,
) -> int:
    """Fill `links` in order of source, and return their number."""
    first, last_token, tokens, targets, final, probability, _ = edges
    kind, after, accepting = automaton
    size, leads, follows = ruler
    source, target, odds, lengths = links
    count = 0
    for state in states:
        leading = leads[last_token[state]]
        for phase in range(joint.shape[1]):
            current = joint[state, phase]
            for edge in range(first[state], first[state + 1] if current else 0):
                token, following = tokens[edge], after[phase, kind[tokens[edge]]]
                if following < 0 or probability[edge] == 0:
                    continue
                length = 0 if token == ESCAPE else size[token] + (leading & follows[token])
                if final[edge] and accepting[following]:
                    source[count], target[count] = current, DONE
                    odds[count], lengths[count] = probability[edge], length
                    count += 1
                if anywhere or not final[edge]:
                    source[count], target[count] = current, joint[targets[edge], following]
                    odds[count], lengths[count] = probability[edge], length
                    count += 1
    return count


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
