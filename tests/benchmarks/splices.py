"""Texts of known mixed authorship, cut from novels that the fit has not seen."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

import chains

STRETCHES, SHORTEST, LONGEST = 8, 1000, 3000


@dataclass(frozen=True)
class Splice:
    prose: str
    word_starts: np.ndarray
    truth: np.ndarray
    """Each word's author."""


def novels(path):
    """Each author's three novels."""
    by_author = defaultdict(list)
    for text in sorted(chains.read(path), key=lambda text: text.name):
        by_author[text.author].append(text)
    return {author: texts for author, texts in by_author.items() if len(texts) == 3}


def word_starts(prose):
    return np.array([word.start() for word in re.finditer(r"\S+", prose)])


def passage(prose, words, random):
    """Cut at any word, so that no paragraph or sentence gives the join away."""
    starts = word_starts(prose)
    if len(starts) <= words:
        return prose
    first = random.integers(len(starts) - words)
    return prose[starts[first] : starts[first + words]].strip()


def splice(held_out, random):
    """`held_out` maps authors to prose. Each has a stretch, and no author follows themselves."""
    order = list(random.permutation(list(held_out)))
    while len(order) < STRETCHES:
        order.append(random.choice([author for author in held_out if author != order[-1]]))
    pieces = [passage(held_out[author], random.integers(SHORTEST, LONGEST + 1), random) for author in order]
    prose = " ".join(pieces)
    return Splice(prose, word_starts(prose), np.repeat(order, [len(piece.split()) for piece in pieces]))


def draw(by_author, count, random):
    """Two or three authors: two novels of each as known texts, and the third held out."""
    known, held_out = [], {}
    for author in random.choice(sorted(by_author), count, replace=False).tolist():
        hidden = random.integers(3)
        held_out[author] = by_author[author][hidden].prose
        known += [text for number, text in enumerate(by_author[author]) if number != hidden]
    return known, held_out
