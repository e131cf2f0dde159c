import json
from dataclasses import asdict
from itertools import pairwise, product

import numpy as np
import pytest

from chains import case
from chains.case import hidden, sections, segmenting
from chains.errors import InputError
from tests.attribution.authors import write

TURNS = [("Ada", 1500), ("Cleo", 1000), ("Ada", 1200), ("Dov", 1500)]
SPLICED = " ".join(write(author, words, 60 + turn) for turn, (author, words) in enumerate(TURNS))


def test_forward_backward_sums_over_every_path():
    logs, change = np.random.default_rng(0).normal(0, 2, (5, 3)), 0.2
    expected = np.zeros((5, 3))
    for path in product(range(3), repeat=5):
        moves = np.prod([1 - change if a == b else change / 2 for a, b in pairwise(path)])
        expected[range(5), path] += moves * np.exp(logs[range(5), path].sum())
    assert hidden.forward_backward(logs, change) == pytest.approx(expected / expected[0].sum())


def test_own_words_counts_only_distant_tokens():
    random = np.random.default_rng(0)
    ids, posterior = random.integers(6, size=47, dtype=np.int32), random.dirichlet([1, 1], 5)
    weights, expected = posterior[np.arange(47) // hidden.BLOCK], np.zeros((5, 2))
    for i in range(47):
        far = np.abs(np.arange(47) - i) > 4
        uses, sizes = weights[far & (ids == ids[i])].sum(axis=0), weights[far].sum(axis=0)
        expected[i // hidden.BLOCK] += np.log((uses + 1) / (uses.sum() * sizes / sizes.sum() + 1))
    assert hidden.own_words(ids, posterior, 4) == pytest.approx(expected, abs=1e-5)


def test_hand_overs_are_found_within_their_stated_ranges(fit):
    found = case.segment(fit, SPLICED)
    assert [stretch.author for stretch in found.stretches] == [author for author, _ in TURNS]
    for stretch, truth in zip(found.stretches[1:], [1501, 2501, 3701], strict=True):
        assert stretch.earliest <= truth <= stretch.latest < stretch.earliest + 400
    assert "".join(SPLICED[stretch.start : stretch.end] for stretch in found.stretches) == SPLICED
    assert sum(stretch.words for stretch in found.stretches) == found.words == 5200
    at = np.searchsorted(found.centres, 2000)
    assert max(found.scores, key=lambda name: found.scores[name][at]) == "Cleo"
    assert "change hands 3 times, between Ada (5" in sections.parts_section(found).lead
    json.dumps(asdict(found), allow_nan=False)


def test_a_text_read_in_pieces_is_divided_alike(fit, monkeypatch):
    monkeypatch.setattr(segmenting, "_PIECE_SHARES", 1)
    monkeypatch.setattr(segmenting, "_FEWEST_BLOCKS", 180)
    stages = []
    found = case.segment(fit, SPLICED, progress=lambda stage, done: stages.append(stage))
    assert stages.count("Scoring along the text") == 3
    assert [stretch.author for stretch in found.stretches] == [author for author, _ in TURNS]


def test_one_author_has_no_hand_over(fit):
    for author in fit.candidates:
        assert [one.author for one in case.segment(fit, write(author, 4000, 70)).stretches] == [author]


@pytest.mark.parametrize("words", [1, 150])
def test_a_text_shorter_than_the_window_has_one_window(fit, words):
    prose = write("Bram", words, 80)
    found = case.segment(fit, prose, window=1000)
    assert (len(found.centres), found.window, len(found.stretches)) == (1, words, 1)
    best = fit.judge(prose).candidates[0]
    assert found.scores[best.name] == pytest.approx([best.score], abs=0.01)
    assert ("too short" in sections.parts_section(found).lead) == (words == 1)


@pytest.mark.parametrize(
    ("prose", "window", "cause"), [(" ", None, "no words"), ("a b", 3, "window must be")]
)
def test_bad_input_is_named(fit, prose, window, cause):
    with pytest.raises(InputError, match=cause):
        case.segment(fit, prose, window)
