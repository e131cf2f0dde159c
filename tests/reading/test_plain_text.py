import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chains import limits
from chains.errors import InputError
from chains.reading import (
    ENCODINGS,
    Removal,
    assemble,
    bounds,
    clean,
    merge_removals,
    read_bytes,
    read_pasted,
)
from chains.reading.paragraphs import reflow
from tests.reading.samples import PARAGRAPHS, PROSE, VERSE, unwrapped, wrapped

FRENCH = "Ça a été très créé."


def prose(data, **options):
    return read_bytes("a.txt", data, **options)[0].prose


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_accents_survive_each_encoding(encoding):
    assert prose(FRENCH.encode(encoding)) == FRENCH


def test_decomposed_accents_are_composed():
    assert prose(unicodedata.normalize("NFD", FRENCH).encode()) == FRENCH


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_on_the_last_page_survives(encoding):
    book = "It was a plain day and nothing happened in it.\n\n" * 8000 + "They met at the café."
    assert prose(book.encode(encoding)).endswith("at the café.")


def test_russian_lines_in_windows_1251():
    lines = "Над рекой стоит туман\nЛодка тихо ждёт у причала\nМы пойдём домой пешком"
    assert prose(lines.encode("cp1251")) == lines


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_on_the_menu_can_be_named(encoding):
    assert prose("Plain words.".encode(encoding), encoding=encoding) == "Plain words."


@pytest.mark.parametrize(("encoding", "cause"), [("utf-8", "not valid utf-8"), ("rot13", "no encoding")])
def test_a_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(InputError, match=cause):
        prose(FRENCH.encode("cp1252"), encoding=encoding)


@pytest.mark.parametrize("ending", ["\r\n", "\r", "\r\r\n", "  \n"])
def test_line_ends_make_no_difference(ending):
    assert prose(wrapped().replace("\n", ending).encode()) == prose(wrapped().encode())


@pytest.mark.parametrize("width", range(40, 100, 3))
def test_wrapping_makes_no_difference(width):
    assert unwrapped(clean(wrapped(width))) == PARAGRAPHS
    assert unwrapped(clean(wrapped(width, "\n", indent="    "))) == PARAGRAPHS
    assert clean(wrapped(width, "\n")).split() == PROSE.split()


def test_invisible_characters_make_no_difference():
    assert clean("\x1b[32mThe\xa0fer\xadry\u200b ﬂed.\x1b[0m") == "The ferry fled."


def test_lines_have_a_limit(monkeypatch):
    monkeypatch.setattr(bounds, "TEXT_LINES", 3)
    with pytest.raises(InputError, match="limit of 3 lines"):
        prose(VERSE.encode())


def test_paragraphs_are_found_without_blank_lines():
    assert clean("\n".join(PARAGRAPHS)) == PROSE
    assert unwrapped(clean(wrapped(80, "\n"))) == PARAGRAPHS


def test_double_spacing_does_not_break_sentences():
    assert unwrapped(clean(wrapped().replace("\n", "\n\n"))) == PARAGRAPHS


@pytest.mark.parametrize("lines", [VERSE, "Ada\nBram\nCleo\nDov", "eggs\nflour and milk\nsalt\n\nsoap"])
def test_verse_and_lists_keep_their_lines(lines):
    assert clean(lines) == lines
    assert lines in clean(f"{wrapped()}\n\n{lines}\n\n{wrapped()}")
    assert lines in clean(f"{PROSE}\n\n{lines}\n\n{PROSE}")


def test_wrapped_chinese_gains_no_spaces():
    sentence = "今天早上下了很大的雨所以我们都留在家里看书喝茶" * 5 + "。"
    assert clean("\n".join(sentence[start : start + 30] for start in range(0, len(sentence), 30))) == sentence


def test_raw_reading_only_decodes():
    lines = "by Ada Marsh\r\n[Illustration] a\xa0b\r\n\r\n\r\nTHE END\r\n"
    assert prose(lines.encode(), raw=True) == lines.replace("\r", "")


@given(
    st.lists(
        st.sampled_from([*PARAGRAPHS, "\n", "\n\n", " ", "Contents\n", "by\n", "I\n", "x-\n", "\f", "["])
    )
)
def test_prose_is_the_extracted_text_less_what_was_removed(pieces):
    text = read_pasted("".join([*pieces, "\n\n", PROSE]))
    assert text.prose == assemble(text.extracted, text.removed)
    assert text.removed == merge_removals(text.removed)
    assert "".join(assemble(text.extracted, ()).split()) == "".join(text.extracted.split())
    assert text.prose.endswith(PARAGRAPHS[-1])


@given(st.lists(st.tuples(st.integers(0, 26), st.integers(0, 26))))
def test_overlapping_spans_remove_their_union(spans):
    letters = "abcdefghijklmnopqrstuvwxyz"
    kept = "".join(letter for n, letter in enumerate(letters) if not any(a <= n < b for a, b in spans))
    assert assemble(letters, [Removal(a, b, "Trimmed") for a, b in spans]) == kept


def test_pasted_text_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "PASTED_BYTES", 10)
    with pytest.raises(InputError, match="limited to"):
        clean("é" * 6)


def test_reflow_joins_wrapped_lines_and_keeps_verse_and_offsets():
    paragraph = " ".join(["the tide came in and the boats rose with it,"] * 12) + " and so on."
    verse = "The tide came in,\nThe boats all rose."
    wrapped = "\n\n".join([textwrap.fill(paragraph, 70), verse])
    assert reflow(wrapped) == f"{paragraph}\n\n{verse}"
    assert reflow(verse) == verse
