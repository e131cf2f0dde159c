"""Texts that seem to be in another language than the rest.

No language is known in advance. The commonest words of a language make up a quarter or more of any prose
in it, and a few hundredths of prose in another, so each text is measured by the corpus's own.
"""

from collections.abc import Sequence

import numpy as np

COMMON_WORDS = 30
LEAST_WORDS = 80
ODD_SHARE = 0.3  # of what the median text has
_SAMPLE = 20_000


def odd_ones(texts: Sequence[np.ndarray]) -> list[int]:
    """The indices of the texts that hardly use the words that most of the others use most."""
    samples = {
        index: words[:: 1 + len(words) // _SAMPLE]
        for index, words in enumerate(texts)
        if len(words) >= LEAST_WORDS
    }
    if len(samples) < 3:
        return []
    common = _commonest(np.concatenate([_commonest(words) for words in samples.values()]))
    shares = {index: (words[:, None] == common).sum() / len(words) for index, words in samples.items()}
    usual = np.median(list(shares.values()))
    return [index for index, share in shares.items() if share < ODD_SHARE * usual]


def _commonest(words: np.ndarray) -> np.ndarray:
    distinct, counts = np.unique(words, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:COMMON_WORDS]]
