"""Values worked out in exact arithmetic."""

from fractions import Fraction as F
from itertools import pairwise
from math import inf

import numpy as np
import pytest

from chains import markov
from chains.markov import MarkovChain, preset
from chains.markov.answers import answer
from chains.markov.integers import integer_walk
from chains.markov.presets import WEB_LINKS, WEB_WORDS
from chains.markov.words import page_words


def test_the_dog():
    dog = preset("dog")

    def successors(word):
        return {dog.states[to]: p for to, p in enumerate(dog.exact[dog.index(word)]) if p}

    assert len(dog) == 12
    assert successors("a") == {"dog": F(2, 3), "man's": F(1, 3)}
    assert successors("dog") == dict.fromkeys(["is", "eat", "world"], F(1, 3))
    assert successors(".") == {"it's": 1}
    assert all(len(successors(word)) == 1 for word in dog.states if word not in ("a", "dog"))
    common = {"a": F(1, 6), "dog": F(1, 6), ".": F(1, 9), "it's": F(1, 9)}
    assert list(dog.stationary.exact) == [common.get(word, F(1, 18)) for word in dog.states]
    chances = [markov.after(dog, "a", n)[dog.index("dog")] for n in (1, 2, 3, 4, 5, 10)]
    assert chances == [F(2, 3), 0, F(2, 9), F(4, 27), F(2, 27), F(496, 2187)]
    assert markov.hitting(dog, "world").steps[dog.index("a")] == 13
    assert markov.cover_time(dog, "a").steps == F(11731, 315)


def test_sequences_of_the_dog():
    dog = preset("dog")
    assert answer(dog, "sequence", sequence="is a dog is a dog")["probability"]["exact"] == "4/27"
    never = answer(dog, "sequence", sequence="Is dog man’s best friend")
    assert (never["probability"]["value"], never["impossible"]) == (0, ["is", "dog"])
    drawn = answer(dog, "sequence", sequence="a dog")["with_first"]
    assert [row["probability"]["exact"] for row in drawn] == ["2/3", "1/9"]


def test_weather():
    weather = preset("weather")
    assert list(weather.stationary.exact) == [F(1, 5), F(11, 25), F(9, 25)]
    assert markov.power(weather, 20).astype(float).round(6).tolist() == [[0.2, 0.44, 0.36]] * 3
    assert (weather.matrix @ np.full(3, 7.0)).tolist() == [7, 7, 7]
    assert (markov.power(weather, 2) * 16).tolist() == [[4, 5, 7], [3, 8, 5], [3, 7, 6]]
    assert list(markov.hitting(weather, "nice").steps) == [0, 4, 4]
    assert list(markov.return_times(weather)) == [5, F(25, 11), F(25, 9)]
    assert markov.cover_time(weather, "nice").steps == F(103, 33)


def test_five_web_pages():
    links = markov.read_links(WEB_LINKS)
    undamped = [F(2, 19), F(7, 38), F(7, 114), F(22, 57), F(5, 19)]
    assert list(preset("web").stationary.exact) == undamped
    assert markov.pagerank(links, 1).ranks == pytest.approx(np.array(undamped, float), abs=1e-14)
    ranking = markov.pagerank(links)
    assert ranking.ranks.round(6).tolist() == [0.119519, 0.189799, 0.083776, 0.350428, 0.256478]
    assert [ranking.pages[row] for row in ranking.search(page_words(WEB_WORDS), "Book")] == ["5", "2", "1"]


@pytest.mark.parametrize(("alpha", "beta"), [(0.3, 0.1), (1, 0.5), (1e-18, 3e-18), (0.123456789, 1e-9)])
def test_two_states(alpha, beta):
    found = MarkovChain([[1 - alpha, alpha], [beta, 1 - beta]]).stationary
    assert found.weights == pytest.approx(np.array([beta, alpha]) / (alpha + beta), rel=1e-13, abs=0)
    assert found.reversible == [True]


