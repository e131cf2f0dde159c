import textwrap

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chains.reading import Text, read
from chains.survey import survey
from chains.survey.overlap import SHINGLE, WINDOW, overlaps
from chains.survey.words import count_words
from tests.corpora.factories import voice

HALE, MALLOY = voice("Hale"), voice("Malloy")
GERMAN = (
    "Der alte Mann ging am Morgen in die Stadt, und am Tor sah er, dass es noch nicht offen war. "
    "Er setzte sich auf einen Stein und wartete, bis die Sonne über den Dächern stand. "
) * 3


def findings(*more):
    texts = [Text(f"h{n}", prose, author="Hale", title=f"H{n}") for n, prose in enumerate(HALE)]
    texts += [Text(f"m{n}", prose, author="Malloy", title=f"M{n}") for n, prose in enumerate(MALLOY)]
    texts += [Text("new", prose, author=author, title="New") for author, prose in more]
    return texts, survey(texts)


def test_a_sound_corpus_has_no_findings():
    assert findings()[1] == survey([]) == []


def test_words_are_counted_without_punctuation():
    assert count_words(["“Don't,” said Mr. Lee--twice.", "", "今天"]) == [5, 0, 2]


def test_a_duplicate_is_found_whatever_its_wrapping_and_case():
    [found] = findings(("Malloy", textwrap.fill(HALE[1].upper(), 40, break_on_hyphens=False)))[1]
    assert (found.kind, found.works) == ("duplicate", (8, 1))


def test_another_edition_and_an_excerpt_are_duplicates():
    edition = " ".join("zzz" if place % 60 == 0 else word for place, word in enumerate(HALE[2].split()))
    for prose in (edition, HALE[2][500:1200]):
        [found] = findings(("", prose))[1]
        assert (found.kind, set(found.works)) == ("duplicate", {2, 8})


def test_a_passage_shared_between_authors_is_located():
    borrowed = HALE[0].split("\n\n")[2].rstrip(".")
    borrower = voice("Ashcombe")[0] + borrowed + ". " + voice("Ashcombe")[1]
    texts, [found] = findings(("Malloy", borrower))
    assert found.kind == "shared"
    assert [texts[work].prose[slice(*span)] for work, span in zip(found.works, found.spans, strict=True)] == [
        borrowed
    ] * 2
    assert findings(("Hale", borrower))[1] == []


def test_an_odd_language():
    assert [(found.kind, found.works) for found in findings(("Hale", GERMAN))[1]] == [("language", (8,))]


def test_too_little_text():
    messages = [found.message for found in findings(("Cy", "Three small words."), ("", "…"))[1]]
    assert messages == ["“New” has no words.", "Cy has only 3 words."]


def test_one_word_over_and_over_is_one_run():
    words = np.ones(200_000, np.uint32)
    [(_, _, [run])] = overlaps([words, words[5:]])
    assert run.length == len(words) - 5


@given(st.integers(0, 2**32), st.integers(SHINGLE + WINDOW - 1, 60), st.integers(0, 100), st.integers(0, 100))
def test_any_long_enough_run_is_found_exactly(seed, length, here, there):
    one, other = np.random.default_rng(seed).permutation(400).astype(np.uint32).reshape(2, -1)
    other[there : there + length] = one[here : here + length]
    assert list(overlaps([one, other])) == [(0, 1, [(here, there, length)])]


def test_real_books(real_data):
    names = ["austen_emma_158", "austen_persuasion_105-8", "dickens_oliver_twist_730"]
    names += ["dickens_oliver_twist_smallprint_olivr10", "nietzsche_jenseits_7204-8"]
    found = survey(read(*(real_data / "texts/gutenberg" / f"{name}.txt" for name in names)))
    assert [(one.kind, set(one.works)) for one in found] == [("duplicate", {2, 3}), ("language", {4})]
