"""Cosine Delta, the stylometrist's usual measure, as a second opinion."""

from dataclasses import dataclass

import numpy as np

from chains.attribution.layout import Indices, Layout
from chains.attribution.standard import Doubles
from chains.attribution.tokens import Floats
from chains.attribution.views import RANKED_WORDS, Viewed


@dataclass(frozen=True)
class Delta:
    means: Floats
    spreads: Floats
    profiles: Floats
    """For each candidate, the mean z-scores of the commonest words, scaled to length 1."""

    def distances(self, text: Viewed) -> Doubles:
        scores = _unit((_frequencies(text, 0, len(text.text.ids)) - self.means) / self.spreads)
        return 1 - (self.profiles * scores).sum(axis=1).astype(float)


def word_frequencies(corpus: Viewed, layout: Layout) -> Floats:
    """By chunk and ranked word."""
    return np.array([_frequencies(corpus, *span) for span in layout.windows[: layout.chunks].tolist()])


def learn_delta(chunks: Floats, authors: Indices) -> Delta:
    profiles = np.array([chunks[authors == author].mean(axis=0) for author in range(authors[-1] + 1)])
    means, spreads = profiles.mean(axis=0), chunks.std(axis=0)
    spreads[spreads == 0] = np.inf
    return Delta(means, spreads, _unit((profiles - means) / spreads))


def _frequencies(text: Viewed, start: int, stop: int) -> Floats:
    ids = text.text.ids[start:stop]
    ranks = text.ranks[ids[text.is_word[ids]]]
    counts = np.bincount(ranks + 1, minlength=RANKED_WORDS + 2)[1:-1]  # Without names and rare words.
    return (counts / max(1, len(ranks))).astype(np.float32)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)
