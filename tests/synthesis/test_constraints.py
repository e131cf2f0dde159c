import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chains
from tests.synthesis.corpora import NOUNS, VERBS, dialogue, is_balanced, longest_shared_run, words_of

SOURCE = dialogue(0)
CHAIN = chains.train(SOURCE)
UNMARKED = chains.train(SOURCE, split="text")
LETTERS = chains.train(SOURCE, unit="char", order=5)

lengths = st.one_of(
    st.just({}),
    st.fixed_dictionaries({"words": st.integers(25, 300)}),
    st.fixed_dictionaries({"characters": st.integers(150, 900)}),
    st.fixed_dictionaries({"sentences": st.integers(1, 6)}),
    st.integers(1, 90).map(lambda n: {"min_words": n, "max_words": n + 24}),
    st.integers(2, 4).map(lambda n: {"sentences": n, "min_words": 12 * n, "max_words": 12 * n + 5}),
    st.integers(1, 300).map(lambda n: {"min_characters": n, "max_characters": n + 140}),
)
requests = st.fixed_dictionaries(
    {"seed": st.integers(0, 99)},
    optional={
        "start": st.sampled_from(["The otter", "“The", "He said,", "the ferry sold"]),
        "contain": st.lists(st.sampled_from([*NOUNS[:4], "painted the", "near the clock"]), max_size=2),
        "end": st.sampled_from(["garden", "the river", "she said"]),
        "never": st.lists(st.sampled_from(["candle", "Widow", "lost the letter", "mended"]), max_size=3),
        "max_copy": st.integers(8, 12),
        "temperature": st.sampled_from([0.5, 2]),
        "smoothed": st.booleans(),
    },
)


@pytest.mark.parametrize("chain", [CHAIN, UNMARKED, LETTERS], ids=["sentences", "whole text", "characters"])
@settings(max_examples=120)
@given(length=lengths, request_=requests)
def test_every_sample_meets_its_constraints(chain, length, request_):
    for sample in chains.generate(chain, count=3, **length, **request_):
        text = sample.text.replace("\n\n", " ")
        words = words_of(text)
        assert text.startswith(request_.get("start", ""))
        assert all(phrase in text.lower() for phrase in request_.get("contain", ()))
        assert " ".join(words).endswith(request_.get("end", ""))
        assert not any(phrase.lower() in text.lower() for phrase in request_.get("never", ()))
        assert length.get("min_words", 1) <= len(words) <= length.get("max_words", len(words))
        assert len(words) == length.get("words", len(words)) == sample.words
        assert length.get("min_characters", 1) <= len(text) <= length.get("max_characters", len(text))
        assert len(text) <= length.get("characters", len(text))
        assert longest_shared_run(text, SOURCE) <= request_.get("max_copy", 12)
        assert is_balanced(text)
        if "sentences" in length and chain is CHAIN and not request_.get("smoothed"):
            assert len(re.findall("[.!?]", text)) == length["sentences"]


def test_a_thousand_samples_of_dialogue_are_balanced():
    texts = [sample.text for sample in chains.generate(CHAIN, count=1000, seed=1)]
    assert all(map(is_balanced, texts))
    assert sum("“" in text for text in texts) > 200
    assert not all(
        is_balanced(sample.text) for sample in chains.generate(CHAIN, count=100, seed=1, balanced=False)
    )


def test_a_real_novel_is_balanced_and_gives_its_rarest_words(real_data):
    (novel,) = chains.read(real_data / "texts/gutenberg/dickens_two_cities_98-0.txt")
    chain = chains.train(novel)
    samples = chains.generate(chain, count=1000, seed=0)
    assert all(is_balanced(re.sub("[‘’]", "", sample.text)) for sample in samples)
    assert max(sample.words for sample in samples) < 200
    once = [
        word for word, n in zip(chain.vocabulary.types, chain.model.trie.counts(), strict=False) if n == 1
    ]
    for word in [word for word in once if word.isalpha()][::400]:
        assert word in chain.generate(contain=word, seed=0)


def test_many_required_words():
    words = [*NOUNS[:5], *VERBS[:2]]
    assert set(words) <= set(words_of(CHAIN.generate(contain=words, seed=0)))


def test_a_banned_word_is_banned_in_compounds_and_any_case():
    chain = chains.train("Cat sat. The cat's dish fell. A cat-like dog sat. The dog fell.", order=1)
    assert not any(
        "cat" in sample.text.lower() for sample in chains.generate(chain, never="cat", count=50, seed=0)
    )


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"contain": "ottter"}, "not in the texts.*try “otter”"),
        ({"end": "near"}, "nothing that ends with “near”.*smoothed"),
        ({"max_words": 1}, "1 words long; allow a wider range"),
        ({"max_copy": 0}, "no more than 0 words in a row; raise"),
        ({"contain": "otter", "never": "OTTER"}, "both asked for and banned"),
        ({"start": "The zebra", "never": "zebra"}, "both asked for and banned"),
        ({"start": " ".join(words_of(SOURCE)[:9]), "max_copy": 6}, "no more than 6 words"),
        ({"min_words": 9, "max_words": 8}, "contradict"),
        ({"words": 9, "characters": 80}, "not both"),
        ({"words": 600_000, "count": 2}, "at most 1,000,000 tokens"),
        ({"order": 3}, "train one of order 3"),
        ({"count": 0}, "from 1 up"),
        ({"temperature": float("nan")}, "from 0 to 10"),
    ],
)
def test_an_impossible_request_gets_a_reason(request_, message):
    with pytest.raises(chains.InputError, match=message):
        chains.generate(CHAIN, **request_)


def test_the_default_limit_yields_and_a_set_one_does_not():
    line = "One two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    chain = chains.train(f"{line} up. {line} down.")
    (sample,) = chains.generate(chain, seed=0)
    assert sample.text.startswith(line)
    assert "too small" in sample.notices[0]
    with pytest.raises(chains.InputError, match="no more than 12 words"):
        chain.generate(max_copy=12)


def test_a_chain_without_its_source_says_so(tmp_path):
    CHAIN.save(tmp_path / "bare", source=False)
    bare = chains.load(tmp_path / "bare")
    (sample,) = chains.generate(bare, words=40)
    assert sample.copies is None
    assert "not limited" in sample.notices[0]
    with pytest.raises(chains.InputError, match="without its source"):
        bare.generate(max_copy=5)
