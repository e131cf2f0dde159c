"""Required, closing and banned phrases, as a small automaton that reads a sentence token by token."""

import difflib
import re
from typing import NamedTuple

import numpy as np

from chains.errors import InputError
from chains.language.tokens import END, UNKNOWN, Ids, tokenize
from chains.synthesis.graph import ESCAPE
from chains.synthesis.lexicon import NOT_A_WORD, Flags, Lexicon
from chains.synthesis.memory import remember

Phrase = tuple[frozenset[int], ...]
"""For each position, the tokens that may stand there."""

DEAD = -1
_MOST_STATES = 2_000


class Automaton(NamedTuple):
    kind: Ids
    """For each token, its column in `after`. Tokens that no phrase tells apart share one."""
    after: Ids
    """The next state, or DEAD. A sentence begins in state 0."""
    accepting: Flags


class Wanted(NamedTuple):
    """What one sentence must and must not hold."""

    required: tuple[Phrase, ...] = ()
    ending: Phrase = ()
    banned: tuple[Phrase, ...] = ()


def find_phrase(lexicon: Lexicon, typed: str) -> Phrase:
    """A phrase to require: each word in the case typed if the chain knows that, and letters in any case."""
    settings, numbers = lexicon.voices.settings, lexicon.voices.vocabulary.numbers
    phrase = []
    for word in tokenize(typed, settings.unit, settings.lowercase).words():
        as_typed = word in numbers and settings.unit != "char"
        tokens = [numbers[word]] if as_typed else lexicon.any_case.get(word.lower())
        if not tokens:
            alike = [known for known in lexicon.any_case if known[0] == word.lower()[0]]
            near = difflib.get_close_matches(word.lower(), alike[:5000], n=3)
            remedy = f"try {' or '.join(f'“{known}”' for known in near)}" if near else "choose another"
            raise InputError(f"“{word}” is not in the texts, so the chain cannot write it; {remedy}.")
        phrase.append(frozenset(tokens))
    return tuple(phrase)


@remember
def find_banned(lexicon: Lexicon, typed: tuple[str, ...]) -> tuple[Phrase, ...]:
    """Phrases to ban, in any case. A word is banned inside compounds and possessives too."""
    unit = lexicon.voices.settings.unit
    phrases = [tokenize(phrase, unit, lowercase=True).words() for phrase in typed]
    banned = [
        tuple(frozenset(lexicon.any_case.get(word, ())) for word in words)
        for words in phrases
        if len(words) > 1
    ]
    if single := {words[0] for words in phrases if len(words) == 1}:
        compounds = {word for word in lexicon.any_case if "-" in word or "'" in word}
        single |= {word for word in compounds if not single.isdisjoint(re.split("['-]", word))}
        banned.append((frozenset(token for word in single for token in lexicon.any_case.get(word, ())),))
    return tuple(phrase for phrase in banned if all(phrase))


def holds(ids: list[int], phrase: Phrase) -> bool:
    windows = (ids[start : start + len(phrase)] for start in range(len(ids) - len(phrase) + 1))
    return any(
        all(token in allowed for token, allowed in zip(window, phrase, strict=True)) for window in windows
    )


@remember
def automaton_of(lexicon: Lexicon, wanted: Wanted, in_turn: bool) -> Automaton:
    """By subset construction: a state is the required phrases seen, and how far each phrase has got.

    `in_turn` asks for the required phrases in the order given, which needs far fewer states.
    """
    phrases = [*wanted.required, wanted.ending, *wanted.banned]
    closing = len(wanted.required)
    kind, examples = _kinds(lexicon, phrases)
    states: list[tuple[frozenset[int], frozenset[tuple[int, int]]]] = [(frozenset(), frozenset())]
    numbers, rows = {states[0]: 0}, []
    for seen, partial in states:
        row = []
        for token in examples:
            live = partial | {(n, 0) for n in range(len(phrases))}
            grown = {(n, i + 1) for n, i in live if i < len(phrases[n]) and token in phrases[n][i]}
            whole = {n for n, i in grown if i == len(phrases[n])}
            now_seen = seen | {n for n in whole if n < closing and (not in_turn or n == len(seen))}
            grown = {(n, i) for n, i in grown if n not in now_seen and (n == closing or n not in whole)}
            if lexicon.role[token] == NOT_A_WORD:  # Closing punctuation may follow the ending.
                grown |= partial & {(closing, len(wanted.ending))}
            following = (seen, partial) if token == ESCAPE else (now_seen, frozenset(grown))
            if max(whole, default=0) > closing:
                row.append(DEAD)
                continue
            if following not in numbers:
                numbers[following] = len(states)
                states.append(following)
            row.append(numbers[following])
        rows.append(row)
        if len(states) > _MOST_STATES:
            raise InputError("There are too many required or banned phrases to follow at once; drop some.")
    accepting = [
        len(seen) == closing and (not wanted.ending or (closing, len(wanted.ending)) in partial)
        for seen, partial in states
    ]
    return Automaton(kind, np.array(rows, np.int32), np.array(accepting))


def _kinds(lexicon: Lexicon, phrases: list[Phrase]) -> tuple[Ids, list[int]]:
    """Each token's column, and one token of each column."""
    kind = (lexicon.role == NOT_A_WORD).astype(np.int32)
    examples = [UNKNOWN, END, ESCAPE]  # Any other word, and any other mark.
    kind[ESCAPE] = 2
    sets = list({allowed for phrase in phrases for allowed in phrase})
    columns: dict[tuple[bool, ...], int] = {}
    for token in sorted(frozenset().union(*sets)):
        signature = (bool(kind[token]), *(token in allowed for allowed in sets))
        if signature not in columns:
            columns[signature] = len(examples)
            examples.append(token)
        kind[token] = columns[signature]
    return kind, examples
