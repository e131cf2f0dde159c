import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chains.language import tokens
from chains.language.settings import SPLITS, UNITS, Settings
from chains.language.tokens import END, FIRST_WORD, START, encode, tokenize


def sequences(text, **settings):
    encoded = encode([text], Settings(**settings))
    found = []
    for token in encoded.ids:
        if token == START:
            found.append([])
        elif token != END:
            found[-1].append(encoded.types[token])
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's a well-known man's dog.", "It's a well-known man's dog ."),
        ("Pay 1,250.50 at 10:30, or else!", "Pay 1,250.50 at 10:30 , or else !"),
        ('"Wait--" she said... "no."', "“ Wait — ” she said … “ no . ”"),
        (
            "'We're goin' home,' he said of the boys' plan.",
            "‘ We're goin' home , ’ he said of the boys' plan .",
        ),
        ("Give 'em time.", "Give 'em time ."),
        ("_Un_happy, _very_ much, user_name", "Unhappy , very much , user_name"),
        ("Dr. J. Lee, i.e. me, said I.", "Dr. J. Lee , i.e. me , said I ."),
        ("我们在家，ok", "我 们 在 家 ， ok"),
        ("यह किताब है।", "यह किताब है ।"),
        ("ที่นี่", "ที่ นี่"),
        ("hi 👩‍👩‍👧 👍🏽 🇫🇷", "hi 👩‍👩‍👧 👍🏽 🇫🇷"),
    ],
)
def test_words(text, expected):
    assert tokenize(text).words() == expected.split()


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Dr. Lee left the U.S.A. in May. He came back.", 2),
        ("今天下雨。我们在家，你来吗？", 2),
        ("यह घर है। वह आया।", 2),
        ("วันนี้ฝนตก เราอยู่บ้าน", 2),
        ('[Laughs] "One minute," she said.', 1),
        ('"Stop!" he cried. "Now." She stopped.', 3),
        ("no capitals here. none at all. really", 3),
        ("See No. 5 for more.", 1),
        ("A heading\n\nA sentence that is\nwrapped.", 2),
        ("»Komm her.« Er ging. »Nein.«", 3),
        ("「行こう。」と彼は言った。雨だ。", 2),
    ],
)
def test_sentences(text, count):
    found = sequences(text)
    assert len(found) == count
    assert [word for sentence in found for word in sentence] == tokenize(text).words()


@pytest.mark.parametrize("unit", ["word", "char"])
def test_typography_and_wrapping_make_no_difference(unit):
    curly = "“It’s très odd—_so_ odd…” said she. ‘Is it?’ The boys’ hats were gone, and so was the créme."
    plain = "\"It's très odd--so odd...\" said she. 'Is it?' The boys' hats were gone, and so was the créme."
    wrapped = textwrap.fill(plain, 20, break_on_hyphens=False).replace("\n", "\r\n")
    for variant in (plain, wrapped, unicodedata.normalize("NFD", curly)):
        assert sequences(variant, unit=unit) == sequences(curly, unit=unit)


def test_spaced_tokens_are_taken_as_they_are():
    assert tokenize("我们 喜欢 北京", "spaced").words() == ["我们", "喜欢", "北京"]
    lines = sequences('a_ "b" --\n\n<s> c\n', unit="spaced", split="line")
    assert lines == [["a_", '"b"', "--"], [], ["<s>", "c"]]


def test_characters_lose_the_spaces_round_a_sequence():
    assert sequences(" Ab  c.\n De ", unit="char") == [list("Ab c."), list("De")]
    assert sequences("ab\n\n cd\n", unit="char", split="line") == [list("ab"), list("cd")]


def test_offsets_point_into_the_text_as_given():
    text = "A _very_ odd--day"
    found = tokenize(text, lowercase=True)
    assert [text[a:b] for a, b in zip(found.starts, found.ends, strict=True)] == [
        "A",
        "very",
        "odd",
        "--",
        "day",
    ]


@given(st.text("ab ,\n\t", max_size=60))
def test_spaced_agrees_with_split(text):
    assert tokenize(text, "spaced").words() == text.split()


@given(
    st.text(max_size=40) | st.text("aA1 .'\"-_\n\0\u200d\u0301我", max_size=40),
    *map(st.sampled_from, (UNITS, SPLITS)),
)
def test_any_text_gives_ordered_offsets_and_real_types(text, unit, split):
    found = encode([text], Settings(unit=unit, split=split), offsets=True)
    edges = [edge for span in zip(found.starts, found.ends, strict=True) for edge in span]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)
    words = found.types[FIRST_WORD:]
    assert all(words)
    assert len(set(words)) == len(words)


@pytest.mark.parametrize("split", SPLITS)
def test_a_long_text_cut_into_pieces_gives_the_same_tokens(monkeypatch, split):
    texts = ["".join(f"Line {n} is _here_.\nIt runs on.\n\n" for n in range(300)), "", "Another."]
    whole = encode(texts, Settings(split=split), offsets=True)
    monkeypatch.setattr(tokens, "_PIECE_LENGTH", 100)
    cut = encode(texts, Settings(split=split), offsets=True)
    assert cut.words() == whole.words()
    assert cut.starts.tolist() == whole.starts.tolist()
    assert cut.text_starts.tolist() == whole.text_starts.tolist()
