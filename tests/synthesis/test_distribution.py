"""Sampled frequencies against the exact distribution, on chains small enough to enumerate."""

from collections import Counter

import pytest
from scipy.stats import chisquare

import chains
from chains.synthesis import next_odds, writer

LINES = "a b c\na c\nb a b\nc b a c\nb\na a b c\nc c a\nb c b"
FREE = {"original": False, "balanced": False, "seed": 0}


def lines_up_to(chain, longest):
    """Every line's probability, by multiplying out the chain's own transitions."""
    found, open_lines = {}, [((), 1.0)]
    while open_lines:
        line, chance = open_lines.pop()
        for token, odds in chain.distribution(line, at_start=True).items():
            if token == "</s>":
                found[" ".join(line)] = chance * odds
            elif len(line) < longest and token != "<unk>":
                open_lines.append(((*line, token), chance * odds))
    return found


def assert_matches(texts, exact):
    seen, total = Counter(texts), sum(exact.values())
    assert set(seen) <= set(exact)
    expected = {text: len(texts) * chance / total for text, chance in exact.items()}
    common = [text for text in exact if expected[text] >= 10]
    bins = [(seen[text], expected[text]) for text in common]
    if len(common) < len(exact):
        bins.append((len(texts) - sum(n for n, _ in bins), len(texts) - sum(n for _, n in bins)))
    assert len(bins) > 2
    assert chisquare(*zip(*bins, strict=True)).pvalue > 1e-4


@pytest.fixture(params=["free walks", "weights", "weights by length"])
def method(request, monkeypatch):
    """Each of the three ways to a sentence, made to do all the work by having the earlier ones give up."""
    real, rows = writer.walk.walk, ["free walks", "weights", "weights by length"].index(request.param)

    def walk(edges, automaton, ruler, rules, guide, runs, bridges, task, draft, count, rng):
        if len(guide.weight) < rows:
            return 0, 0, count
        return real(edges, automaton, ruler, rules, guide, runs, bridges, task, draft, count, rng)

    monkeypatch.setattr(writer.walk, "walk", walk)


@pytest.mark.usefixtures("method")
@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize(
    "request_",
    [
        {},
        {"start": "a"},
        {"contain": "a b"},
        {"contain": ["a", "c"], "min_words": 3},
        {"end": "b c"},
        {"start": "c", "contain": "b", "end": "c", "min_words": 4},
    ],
    ids=str,
)
def test_constrained_frequencies_are_exact(order, request_):
    chain = chains.train(
        LINES + "\nc a b c\nc b c a c\nc b b c", unit="spaced", split="line", order=order, smoothing="mle"
    )
    required = request_.get("contain", [])
    exact = {
        line: chance
        for line, chance in lines_up_to(chain, 6).items()
        if line.startswith(request_.get("start", ""))
        and line.endswith(request_.get("end", ""))
        and all(phrase in line for phrase in ([required] if isinstance(required, str) else required))
        and len(line.split()) >= request_.get("min_words", 1)
    }
    samples = chains.generate(chain, count=8000, max_words=6, **request_, **FREE)
    assert_matches([sample.text for sample in samples], exact)


@pytest.mark.usefixtures("method")
def test_punctuation_does_not_count_towards_the_length():
    chain = chains.train("a , b\nb , , a\na b , a b\n, a\nb b ,", split="line", order=1, smoothing="mle")
    samples = chains.generate(chain, count=8000, min_words=2, max_words=2, **FREE)
    exact = {
        line.replace(" ", ""): p
        for line, p in lines_up_to(chain, 7).items()
        if len(line.split()) - line.count(",") == 2
    }
    assert_matches([text for sample in samples if len(text := sample.text.replace(" ", "")) <= 7], exact)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "backoff", "dirichlet", "interpolated"])
@pytest.mark.parametrize("temperature", [1, 2])
def test_the_smoothed_chain_is_sampled_as_it_scores(smoothing, temperature):
    chain = chains.train(LINES + "\nd e", unit="spaced", split="line", smoothing=smoothing)
    exact = {
        token: p ** (1 / temperature)
        for token, p in chain.distribution(["a", "b"]).items()
        if token != "<unk>"
    }
    dials = {"start": "a b", "smoothed": True, "temperature": temperature}
    odds = {option.spelling or "</s>": option.probability for option in next_odds(chain, **dials).options}
    assert odds == pytest.approx({token: p / sum(exact.values()) for token, p in exact.items()}, rel=1e-3)
    samples = chains.generate(chain, count=8000, **dials, **FREE)
    assert_matches([[*sample.text.split(), "</s>"][2] for sample in samples], exact)


@pytest.mark.parametrize(
    ("dials", "expected"),
    [
        ({}, {"a": 4 / 7, "b": 2 / 7, "c": 1 / 7}),
        ({"temperature": 0.5}, {"a": 16 / 21, "b": 4 / 21, "c": 1 / 21}),
        ({"top_p": 0.6}, {"a": 2 / 3, "b": 1 / 3}),
        ({"top_p": 0.01}, {"a": 1}),
    ],
)
def test_temperature_and_top_p(dials, expected):
    chain = chains.train("x c\nx a\nx a\nx b\nx a\nx a\nx b", split="line")
    step = next_odds(chain, start="x", **dials)
    assert {option.spelling: option.probability for option in step.options} == pytest.approx(expected)
    assert next_odds(chain, [step.options[0].token], start="x").text == "x a"


def test_a_blend_gives_each_voice_its_share_whatever_its_size():
    large, small = chains.train("We saw rain. " * 900), chains.train("We saw snow. " * 9)
    samples = chains.generate([large, small], weights=[1, 3], count=4000, seed=0)
    assert sum("snow" in sample.text for sample in samples) == pytest.approx(3000, abs=100)
    for sample in samples[:50]:
        (giver,) = (voice for start, end, voice in sample.voices if start <= 7 < end)
        assert giver == ("snow" in sample.text)
    assert chains.generate([large, small], weights=[1, 0], start="We saw snow", seed=0)[0].text.endswith(".")


def test_context_carries_across_sentences():
    chain = chains.train("Knock knock. Who goes? A friend. " * 30)
    text = chain.generate(start="Who goes?", sentences=4, original=False, seed=3)
    assert text == "Who goes? A friend. Knock knock. Who goes? A friend."
