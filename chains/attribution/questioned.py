"""A questioned text made ready for scoring: coded, rid of its quotations, and cut into windows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from chains.attribution import scoring
from chains.attribution.layout import cut
from chains.attribution.quotes import find_shared
from chains.attribution.standard import between
from chains.attribution.tokens import code
from chains.attribution.verdict import Quote, Reason
from chains.attribution.views import Viewed

if TYPE_CHECKING:
    from chains.attribution.model import Fit

FEWEST_WORDS = 20
_LEAST_VARIETY = 0.25  # Distinct word transitions to a token. Prose has over 1; a repeated line has few.


class Questioned:
    def __init__(self, fit: "Fit", prose: str) -> None:
        self.fit = fit
        whole, self.starts, self.ends = code(prose)
        shared = find_shared(whole, fit.runs)
        self.counted = np.ones(len(whole.ids), bool)
        for first, stop, _ in shared.quotes:
            self.counted[first:stop] = False
        self.quoted = tuple(
            Quote(int(self.starts[first]), int(self.ends[stop - 1]), fit.works[work].name)
            for first, stop, work in shared.quotes
        )
        self.known_works = tuple(dict.fromkeys(fit.works[work].name for work in shared.same_works))
        self.text = Viewed(whole.keep(self.counted), fit.lexicon)
        is_word = self.text.is_word[whole.ids]
        self.words, self.counted_words = int(is_word.sum()), int(is_word[self.counted].sum())
        self.tokens = len(self.text.text.ids)
        self.windows = cut(0, self.tokens, fit.window)
        self.raw = scoring.score(self.text, self.windows, fit.tables)
        self.scores = fit.standard.at(self.tokens).score(self.raw.scores)

    def obstacle(self) -> Reason | None:
        """Why the scores say nothing about the author, if they do not."""
        if self.known_works:
            return "known work"
        if self.counted_words < FEWEST_WORDS:
            return "too short"
        least = between(self.fit.standard.lengths, self.fit.bounds.least_familiarity, self.tokens)
        if self.raw.familiarity < least or self.raw.variety < _LEAST_VARIETY * self.tokens:
            return "unlike"
        return None

    def explain(self, obstacle: Reason) -> str:
        if obstacle == "known work":
            return f"This text is already among the known texts, as {listed(self.known_works)}."
        if obstacle == "too short":
            return f"This text is too short to judge: it needs at least {FEWEST_WORDS} words of its own."
        return "This text is unlike all the known texts: it may be in another language, or not be prose."

    def notices(self, left_out: Sequence[str]) -> tuple[str, ...]:
        notices = []
        if left_out:
            notices.append(
                f"This text is, or is part of, {listed(left_out)}; the fit was redone without that."
            )
        if self.quoted and not self.known_works:
            works = listed(list(dict.fromkeys(quote.work for quote in self.quoted)))
            notices.append(f"{self.words - self.counted_words:,} words shared with {works} were not counted.")
        return (*notices, *self.fit.notices)


def listed(names: Sequence[str], most: int = 3) -> str:
    shown = [*names[:most], f"{len(names) - most} more"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
