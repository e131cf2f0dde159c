"""One step at a time: the odds of the next token."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from chains.errors import InputError
from chains.language.chain import Chain
from chains.language.tokens import END
from chains.synthesis.generation import prepare
from chains.synthesis.graph import ESCAPE, Ending, Graph, graph_of
from chains.synthesis.prompt import read_prompt, state_after
from chains.synthesis.request import Request
from chains.synthesis.voices import Floats


class Option(NamedTuple):
    token: int
    """Pass it back in `picked` to take this step."""
    spelling: str
    """Empty for the end of a sentence."""
    probability: float


@dataclass(frozen=True)
class Step:
    text: str
    options: list[Option]
    """The likeliest, first."""
    others: int
    """How many more tokens could come next."""
    rolled: int
    """A token drawn by the odds, from all of them."""


def next_odds(
    chains: Chain | Iterable[Chain], picked: Sequence[int] = (), top: int = 12, **options: Any
) -> Step:
    """What can follow `start` and then the `picked` tokens, under the dials of `Request`."""
    request = Request(**options)
    lexicon, dials = prepare(chains, request)
    if not all(END <= token < len(lexicon.types) for token in picked):
        raise InputError("Those steps were taken on another chain; start again.")
    prompt, ids = read_prompt(lexicon, request.start), np.array(picked, np.int32)
    graph = graph_of(lexicon, dials, Ending.SEQUENCE)
    odds = _odds(graph, state_after(lexicon, graph, np.append(prompt.ids, ids)), len(lexicon.types))
    possible = np.flatnonzero(odds)
    if not len(possible):
        raise InputError(
            "No voice in the blend goes on from there; take a step back, or raise a voice's share."
        )
    likeliest = possible[np.argsort(-odds[possible], kind="stable")[:top]].tolist()
    rng = np.random.default_rng(None if request.seed is None else [request.seed, len(picked)])
    return Step(
        prompt.text + lexicon.write(ids, prompt.last_token)[0],
        [
            Option(token, "" if token == END else lexicon.spellings[token], float(odds[token]))
            for token in likeliest
        ],
        len(possible) - len(likeliest),
        int(rng.choice(len(odds), p=odds / odds.sum())),
    )


def _odds(graph: Graph, state: int, types: int) -> Floats:
    edges = slice(*graph.edges.first[state : state + 2])
    tokens = graph.edges.token[edges]
    odds = np.bincount(tokens, graph.edges.probability[edges], types).astype(np.float64)
    if odds[ESCAPE]:
        unseen = _odds(graph, graph.edges.target[edges][0], types)
        unseen[tokens] = 0
        odds += odds[ESCAPE] * unseen / max(unseen.sum(), 1e-300)
        odds[ESCAPE] = 0
    return odds
