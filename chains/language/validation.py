"""Checking that a chain from outside cannot lead a kernel astray."""

from collections.abc import Iterator

import numpy as np

from chains import threads
from chains.kernels import kernel
from chains.language.chain import Chain
from chains.language.source import ESCAPE
from chains.language.tokens import FIRST_WORD, START
from chains.language.trie import Nodes


def is_well_shaped(chain: Chain) -> bool:
    """What can be told from the header alone, which is all that scoring needs."""
    model, trie, levels = chain.model, chain.model.trie, chain.model.trie.levels
    return (
        trie.order == chain.settings.order
        and levels[:2] == (0, 1)
        and levels[2] > FIRST_WORD
        and list(levels) == sorted(levels)
        and len(trie.suffix) == len(model.probability) == len(trie.cumulative) - 1 == levels[-1]
        and len(model.backoff) == len(trie.first_child) - 1 == trie.contexts
    )


def is_sound(chain: Chain) -> bool:
    """Whether the arrays of a well-shaped chain hold together."""
    return all(_checks(chain))


def _checks(chain: Chain) -> Iterator[bool | np.bool_]:
    """Each check may rely on those before it."""
    model, trie, types = chain.model, chain.model.trie, chain.vocabulary.types
    levels = trie.levels
    yield trie.first_child[list(levels[:-1])].tolist() == list(levels[1:])
    yield _rises(trie.first_child) and _rises(trie.cumulative) and trie.cumulative[0] == 0
    yield trie.cumulative[START + 1] > trie.cumulative[START] and chain.token_count > 0
    yield 0 <= model.probability.min() <= model.probability.max() <= 1
    yield 0 <= model.backoff.min() <= model.backoff.max() < np.inf
    yield not trie.suffix[: levels[2]].any()
    for length in range(2, trie.order + 2):
        suffixes = trie.suffix[trie.level(length)]
        yield not len(suffixes) or levels[length - 1] <= suffixes.min() <= suffixes.max() < levels[length]
    parts = threads.slices(1, trie.contexts)
    yield all(threads.spread(lambda part: _children_agree(trie.suffix, trie.first_child, *part), parts))
    if source := chain.source:
        starts = source.text_starts
        yield len(starts) == len(source.names) + 1 and starts[0] == 0 and starts[-1] == len(source.short)
        yield _rises(starts) and np.count_nonzero(source.short == ESCAPE) == len(source.long)
        ids = source.ids()
        yield ids[0] == START and ids.min() >= START and ids.max() < len(types)


def _rises(values: np.ndarray) -> bool:
    return bool((values[1:] >= values[:-1]).all())


@kernel
def _children_agree(suffix: Nodes, first_child: Nodes, first: int, stop: int) -> bool:
    """Whether each context's children are in order, and their suffixes are children of its suffix."""
    sound = True
    for context in range(first, stop):
        previous = first_child[suffix[context]] - 1
        for child in range(first_child[context], first_child[context + 1]):
            sound &= suffix[child] > previous
            previous = suffix[child]
        sound &= previous < first_child[suffix[context] + 1]
    return sound
