"""How samples read, on small corpora and in other scripts."""

import re

import pytest

import chains
from chains.synthesis import locate
from tests.synthesis.corpora import dialogue, longest_shared_run, words_of


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize(
    "sentence",
    [
        "“Wait—it’s (nearly) ten,” said Dr. Lee…",
        '"Wait--it\'s [nearly] ten," said Ann.',
        "« Attends ! » dit-elle ; puis rien ?",
        "„Komm her“, sagte er – leise.",
        "»Komm her«, rief sie.",
        "¿Dónde vas?",
        "Give 'em time.",
        "我们在家，你来吗？",
        "「行こう」と彼は言った。",
        "यह किताब मेरी है।",
        "วันนี้ฝนตก",
        "هل تأتي غدا؟",
    ],
)
def test_a_corpus_of_one_sentence_is_written_back_as_it_came(sentence, unit):
    assert chains.train(sentence, unit=unit, order=8).generate() == sentence


def test_sentences_without_spaces_are_joined_without_them():
    assert " " not in chains.train("今天下雨。我们在家，你来吗？").generate(sentences=5)


@pytest.mark.parametrize("start", ["the", "cat", "the cat", "The cat sat", "zebra"])
def test_a_one_sentence_corpus_continues_from_any_start(start):
    (sample,) = chains.generate(chains.train("The cat sat down."), start=start, seed=1)
    assert sample.text.startswith(start)
    assert sample.text.endswith(" down." if start != "zebra" else ".")
    assert any("only be quoted" in notice for notice in sample.notices)
    assert any("backed off" in notice for notice in sample.notices) == (start == "zebra")


@pytest.mark.parametrize("split", ["sentence", "line", "text"])
@pytest.mark.parametrize(
    "length", [{}, {"words": 30}, {"words": 2}, {"characters": 60}, {"sentences": 3}], ids=str
)
@pytest.mark.parametrize(
    "corpus",
    [
        "The tide came in. The gulls came down. Nobody saw the tide.",
        "тихо идёт снег\nидёт и идёт\nснег на реке\nтихо на реке",
        '"Come in. Sit down."',
        "word",
    ],
)
def test_a_tiny_corpus_still_gives_text(corpus, split, length):
    text = chains.train(corpus, split=split).generate(seed=0, **length)
    assert words_of(text)
    assert set(words_of(text)) <= set(words_of(corpus))
    assert text.count('"') % 2 == 0


def test_a_chain_of_names_invents_new_ones_a_line_each():
    names = ["Marina", "Karina", "Marisol", "Carina", "Sabrina", "Isolde", "Rinaldo"]
    chain = chains.train("\n".join(names), unit="char", split="line", order=2)
    invented = chain.generate(sentences=20, max_copy=0, seed=0).split("\n")
    assert len(invented) == 20
    assert not set(invented) & set(names)


def test_the_declaration_gives_pseudo_english(real_data):
    (text,) = chains.read(real_data / "texts/gutenberg/declaration_16780-0.txt")
    source = " ".join(text.prose.split())
    samples = chains.generate(chains.train(text, unit="char", order=4), count=50, seed=0)
    assert all(s.text[i : i + 5] in source for s in samples for i in range(len(s.text) - 4))
    assert {word for sample in samples for word in words_of(sample.text)} - set(words_of(source))


def test_a_seed_repeats_and_is_reported():
    chain = chains.train(dialogue(1, 200))
    (sample,) = chains.generate(chain, words=80)
    assert (
        chain.generate(words=80, seed=sample.seed)
        == sample.text
        != chain.generate(words=80, seed=sample.seed + 1)
    )


def test_long_text_comes_in_paragraphs():
    paragraphs = chains.train(dialogue(1, 200)).generate(words=2000, seed=0).split("\n\n")
    assert len(paragraphs) > 10
    assert all(re.fullmatch(r"[A-Z“].*[.!?”]", paragraph) for paragraph in paragraphs)


@pytest.mark.parametrize("unit", ["word", "char"])
def test_copies_lead_to_the_passage_and_work_they_came_from(unit):
    works = [[dialogue(2, 60), dialogue(3, 60)], [dialogue(4, 60, ["fox", "hen", "gate"])]]
    voices = [
        chains.train(texts, unit=unit, order=8 if unit == "char" else 3, names="AB"[: len(texts)])
        for texts in works
    ]
    origins = set()
    for sample in chains.generate(voices, count=20, words=40, start="The", seed=0):
        longest = max(longest_shared_run(sample.text, work) for texts in works for work in texts)
        assert sample.longest_copy == (longest if longest >= 5 else 0)
        assert sample.new_share == pytest.approx(1 - sum(copy.words for copy in sample.copies) / 40)
        for copy in sample.copies:
            prose = works[copy.voice][copy.text]
            passage = prose[slice(*locate(prose, voices[0].settings, copy.tokens))]
            assert words_of(passage) == words_of(sample.text[copy.start : copy.end])
            origins.add((copy.voice, copy.work))
    assert origins == {(0, "A"), (0, "B"), (1, "A")}


def test_a_large_batch_is_the_same_on_any_number_of_cores(monkeypatch):
    chain = chains.train("The cat sat down. The dog ran off. A cat ran down. A dog sat up.", order=1)
    batches = []
    for cores in (1, 3):
        monkeypatch.setattr("chains.threads.cores", lambda cores=cores: cores)
        batches.append([sample.text for sample in chains.generate(chain, count=2_003, start="A", seed=1)])
    assert batches[0] == batches[1]
    assert (len(batches[0]), len(set(batches[0]))) == (2_003, 8)
    assert all(re.fullmatch(r"A (cat|dog) (sat|ran) (down|off|up)\.", text) for text in batches[0])
