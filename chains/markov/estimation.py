"""Chains estimated from what was observed: sequences of states, a sentence, or a trained text chain."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from chains.errors import InputError
from chains.markov.chain import MarkovChain, checked, listed, shares
from chains.markov.sizes import check_dense_size

if TYPE_CHECKING:
    from chains.language.chain import Chain

CREDIBLE = 0.95


class FittedChain(MarkovChain):
    """T(j,k) = (N(j,k) + a) / (N(j) + a K) for the `prior` a, which is maximum likelihood at 0.

    `unit` is that of the tokens, if the states are tokens of a text.
    """

    def __init__(
        self,
        counts: Any,
        states: Iterable[object] | None = None,
        prior: float = 0,
        starts: np.ndarray | None = None,
        unit: str = "",
        notes: Iterable[str] = (),
    ) -> None:
        if not isfinite(prior) or prior < 0:
            raise InputError(f"The prior is {prior:g}; give a number of 0 or more, such as 1.")
        self.counts, names = checked(counts, states)
        self.prior, self.starts, self.unit = prior, starts, unit
        if prior:
            check_dense_size(len(names))
        fitted = MarkovChain.from_weights(self.counts.toarray() + prior if prior else self.counts, names)
        self.matrix, self.states = fitted.matrix, fitted.states
        self.notes = list(dict.fromkeys([*notes, *fitted.notes]))

    @cached_property
    def initial(self) -> np.ndarray | None:
        """The distribution of first states, estimated as a row is."""
        return None if self.starts is None else shares(self.starts + self.prior, len(self))

    def credible_intervals(self, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The central 95% of these cells' Beta posteriors. With no prior, Jeffreys' for a proportion."""
        from scipy.special import betaincinv

        seen, totals = self.counts[rows, columns], self.counts.sum(axis=1)[rows]
        if len(self) == 1:
            return np.ones(len(rows)), np.ones(len(rows))
        own, others = (self.prior, self.prior * (len(self) - 1)) if self.prior else (0.5, 0.5)
        low, high = (
            betaincinv(seen + own, totals - seen + others, (1 + side * CREDIBLE) / 2) for side in (-1, 1)
        )
        return (low, high) if self.prior else (np.where(seen == 0, 0, low), np.where(seen == totals, 1, high))


def fit(sequences: Iterable[Sequence[object]], prior: float = 0, notes: Iterable[str] = ()) -> FittedChain:
    """Count the transitions within each sequence. States are in order of first appearance."""
    numbers: dict[str, int] = {}
    coded = [
        np.array([numbers.setdefault(str(state), len(numbers)) for state in run])
        for run in sequences
        if len(run)
    ]
    if all(len(run) < 2 for run in coded):
        raise InputError("There are no transitions to count; give a sequence of at least two states.")
    sources, targets = np.concatenate([run[:-1] for run in coded]), np.concatenate([run[1:] for run in coded])
    starts = np.bincount([run[0] for run in coded], minlength=len(numbers)).astype(float)
    return FittedChain(_counts(sources, targets, len(numbers)), numbers, prior, starts, notes=notes)


def from_sentence(text: str, prior: float = 0) -> FittedChain:
    """The text as one sequence of lower-cased words and marks, with no end marker."""
    from chains.language.tokens import tokenize

    tokens = tokenize(text, "word", lowercase=True)
    if len(tokens.ids) < 2:
        raise InputError("There are no transitions to count; type at least two words.")
    ids, size = tokens.ids, len(tokens.types)
    starts = np.bincount(ids[:1], minlength=size).astype(float)
    return _running_text(_counts(ids[:-1], ids[1:], size), tokens.types, starts, prior, "word")


def from_text_chain(chain: "Chain") -> FittedChain:
    """Which token follows which, by maximum likelihood, whatever the chain's own order and smoothing."""
    counts, labels = chain.transition_counts()
    if chain.settings.unit == "char":
        labels = ["␣" if label == " " and "␣" not in labels else label for label in labels]
    if "</s>" in labels[1:]:  # A word that is spelled like the marker.
        labels = [labels[0], *(f"{label} (word)" if label == labels[0] else label for label in labels[1:])]
    return _running_text(counts, labels, None, 0, chain.settings.unit)


def _running_text(
    counts: Any, labels: list[str], starts: np.ndarray | None, prior: float, unit: str
) -> FittedChain:
    """A last token that occurs nowhere else would trap the chain, so the text begins again after it."""
    stuck, notes = np.flatnonzero(counts.sum(axis=1) == 0), []
    if stuck.size and not prior:
        first = int((counts.sum(axis=1) - counts.sum(axis=0)).argmax())
        counts = counts + _counts(stuck, np.full(len(stuck), first), len(labels))
        notes = [
            (
                f"Nothing follows {listed([labels[row] for row in stuck])}, "
                f"so the text begins again there, at “{labels[first]}”."
            )
        ]
    return FittedChain(counts, labels, prior, starts, unit, notes)


def _counts(sources: np.ndarray, targets: np.ndarray, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(sources)), (sources, targets)), shape=(size, size))
