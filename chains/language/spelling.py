"""How a corpus writes its punctuation, so that generated text can be written the same way."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chains.language.characters import CLOSER, OPENER, PHRASED, SYMBOL, kind_of
from chains.language.tokens import tokenize

_SAMPLES = 4
_SAMPLE_LENGTH = 25_000


class Mark(NamedTuple):
    spelling: str
    space_before: bool
    space_after: bool


HouseStyle = dict[str, Mark]


def is_word(token: str) -> bool:
    return kind_of(token[0]) <= PHRASED or token[0] == "'"


def usual_mark(token: str) -> Mark:
    kind = kind_of(token[0])
    wide = "\u3000" <= token[0] <= "\uffef"
    joins_before = wide or token == "—" or kind >= CLOSER
    return (
        Mark(token, not joins_before, not (wide or token in "—-¿¡" or kind == OPENER))
        if kind >= SYMBOL
        else Mark(token, True, True)
    )


def learn_house_style(texts: Sequence[str], unit: str) -> HouseStyle:
    """Each mark's commonest spelling and spacing, in samples from the middle of a few texts."""
    if unit == "spaced":
        return {}
    chosen = sorted(texts, key=len)[-_SAMPLES:]
    middles = [(text, max(0, len(text) - _SAMPLE_LENGTH) // 2) for text in chosen]
    sample = "\n\n".join(text[start : start + _SAMPLE_LENGTH] for text, start in middles)
    tokens = tokenize(sample)
    words = np.array([is_word(token) for token in tokens.types], np.bool_)
    gaps = np.sign(tokens.starts[1:] - tokens.ends[:-1]) * 2 - 1
    left, right = tokens.ids[:-1], tokens.ids[1:]
    say = np.where(
        words, 1, 0.001
    )  # Another mark has habits of its own, so it counts only where no word does.
    votes_before = np.bincount(right, gaps * say[left], len(words))
    votes_after = np.bincount(left, gaps * say[right], len(words))
    style = {"'": Mark("’" if sample.count("’") > sample.count("'") else "'", False, False)}
    for mark in np.flatnonzero(~words).tolist():
        token = tokens.types[mark]
        usual = usual_mark(token)
        places = np.flatnonzero(tokens.ids == mark)[:50]
        spellings = Counter(sample[tokens.starts[place] : tokens.ends[place]] for place in places)
        style[token] = Mark(
            " ".join(spellings.most_common(1)[0][0].split()),
            bool(votes_before[mark] > 0) if votes_before[mark] else usual.space_before,
            bool(votes_after[mark] > 0) if votes_after[mark] else usual.space_after,
        )
    for opener, closer, straight in ('“”"', "‘’'"):  # Texts of mixed typography must not give mixed pairs.
        if opener in style and closer in style:
            spelling = straight if style[opener].spelling == straight else closer
            style[closer] = style[closer]._replace(spelling=spelling)
    return style
