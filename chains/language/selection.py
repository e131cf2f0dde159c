"""Choosing the order and the smoothing by held-out likelihood."""

from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from chains.errors import InputError
from chains.language.counting import count
from chains.language.held_out import Evidence, hold_out
from chains.language.settings import SMOOTHINGS, Settings, highest_order
from chains.language.texts import Texts, prose_and_titles
from chains.language.tokens import START
from chains.language.training import encode_corpus, estimate
from chains.progress import Progress, portion, silent

_FEWEST_TOKENS = 20
_NEGLIGIBLE_BITS = 0.005  # A gain per token below this does not pay for a larger chain.


@dataclass(frozen=True)
class Choice:
    settings: Settings
    curve: dict[str, list[float]]
    """For each smoothing, the held-out bits per token at order 0, 1 and so on."""
    held_out_tokens: int


def choose(
    texts: Texts,
    *,
    unit: str = "word",
    lowercase: bool = False,
    split: str = "sentence",
    progress: Progress = silent,
) -> Choice:
    """Raise the order until it stops helping. Maximum likelihood is not tried: one new word rules it out."""
    base = Settings(unit, 0, lowercase, split)
    sequences = encode_corpus(prose_and_titles(texts)[0], base, portion(progress, 0, 0.1))
    if len(sequences.ids) < _FEWEST_TOKENS:
        raise InputError("There is too little text to hold any out; add text, or set the order yourself.")
    kept, held = hold_out(sequences.ids)
    scored = int((held != START).sum())
    curve: dict[str, list[float]] = {smoothing: [] for smoothing in SMOOTHINGS if smoothing != "mle"}
    best, fewest_bits = base, np.inf
    for order in range(highest_order(unit) + 1):
        progress(f"Trying order {order}", 1 - 0.9 * 0.8**order)
        trie = count(kept, len(sequences.types), order)
        evidence = cache(partial(Evidence, trie, held))
        for smoothing, bits in curve.items():
            settings = replace(base, order=order, smoothing=smoothing)
            bits.append(float(-np.log2(estimate(trie, settings, evidence).predict(held)).sum() / scored))
            if bits[-1] < fewest_bits - _NEGLIGIBLE_BITS:
                best, fewest_bits = settings, bits[-1]
        if order > max(best.order, 2):
            break
    return Choice(best, curve, scored)
