"""The words that a sample starts with, and where they leave the walk."""

from dataclasses import dataclass

import numpy as np

from chains.language.spans import Offsets
from chains.language.tokens import END, FIRST_WORD, ROOT, START, UNKNOWN, Ids, encode
from chains.synthesis.graph import Graph
from chains.synthesis.lexicon import Lexicon


@dataclass(frozen=True)
class Prompt:
    text: str
    """As typed, with the gap after it if it closes a sentence."""
    ids: Ids
    starts: Offsets
    ends: Offsets
    unknown: list[str]

    @property
    def last_token(self) -> int:
        return int(self.ids[-1]) if len(self.ids) else START


def read_prompt(lexicon: Lexicon, typed: str) -> Prompt:
    settings, numbers = lexicon.voices.settings, lexicon.voices.vocabulary.numbers
    text = typed.strip()
    found = encode([text], settings, offsets=True)
    tokens: list[tuple[int, int, int]] = []
    unknown = []
    for token, start, end in zip(found.ids.tolist(), found.starts.tolist(), found.ends.tolist(), strict=True):
        if token >= FIRST_WORD:
            word = found.types[token]
            token = numbers.get(word) or lexicon.any_case.get(word.lower(), [UNKNOWN])[0]
            unknown += [word] * (token == UNKNOWN)
        if token != START:
            tokens.append((token, start, end))
    if tokens and tokens[-1][0] == END:
        last = next((token for token, _, _ in reversed(tokens[:-1]) if not lexicon.closes[token]), END)
        if lexicon.terminal[last] and settings.split == "sentence":
            text += lexicon.spellings[END]
        else:
            tokens.pop()
    if tokens and tokens[-1][0] != END and settings.unit == "char" and typed[-1] == " " and " " in numbers:
        tokens.append((numbers[" "], len(text), len(text) + 1))
        text += " "
    ids, starts, ends = np.array(tokens, np.int32).reshape(-1, 3).T.copy()
    return Prompt(text if tokens else "", ids, starts, ends, unknown)


def state_after(lexicon: Lexicon, graph: Graph, ids: Ids) -> int:
    """The longest context that the chain knows at the end of `ids`, in another case if that is longer."""
    order = graph.layout.trie.order
    if not len(ids) or ids[-1] == END:
        return graph.layout.opening
    tokens = [START if token == END else token for token in [START, *ids.tolist()]][-order - 1 :][
        1 - (len(ids) < order) :
    ]
    for first in range(len(tokens)):
        states = [ROOT]
        for token in tokens[first:]:
            cases = (
                [token, *lexicon.any_case[lexicon.types[token].lower()]] if token >= FIRST_WORD else [token]
            )
            reached = (graph.follow(state, case) for state in states for case in cases)
            states = list(dict.fromkeys(state for state in reached if state is not None))
        if states:
            return states[0]
    return ROOT
