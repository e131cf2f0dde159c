"""Taking a small work out of a fit that is still in memory, so that a batch need not refit for each one.

The weights are solved again without the work's chunks, for the questioned text's transitions alone. The
scale and the calibration stay: one work among hundreds hardly moves them.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from chains.attribution.counts import Counts
from chains.attribution.delta import learn_delta
from chains.attribution.layout import Indices, Layout
from chains.attribution.mixtures import Mixtures
from chains.attribution.questioned import Questioned
from chains.attribution.quotes import without_texts
from chains.attribution.ridge import Ridge
from chains.attribution.tokens import Floats

if TYPE_CHECKING:
    from chains.attribution.model import Fit

FEWEST_WORKS = 500
_SMALL_SHARE = 0.1  # Of its author's text.


@dataclass(frozen=True)
class Unlearning:
    layout: Layout
    work_bounds: Indices
    word_frequencies: Floats
    views: list[tuple[Counts, Ridge]]

    def fit_for(self, prose: str, fit: "Fit", left_out: Collection[str]) -> "Fit | None":
        """A fit without these works that serves for this text alone, or None if they are not small."""
        works = np.flatnonzero([work.name in left_out for work in fit.works])
        starts, stops = self.layout.windows[: self.layout.chunks].T
        authors = self.layout.authors[: self.layout.chunks]
        overlaps = (starts[:, None] < self.work_bounds[works + 1]) & (
            stops[:, None] > self.work_bounds[works]
        )
        kept, sizes = ~overlaps.any(axis=1), stops - starts
        if (np.bincount(authors, sizes * ~kept) > _SMALL_SHARE * np.bincount(authors, sizes)).any():
            return None
        delta = learn_delta(self.word_frequencies[kept], authors[kept])
        fit = replace(fit, runs=without_texts(fit.runs, works), delta=delta)
        text, tables = Questioned(fit, prose), []
        for view, (counts, ridge) in enumerate(self.views):
            part = counts.narrowed(text.text.distinct(view, text.windows)[0])
            chains = Mixtures(part, kept).chains() if fit.tables[view].chains else None
            tables.append(part.table(ridge.dual_without(np.flatnonzero(~kept)), chains))
        return replace(fit, tables=tuple(tables))
