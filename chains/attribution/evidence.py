"""Each candidate's score, shared out among the tokens and the views."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chains import threads
from chains.attribution.blas import single_threaded_blas
from chains.attribution.judging import place_of
from chains.attribution.questioned import Questioned
from chains.attribution.scoring import share_out
from chains.attribution.tokens import Floats, Ints


@dataclass(frozen=True)
class Evidence:
    starts: Ints
    ends: Ints
    views: tuple[str, ...]
    candidates: tuple[str, ...]
    shares: Floats
    """By view, token and candidate. They add up to the candidate's score. A quoted token's are zero."""


@single_threaded_blas()
def gather(text: Questioned, candidates: Sequence[str] | None) -> Evidence:
    fit = text.fit
    names = fit.candidates if candidates is None else tuple(candidates)
    chosen = [place_of(name, fit.candidates) for name in names]
    scale = fit.standard.at(text.tokens)
    shares = np.zeros((len(fit.views), len(text.counted), len(names)), np.float32)
    tokens = np.flatnonzero(text.counted)

    def fill(view: int) -> None:
        mixing = scale.mixing[:, :, chosen] * scale.view_weights[:, view, None, None] / len(text.windows)
        for start, stop in text.windows.tolist():
            raw = share_out(text.text, view, start, stop, fit.tables[view])
            # What any author's text would score is taken evenly from the window's tokens.
            raw -= scale.means[:, view, None] / max(1, stop - start)
            shares[view, tokens[start:stop]] = (raw @ mixing).sum(axis=0)

    threads.spread(fill, range(len(fit.views)))
    return Evidence(text.starts, text.ends, fit.views, names, shares)
