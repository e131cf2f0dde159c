"""From known texts to a fit that has tested itself."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from chains import limits, threads
from chains.attribution.blas import single_threaded_blas
from chains.attribution.delta import learn_delta, word_frequencies
from chains.attribution.layout import Layout, lay_out
from chains.attribution.model import FORMAT, Fit, Work
from chains.attribution.questioned import listed
from chains.attribution.quotes import index_runs
from chains.attribution.self_test import calibrate
from chains.attribution.tokens import Coded, code, join
from chains.attribution.training import train
from chains.attribution.unlearning import FEWEST_WORKS, Unlearning
from chains.attribution.views import Viewed, learn_lexicon
from chains.errors import InputError
from chains.progress import Progress, portion, silent

if TYPE_CHECKING:
    from chains.reading import Text

FEWEST_KNOWN_WORDS = 20
_THIN_WORDS = 1000


@single_threaded_blas()
def fit(texts: Iterable["Text"], progress: Progress = silent) -> Fit:
    """Learn each author from their texts, and calibrate on works held out in turn."""
    ordered = _in_order(texts)
    candidates = _candidates(ordered)
    corpus, bounds, works = _code(ordered, portion(progress, 0, 0.15))
    words: Counter[str] = Counter()
    for work in works:
        words[work.author] += work.words
    if scant := [author for author in candidates if words[author] < FEWEST_KNOWN_WORDS]:
        raise InputError(
            f"There are under {FEWEST_KNOWN_WORDS} words by {listed(scant)}; add more of their text."
        )
    places = {author: place for place, author in enumerate(candidates)}
    authors = np.array([places[work.author] for work in works])
    author_bounds = bounds[np.searchsorted(authors, np.arange(len(candidates) + 1))]
    lexicon, runs = learn_lexicon(corpus, author_bounds.tolist()), index_runs(corpus, bounds)
    layout = lay_out(corpus, bounds, authors, runs)
    if len(np.unique(layout.authors[layout.trials[:, 0]])) < 2:
        raise InputError(
            "The known texts repeat themselves too much to be tested; add other texts by each author."
        )
    progress("Counting transitions", 0.2)
    viewed = Viewed(corpus, lexicon)
    tables, test, workings = train(viewed, layout, len(works) >= FEWEST_WORKS, portion(progress, 0.2, 0.9))
    progress("Calibrating", 0.9)
    starts = layout.windows[layout.trials[:, 0], 0]
    spans = zip(starts.tolist(), test.tokens.tolist(), strict=True)
    trial_words = np.array([viewed.is_word[corpus.ids[start : start + size]].sum() for start, size in spans])
    trial_works = np.searchsorted(bounds, starts, "right") - 1
    standard, calibration, trials, tested = calibrate(
        test, trial_works, trial_words, layout.independent, float(layout.undivided.mean())
    )
    sizes = np.diff(layout.windows[: layout.chunks])[:, 0]
    window, frequencies = int(sizes @ sizes // sizes.sum()), word_frequencies(viewed, layout)
    notices = _notices(candidates, words, layout)
    progress("Calibrating", 1)
    return Fit(
        candidates,
        works,
        notices,
        window,
        lexicon,
        runs,
        tables,
        standard,
        calibration,
        tested,
        trials,
        learn_delta(frequencies, layout.authors[: layout.chunks]),
        Unlearning(layout, bounds, frequencies, workings) if workings else None,
    )


def fingerprint(texts: Iterable["Text"]) -> str:
    """The same for any texts that give the same fit."""
    digest = hashlib.sha256(str(FORMAT).encode())
    for text in _in_order(texts):
        for part in (text.author, text.name, text.prose):
            digest.update(hashlib.sha256(part.encode(errors="replace")).digest())
    return digest.hexdigest()


def without(texts: Iterable["Text"], names: Iterable[str]) -> list["Text"]:
    unwanted = set(names)
    return [text for text in texts if text.name not in unwanted]


def _in_order(texts: Iterable["Text"]) -> list["Text"]:
    return sorted(texts, key=lambda text: (text.author, text.name, text.prose))


def _candidates(texts: Sequence["Text"]) -> tuple[str, ...]:
    if unnamed := [text.name for text in texts if not text.author]:
        raise InputError(
            f"No author is given for {listed(unnamed)}; "
            "put each author's texts in a folder of that name, or name the files Author_Title."
        )
    candidates = tuple(dict.fromkeys(text.author for text in texts))
    if len(candidates) < 2:
        raise InputError("Attribution needs known texts by at least two authors; add another author.")
    if len(candidates) > limits.CANDIDATES:
        raise InputError(
            f"There are {len(candidates):,} candidates and the limit is {limits.CANDIDATES:,}; "
            "leave some out, or raise PUBLIUS_MAX_CANDIDATES."
        )
    return candidates


def _code(texts: Sequence["Text"], progress: Progress) -> tuple[Coded, np.ndarray, tuple[Work, ...]]:
    """The texts end to end, and the bounds between them."""
    coded, works = [], []
    for text, one in zip(texts, threads.stream(lambda text: code(text.prose)[0], texts), strict=True):
        coded.append(one)
        works.append(Work(text.name, text.author, int(one.is_word[one.ids].sum())))
        progress("Splitting into tokens", len(coded) / len(texts))
    return join(coded), np.cumsum([0, *(len(one.ids) for one in coded)]), tuple(works)


def _notices(candidates: Sequence[str], words: Counter[str], layout: Layout) -> tuple[str, ...]:
    notices = []
    if lone := [candidates[place] for place in np.flatnonzero(layout.undivided).tolist()]:
        notices.append(
            f"With only one work by {listed(lone)}, the self-test could test only within those works, where "
            "topic passes for style. Probabilities are held down for that; a second work would help."
        )
    if thin := [author for author in candidates if words[author] < _THIN_WORDS]:
        notices.append(
            f"With under {_THIN_WORDS:,} known words by {listed(thin)}, their style is easily missed."
        )
    return tuple(notices)
