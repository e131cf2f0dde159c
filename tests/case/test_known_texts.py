"""The self-test and the map."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import log2

import numpy as np
import pytest

from chains import attribution, case
from chains.case import atlas, sections
from chains.case.evaluation import Accuracy, Doubt
from chains.case.exhibits import Section
from chains.errors import InputError
from chains.reading import Text
from tests.attribution.authors import corpus, write


def test_the_summary_counts_the_trials(fit):
    columns = [
        [0, 0, 1, 3, 3],
        [50, 900, 900, 900, 900],
        [0, 0, 0, 1, 1],
        [2, 0, 3, 1, 1],
        [0.3, 0.95, 0.91, 0.5, 0.5],
    ]
    test = case.evaluate(replace(fit, trials=attribution.Trials(*map(np.array, columns))), words=700)
    assert test.accuracy == [Accuracy(50, 1, 0), Accuracy(900, 4, 3)]
    assert test.confusion[:2] == [[1, 0, 0, 1], [0, 2, 0, 0]]
    assert [(band.passages, band.right) for band in test.reliability] == [(1, 0), (2, 1), (2, 0.5)]
    assert test.calibration_error == pytest.approx((0.3 + 2 * 0.5 + 2 * 0.43) / 5)
    assert test.doubts == [Doubt("Ada/1.txt", "Ada", "Dov", 900, 1, 1, 0.91)]
    assert "3 of 4 passages of about 900 words" in sections.self_test_section(test).lead


def test_a_misfiled_work_is_the_one_that_is_doubted(fit):
    assert case.evaluate(fit).doubts == []
    known = [*corpus(["Ada", "Bram", "Cleo"], works=5), Text("Ada/stray.txt", write("Cleo", 1200, 40), "Ada")]
    doubts = case.evaluate(attribution.fit(known)).doubts
    assert [(doubt.work, doubt.taken_for) for doubt in doubts] == [("Ada/stray.txt", "Cleo")]


def test_cross_entropy_is_that_of_chains_that_never_read_the_text():
    texts = list(np.random.default_rng(0).integers(4, size=(5, 60), dtype=np.int32))
    owners = np.array([0, 0, 0, 1, -1])

    def chance(members, pair, weight, prior):
        counts = Counter(seen for member in members for seen in pairwise(texts[member].tolist()))
        return (counts[pair] + weight * prior) / (sum(counts[pair[0], to] for to in range(4)) + weight)

    bits = atlas.cross_entropies(texts, owners, 4)
    assert np.argwhere(np.isnan(bits)).tolist() == [[3, 1]]
    for text, author in np.argwhere(~np.isnan(bits)):
        others = [other for other in range(4) if other != text]
        own = [other for other in others if owners[other] == author]
        pairs = list(pairwise(texts[text].tolist()))
        chances = [chance(own, pair, atlas.POOLED_WEIGHT, chance(others, pair, 1, 1 / 4)) for pair in pairs]
        assert bits[text, author] == pytest.approx(-sum(map(log2, chances)) / len(pairs))


def test_real_groups_have_support_and_chance_ones_do_not():
    random = np.random.default_rng(0)
    scores = np.repeat(random.normal(size=(2, 200)), 5, axis=0) + random.normal(size=(10, 200))
    *within, first, second, _ = atlas.grow(list("abcdefghij"), scores).branches
    assert (first.support, second.support) == (1, 1)
    assert np.mean([branch.support for branch in within]) < 0.7


def test_the_questioned_text_lands_by_its_author_and_moves_no_one(concordance):
    alone, drawn = case.draw_map(concordance), case.draw_map(concordance, Text("Q", write("Dov", 1200, 90)))
    *works, placed = drawn.works
    points = np.array([(spot.x, spot.y) for spot in works])
    assert points == pytest.approx(np.array([(spot.x, spot.y) for spot in alone.works]))
    assert works[np.linalg.norm(points - (placed.x, placed.y), axis=1).argmin()].author == "Dov"
    closest = drawn.author_tree.branches[0]
    assert {drawn.author_tree.leaves[leaf] for leaf in (closest.left, closest.right)} == {"Dov", "Q"}
    section = sections.map_section(drawn)
    assert "12 of 12" in section.lead
    assert "chain of Dov" in section.lead
    assert Section.from_dict(section.as_dict()) == section


def test_the_least_that_can_be_mapped():
    known = [Text("a", "One two one.", "A"), Text("b", "Two two.", "B")]
    assert "one work" in sections.map_section(case.draw_map(case.Concordance.of(known))).lead
    with pytest.raises(InputError, match="two named authors"):
        case.draw_map(case.Concordance.of(known[:1]))
