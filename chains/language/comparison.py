"""Plain likelihoods of one text under several chains, made comparable."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from chains.errors import InputError
from chains.language.chain import Chain
from chains.language.scoring import Score, encode_questioned, score
from chains.language.spans import Offsets
from chains.language.texts import Texts
from chains.language.tokens import START
from chains.language.vocabulary import Vocabulary

_IMPOSSIBLE_BITS = -64.0  # Stands in for log 0 when tokens are coloured.


@dataclass(frozen=True)
class Comparison:
    scores: dict[str, Score]
    posterior: dict[str, float]
    """By Bayes' rule, taking the chains at their word. All zero if the text is impossible under each."""
    starts: Offsets
    ends: Offsets

    @property
    def best(self) -> str | None:
        return max(self.posterior, key=self.posterior.__getitem__) if any(self.posterior.values()) else None

    @property
    def log2(self) -> NDArray[np.float64]:
        """A row for each candidate and a column for each token."""
        return np.stack([found.log2 for found in self.scores.values()])

    def favoured(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """For each token, the candidate who expected it most, and their lead in bits over the next."""
        bits = self.log2.clip(min=_IMPOSSIBLE_BITS)
        top = np.sort(bits, axis=0)[-2:]
        return bits.argmax(axis=0), top[-1] - top[0]


def compare(
    chains: Mapping[str, Chain], text: Texts, priors: Mapping[str, float] | None = None
) -> Comparison:
    """Score over the union of the vocabularies, so that a chain gains nothing by knowing few words.

    Each chain's unknown token is shared evenly among the words that only others know, plus one.
    """
    if len({(c.settings.unit, c.settings.lowercase, c.settings.split) for c in chains.values()}) != 1:
        raise InputError("Chains can be compared only if they have the same unit, case and split.")
    weights = np.array([(priors or {}).get(name, 1.0) for name in chains], np.float64)
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise InputError("Priors must be numbers from 0 up, and not all 0.")
    sequences = encode_questioned(text, next(iter(chains.values())).settings, offsets=True)
    union = _union_size(tuple(ref(chain.vocabulary) for chain in chains.values()))
    scores = {
        name: score(chain, sequences, union - chain.vocabulary_size + 1) for name, chain in chains.items()
    }
    with np.errstate(divide="ignore"):
        joint = np.log2(weights) + [found.log2_likelihood for found in scores.values()]
    posterior = (
        np.exp2(joint - np.logaddexp2.reduce(joint)) if joint.max() > -np.inf else np.zeros(len(joint))
    )
    predicted = sequences.ids != START
    return Comparison(
        scores,
        dict(zip(chains, posterior.tolist(), strict=True)),
        sequences.starts[predicted],
        sequences.ends[predicted],
    )


@lru_cache(maxsize=16)
def _union_size(vocabularies: tuple[ref[Vocabulary], ...]) -> int:
    """Weak references, so that remembering the size keeps no chain open."""
    return len(set().union(*(vocabulary.numbers for held in vocabularies if (vocabulary := held()))))
