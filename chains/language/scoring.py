"""The likelihood of a text under a chain."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from chains.errors import InputError
from chains.language.settings import Settings
from chains.language.stationary import stationary_tokens
from chains.language.texts import Texts, prose_and_titles
from chains.language.tokens import ROOT, START, UNKNOWN, Sequences, encode, gather

if TYPE_CHECKING:
    from chains.language.chain import Chain


@dataclass(frozen=True)
class Score:
    log2: NDArray[np.float64]
    """The log-probability of each token, end markers and unknown tokens included."""
    unknown: int
    impossible: str | None
    """The first transition that has probability zero, if any has."""

    @property
    def tokens(self) -> int:
        return len(self.log2)

    @property
    def log2_likelihood(self) -> float:
        return float(self.log2.sum())

    @property
    def bits_per_token(self) -> float:
        return 0.0 - self.log2_likelihood / self.tokens

    @property
    def perplexity(self) -> float:
        return 2**self.bits_per_token

    def as_dict(self) -> dict[str, Any]:
        """For JSON, which has no infinity: the figures of an impossible text are null."""
        figures = {name: getattr(self, name) for name in ("log2_likelihood", "bits_per_token", "perplexity")}
        finite = {name: value if math.isfinite(value) else None for name, value in figures.items()}
        return {"tokens": self.tokens, "unknown": self.unknown, **finite, "impossible": self.impossible}


def encode_questioned(text: Texts, settings: Settings, offsets: bool = False) -> Sequences:
    sequences = encode(prose_and_titles(text)[0], settings, offsets)
    if not len(sequences.ids):
        raise InputError("There is nothing to score: the text is empty.")
    return sequences


def score(chain: "Chain", sequences: Sequences, unknown_words: int = 1, initial: str = "starts") -> Score:
    """The unknown token's probability is shared among `unknown_words`."""
    ids = np.empty_like(sequences.ids)
    gather(chain.vocabulary.renumber(sequences.types), sequences.ids, ids)
    if initial == "starts":
        probabilities = chain.model.predict(ids)
    elif initial == "stationary":
        firsts = np.flatnonzero(ids == START) + 1
        # As a token, the root continues nothing, so later tokens see no start marker either.
        probabilities = chain.model.predict(np.where(ids == START, np.int32(ROOT), ids))
        probabilities[firsts] = stationary_tokens(chain.model)[ids[firsts]]
    else:
        raise InputError(f"The initial distribution must be starts or stationary, not {initial!r}.")
    predicted, unknown = ids != START, ids == UNKNOWN
    if unknown_words > 1:
        probabilities[unknown] /= unknown_words
    kept, impossible = probabilities[predicted], None
    if not kept.all():
        impossible = _transition(sequences, int((predicted & (probabilities == 0)).argmax()), chain.settings)
    with np.errstate(divide="ignore"):
        return Score(np.log2(kept, out=kept), int(np.count_nonzero(unknown)), impossible)


def _transition(sequences: Sequences, place: int, settings: Settings) -> str:
    window = sequences.ids[max(0, place - settings.order) : place + 1].tolist()
    if START in window:
        window = window[len(window) - 1 - window[::-1].index(START) :]
    *context, token = (sequences.types[number].replace(" ", "␣") for number in window)
    return f"{('' if settings.unit == 'char' else ' ').join(context)} → {token}".strip()
