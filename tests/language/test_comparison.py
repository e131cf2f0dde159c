import numpy as np
import pytest

import chains


def test_a_tiny_corpus_does_not_win_by_knowing_few_words():
    rng = np.random.default_rng(0)
    known, questioned = (" ".join(f"w{n}" for n in rng.integers(0, 500, size)) for size in (5000, 200))
    candidates = {"large": chains.train(known), "tiny": chains.train("x y")}
    assert candidates["tiny"].score(questioned).perplexity < candidates["large"].score(questioned).perplexity
    assert chains.compare(candidates, questioned).best == "large"


def test_each_candidate_sums_to_one_over_the_union():
    candidates = {
        name: chains.train(text, split="text") for name, text in {"A": "a b a", "B": "b c d e"}.items()
    }
    firsts = [2 ** chains.compare(candidates, word).log2[:, 0] for word in ["a", "b", "c", "d", "e", "other"]]
    assert sum(firsts) == pytest.approx([1, 1])


def test_the_posterior_follows_bayes_rule_and_tokens_keep_their_places():
    candidates = {
        name: chains.train(text, order=0, split="text", smoothing="mle")
        for name, text in {"A": "x x x y", "B": "x y"}.items()
    }
    found = chains.compare(candidates, "x  y", priors={"B": 3})
    assert found.posterior == pytest.approx({"A": 0.2, "B": 0.8})
    assert (found.starts.tolist(), found.ends.tolist()) == ([0, 3], [1, 4])
    favoured, lead = found.favoured()
    assert favoured.tolist() == [0, 1]
    assert lead == pytest.approx([np.log2(1.5), 1])
    assert chains.compare(candidates, "z").best is None


def test_unlike_chains_are_not_compared():
    with pytest.raises(chains.InputError, match="same unit"):
        chains.compare({"A": chains.train("a"), "B": chains.train("a", unit="char")}, "a")
