import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chains
from chains import threads
from chains.language.settings import SMOOTHINGS, SPLITS
from tests.language.obvious import Obvious

DOG = "A dog is a man's best friend. It's a dog eat dog world out there."
corpora = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=9), min_size=1, max_size=12)
contexts = st.lists(st.sampled_from("abcdz"), max_size=4)


def train(lines, **settings):
    return chains.train("\n".join(map(" ".join, lines)), **{"unit": "spaced", "split": "line", **settings})


def zipf_lines(seed, count, types=300):
    rng = np.random.default_rng(seed)
    return [[f"w{n % types}" for n in rng.zipf(1.3, rng.integers(1, 12))] for _ in range(count)]


@pytest.fixture(scope="module")
def dog():
    return chains.train(DOG, order=1, lowercase=True, split="text", smoothing="mle")


def test_the_dogs_transitions(dog):
    assert dog.vocabulary_size == 12
    assert dog.distribution(["a"]) == pytest.approx({"dog": 2 / 3, "man's": 1 / 3})
    assert dog.distribution(["dog"]) == pytest.approx({"is": 1 / 3, "eat": 1 / 3, "world": 1 / 3})
    assert dog.distribution(["."]) == {"it's": 1}
    assert dog.distribution(at_start=True) == {"a": 1}
    counts, labels = dog.transition_counts()
    assert {labels[row] for row in np.flatnonzero(np.diff(counts.indptr) != 1)} == {"a", "dog"}


def test_the_dogs_likelihoods(dog):
    assert 2 ** dog.score("is a dog is a dog").log2[1:].sum() == pytest.approx(4 / 27)
    assert 2 ** dog.score("is a dog is a dog", initial="stationary").log2_likelihood == pytest.approx(
        4 / 27 / 18
    )
    impossible = dog.score("is dog man's best friend", initial="stationary")
    assert impossible.impossible == "is → dog"
    assert impossible.as_dict()["log2_likelihood"] is None
    assert dog.score("dog is").impossible == "<s> → dog"


@pytest.mark.parametrize(
    ("word", "share"), [("a", 1 / 6), ("dog", 1 / 6), (".", 1 / 9), ("it's", 1 / 9), ("out", 1 / 18)]
)
def test_the_dogs_stationary_start(dog, word, share):
    assert 2 ** dog.score(word, initial="stationary").log2_likelihood == pytest.approx(share)


@pytest.mark.parametrize("smoothing", SMOOTHINGS[:1] + SMOOTHINGS[2:])
def test_a_stationary_start_matches_the_written_out_matrix(smoothing):
    chain = chains.train("a b a c b b a c c a a b", unit="spaced", split="text", smoothing=smoothing)
    words = ["a", "b", "c", "<unk>"]
    pairs = [(x, y) for x in words for y in words]
    matrix = np.array([[chain.probability(w, pair) * (v == pair[1]) for v, w in pairs] for pair in pairs])
    matrix /= matrix.sum(axis=1, keepdims=True)
    shares = np.linalg.matrix_power(matrix, 500)[0].reshape(4, 4).sum(axis=0)
    found = [2 ** chain.score(word, initial="stationary").log2_likelihood for word in words]
    assert found == pytest.approx(shares, rel=1e-5)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_an_unseen_word_is_possible_under_all_but_maximum_likelihood(smoothing):
    score = chains.train("a car is parked", smoothing=smoothing).score("a bike is parked")
    assert (score.tokens, score.unknown) == (5, 1)
    assert math.isfinite(score.log2_likelihood) == (smoothing != "mle")


@given(
    corpora, st.integers(0, 5), st.sampled_from(SMOOTHINGS), st.sampled_from(SPLITS), contexts, st.booleans()
)
def test_every_distribution_sums_to_one(lines, order, smoothing, split, context, at_start):
    chain = train(lines, order=order, smoothing=smoothing, split=split)
    for before in (context, lines[-1], []):
        assert sum(chain.distribution(before, at_start=at_start).values()) == pytest.approx(1, abs=1e-6)


ESTIMATORS = [
    ("kneser-ney", "kneser_ney", ()),
    ("backoff", "katz", ()),
    ("dirichlet", "dirichlet", (0.3,)),
    ("interpolated", "interpolated", (0.3,)),
]


def assert_obvious(lines, order, text, smoothing, formula, strength):
    chain = train(lines, order=order, smoothing=smoothing, strength=strength[0] if strength else None)
    obvious = Obvious(lines, order)
    tokens = ["<s>", *(word if word in obvious.states else "<unk>" for word in text), "</s>"]
    expected = [
        getattr(obvious, formula)(tokens[i], tuple(tokens[max(0, i - order) : i]), *strength)
        for i in range(1, len(tokens))
    ]
    assert 2 ** chain.score(" ".join(text)).log2 == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("estimator", ESTIMATORS)
@given(lines=corpora, order=st.integers(0, 3), text=contexts)
def test_tiny_corpora_agree_with_the_formulas(estimator, lines, order, text):
    assert_obvious(lines, order, lines[0] + text, *estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS[:2])
def test_estimated_discounts_agree_with_the_formulas(estimator):
    lines = zipf_lines(1, 400)
    assert_obvious(lines, 1, [*lines[0], "new", "w7", "w1"], *estimator)


def test_the_number_of_cores_changes_nothing(monkeypatch):
    lines = zipf_lines(2, 30_000)
    text = "\n".join(map(" ".join, zipf_lines(3, 12_000)))
    scores = []
    for cores in (1, 3):
        monkeypatch.setattr(threads, "cores", lambda cores=cores: cores)
        scores.append(train(lines, order=3).score(text).log2)
    assert np.array_equal(*scores)


@pytest.mark.parametrize(("smoothing", "others"), [("dirichlet", (1e-5, 10)), ("interpolated", (0.05, 0.99))])
def test_a_fitted_strength_beats_poor_ones(smoothing, others):
    lines, text = zipf_lines(4, 2000), "\n".join(map(" ".join, zipf_lines(5, 300)))
    fitted, *given_ones = (
        train(lines, order=1, smoothing=smoothing, strength=strength).score(text).perplexity
        for strength in (None, *others)
    )
    assert fitted < min(given_ones)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"order": 9}, "from 0 to 8"),
        ({"unit": "syllable"}, "word, char, spaced"),
        ({"strength": 1}, "only to"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(chains.InputError, match=message):
        chains.train(DOG, **settings)


@pytest.mark.parametrize("texts", ["", [], [" \n"]])
def test_no_text_is_refused(texts):
    with pytest.raises(chains.InputError, match="no words"):
        chains.train(texts)