@pytest.mark.parametrize(
    ("name", "wins", "steps"),
    [
        ("ruin", [F(8, 65), F(4, 13), F(38, 65)], [F(33, 13), F(50, 13), F(43, 13)]),
        ("fair-ruin", [F(1, 4), F(1, 2), F(3, 4)], [3, 4, 3]),
    ],
)
def test_gamblers_ruin(name, wins, steps):
    chain = preset(name)
    found, to_the_top = markov.absorption(chain), markov.hitting(chain, "5")
    assert (list(found.probabilities[:, 1]), list(found.steps)) == (wins, steps)
    assert list(to_the_top.probabilities) == [0, *wins, 1]
    assert list(to_the_top.steps) == [inf, inf, inf, inf, 0]
    assert markov.cover_time(chain, "3").steps == inf
    assert markov.long_run(chain, "3").values[-1] == pytest.approx(float(wins[1]))


def test_walk_between_walls():
    chain = preset("blocked-walk")
    for start in ("0", "7", "20"):
        assert markov.after(chain, start, 10**12) == pytest.approx(np.full(21, 1 / 21), abs=1e-13)
    assert list(markov.hitting(chain, "20").steps[[0, 10]]) == [420, 310]
    assert markov.cover_time(chain, "10").steps == 520
    assert markov.spectral_gap(chain).value == pytest.approx(1 - np.cos(np.pi / 21))


def test_walk_on_the_integers():
    fair, biased = integer_walk(0.5), integer_walk(0.6)
    waits = [row["mean_return"] for row in fair["horizons"]]
    assert (fair["kind"], biased["kind"]) == ("null recurrent", "transient")
    assert fair["horizons"][-1]["returned"] > 0.97
    assert all(later > 1.5 * earlier for earlier, later in pairwise(waits))
    assert biased["horizons"][-1]["returned"] == pytest.approx(0.8, abs=0.06)


def test_reducible_with_one_stationary_distribution():
    chain = preset("left-to-right")
    assert not chain.structure.irreducible
    assert chain.stationary.vectors.tolist() == [[0, 0, 1]]
    assert markov.cover_time(chain, "1").steps == 4
    assert markov.cover_time(chain, "2").steps == inf
    assert markov.spectral_gap(chain).value == 0.5


def test_identity():
    assert preset("identity").stationary.vectors.tolist() == [[1, 0], [0, 1]]
    assert not answer(preset("identity"), "long_run")["unique"]


def test_flip():
    chain = preset("flip")
    assert (list(chain.structure.periods), chain.structure.has_limit) == ([2], False)
    assert chain.stationary.vectors.tolist() == [[0.5, 0.5]]
    power, *direct = markov.compare_methods(chain, np.arange(2))
    assert set(power.history) == {2}
    assert [attempt.error for attempt in direct] == pytest.approx([0, 0, 0])
    assert markov.mixing_time(chain).value == inf


def test_period_one_needs_no_self_loop():
    chain = MarkovChain([[0, 1, 0], [0.5, 0, 0.5], [1, 0, 0]])
    assert chain.structure.ergodic
    assert "in 2 or 3 steps" in answer(chain, "structure")["findings"][3]["sentence"]


def test_estimators():
    runs = ["aab", "ba", "ac"]
    assert markov.fit(runs).exact.tolist() == [[F(1, 3)] * 3, [1, 0, 0], [0, 0, 1]]
    smoothed = markov.fit(runs, prior=1)
    assert smoothed.exact.tolist() == [[F(1, 3)] * 3, [F(1, 2), F(1, 4), F(1, 4)], [F(1, 3)] * 3]
    assert smoothed.initial == pytest.approx([3 / 6, 2 / 6, 1 / 6])
    # Row c was never left, so its cells are Beta(1, 2), whose quantile is 1 - sqrt(1 - q).
    low, high = smoothed.credible_intervals(np.array([2]), np.array([0]))
    assert (low[0], high[0]) == pytest.approx((1 - 0.975**0.5, 1 - 0.025**0.5))
