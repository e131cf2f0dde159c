"""Each fast calculation beside a slow and obvious one."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chains.attribution.calibration import cllr, fit_line
from chains.attribution.counts import Counts
from chains.attribution.layout import lay_out
from chains.attribution.mixtures import Mixtures
from chains.attribution.quotes import index_runs
from chains.attribution.ridge import Ridge
from chains.attribution.scoring import score
from chains.attribution.tokens import code, join
from chains.attribution.views import VIEWS, WORDS, Viewed, learn_lexicon
from tests.attribution.authors import NAMES, corpus


@pytest.fixture(scope="module")
def small():
    coded = [code(text.prose)[0] for text in corpus(NAMES[:3], works=7, words=150)]
    whole, bounds = join(coded), np.cumsum([0, *(len(text.ids) for text in coded)])
    layout = lay_out(whole, bounds, np.repeat(range(3), 7), index_runs(whole, bounds))
    viewed = Viewed(whole, learn_lexicon(whole, bounds[::7].tolist()))
    sets = [set(viewed.transitions(WORDS, *span)[0].tolist()) for span in layout.windows]
    return viewed, layout, Counts(viewed, WORDS, layout), sets


@given(st.lists(st.sampled_from(["a", "b", "ab", "bab"]), min_size=1, max_size=30))
def test_character_transitions_are_the_distinct_substrings(words):
    prose = " ".join(words)
    coded = code(prose)[0]
    viewed = Viewed(coded, learn_lexicon(coded, [0, len(words)]))
    for view in (0, 1):
        lengths = range(VIEWS[view].runs[0], VIEWS[view].runs[1] + 1)
        runs = Counter(prose[i : i + n] for n in lengths for i in range(len(prose) - n + 1))
        hashes = Counter(viewed.transitions(view, 0, len(words))[0].tolist())
        assert sorted(hashes.values()) == sorted(runs.values())


def test_products_are_weighted_overlaps(small):
    _, layout, counts, sets = small
    rarity = dict(zip(counts.transitions.keys.tolist(), counts.rarity.tolist(), strict=True))
    slow = [
        [
            sum(rarity[key] for key in one & other) / (len(one) * len(other)) ** 0.5
            for other in sets[: layout.chunks]
        ]
        for one in sets
    ]
    np.testing.assert_allclose(counts.products(), slow, atol=1e-5)


def test_held_out_ridge_scores_equal_a_refit(small):
    _, layout, counts, _ = small
    products, authors = counts.products(), layout.authors[: layout.chunks]
    ridge = Ridge(products, np.full(layout.chunks, 0.1, np.float32), authors)
    for folds in (layout.groups, layout.folds, layout.authors):
        fast = ridge.held_out(products, np.arange(len(folds)), folds)
        for fold in set(folds):
            kept = np.flatnonzero(folds[: layout.chunks] != fold)
            dual = np.linalg.solve(
                products[np.ix_(kept, kept)] + 0.1 * np.eye(len(kept)), np.eye(3)[authors[kept]]
            )
            np.testing.assert_allclose(
                fast[folds == fold], products[folds == fold][:, kept] @ dual, atol=1e-4
            )


def test_held_out_chain_scores_follow_the_formula(small):
    _, layout, counts, sets = small
    window = len(sets) - 1
    kept = layout.groups[: layout.chunks] != layout.groups[window]
    uses = [Counter() for _ in range(3)]
    for chunk in np.flatnonzero(kept):
        uses[layout.authors[chunk]].update(sets[chunk])
    rates = np.array([[own[key] / own.total() for own in uses] for key in sets[window]])
    seen = rates[rates.any(axis=1)]
    slow = np.log(1 + seen / seen.mean(axis=1, keepdims=True)).sum(axis=0) / len(rates)
    scores, familiar = Mixtures(counts, np.ones(layout.chunks, bool)).held_out(np.array([window]))
    np.testing.assert_allclose(scores[window], slow, atol=1e-5)
    np.testing.assert_allclose(Mixtures(counts, kept).score(np.array([window]))[0], slow, atol=1e-5)
    assert familiar[window] == pytest.approx(len(seen) / len(rates))


def test_the_sparse_table_scores_as_the_dual_does(small):
    viewed, layout, counts, _ = small
    dual = np.random.default_rng(0).normal(size=(layout.chunks, 3)).astype(np.float32)
    raw = score(viewed, layout.windows[-1:], [counts.table(dual, None)] * len(VIEWS))
    np.testing.assert_allclose(raw.scores[0, WORDS], counts.products()[-1] @ dual, atol=1e-4)


def test_calibration_recovers_the_ratio_of_two_normal_densities():
    random = np.random.default_rng(0)
    authors = np.arange(6000) % 6
    scores, strangers = random.normal(size=(2, 6000, 6))
    assert fit_line(scores + 2 * np.eye(6)[authors], strangers, authors) == pytest.approx((2, 2), abs=0.12)
    assert fit_line(scores - np.eye(6)[authors], strangers, authors) == (0, 0)


def test_cllr():
    assert cllr(np.zeros(3), np.zeros(5)) == pytest.approx(1)
    assert cllr(np.log([3]), np.log([1 / 3])) == pytest.approx(np.log2(4 / 3))
