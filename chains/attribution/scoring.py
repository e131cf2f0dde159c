"""The raw scores of a questioned text: in total, or shared out among its tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chains.attribution.table import Table, scales
from chains.attribution.tokens import Floats
from chains.attribution.views import WORDS, Spans, Viewed


class Raw(NamedTuple):
    scores: Floats
    """By kind of weight, view and candidate: the mean over the windows."""
    familiarity: float
    """The share of the word transitions that the known texts have."""
    variety: int
    """How many distinct word transitions there are, window by window."""


def score(text: Viewed, windows: Spans, tables: Sequence[Table]) -> Raw:
    sums = np.zeros((len(tables), 2, len(windows), tables[0].rows.shape[1]), np.float32)
    for view, table in enumerate(tables):
        hashes, bounds = text.distinct(view, windows)
        numbers, distinct = table.transitions.number(hashes), np.diff(bounds)
        slots = np.repeat(np.arange(len(windows), dtype=np.int32), distinct)
        table.add(numbers, slots, np.repeat(scales(distinct), distinct, axis=1), sums[view])
        if view == WORDS:
            familiar, variety = np.count_nonzero(numbers >= 0), len(numbers)
    return Raw(sums.mean(axis=2).swapaxes(0, 1), float(familiar / max(1, variety)), variety)


def share_out(text: Viewed, view: int, start: int, stop: int, table: Table) -> Floats:
    """One window's scores by kind, token and candidate. The repeats of a transition share its weight."""
    hashes, tokens = text.transitions(view, start, stop)
    _, which, repeats = np.unique(hashes, return_inverse=True, return_counts=True)
    shares = np.zeros((2, stop - start, table.rows.shape[1]), np.float32)
    scale = (scales(np.array([len(repeats)])) / repeats[which]).astype(np.float32)
    table.add(table.transitions.number(hashes), tokens, scale, shares)
    return shares
