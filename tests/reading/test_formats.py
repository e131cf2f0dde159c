import io

import docx
import odfdo
import pytest

from chains.errors import InputError
from chains.reading import assemble, bounds, read_bytes
from tests.reading import samples
from tests.reading.samples import HTML, PARAGRAPHS, PROSE, reasons, unwrapped


def read(name, data):
    (text,) = read_bytes(name, data if isinstance(data, bytes) else data.encode())
    assert text.prose == assemble(text.extracted, text.removed)
    return text


def saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def word_file():
    document = docx.Document()
    document.core_properties.author = "Ada Marsh"
    document.sections[0].header.paragraphs[0].text = "Draft"
    for paragraph in PARAGRAPHS:
        document.add_paragraph(paragraph[:6]).add_run(paragraph[6:]).italic = True
    return saved(document)


def writer_file():
    document = odfdo.Document("text")
    document.meta.initial_creator = "Ada Marsh"
    for words in PARAGRAPHS:
        paragraph = odfdo.Paragraph(words)
        paragraph.insert_note(after=words[:4], note_id="n", citation="1", body="An editor's remark.")
        document.body.append(paragraph)
    return saved(document)


def rtf_file():
    body = "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in "\\par ".join(PARAGRAPHS))
    return "{\\rtf1\\ansi{\\info{\\author Ada Marsh}}" + body + "}"


def tei(body):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt><title>The Ferry</title>'
        "<author>Marsh, Ada (1860-1930)</author></titleStmt>"
        "<sourceDesc><date>1901</date></sourceDesc></teiHeader>"
        f"<text><front><p>To my aunt</p></front><body>{body}</body></text></TEI>"
    )


FILES = {
    "a.docx": word_file,
    "a.odt": writer_file,
    "a.rtf": rtf_file,
    "a.xml": lambda: tei(HTML.replace("six,", "six,<note><p>In summer.</p></note>").replace("—", "&mdash;")),
    "a.html": lambda: f'<meta name="author" content="Ada Marsh"><nav>Home</nav><script>x()</script>{HTML}',
    "a.md": lambda: (
        "---\nauthor: Ada Marsh\n---\n" + PROSE.replace("ferry", "[**ferry**](x)") + "\n\n```\nx\n```"
    ),
    "a.epub": lambda: samples.epub(
        {"toc.xhtml": "One", "z.xhtml": HTML.partition("\n")[0], "a.xhtml": HTML.partition("\n")[2]}
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_prose_and_author(name):
    text = read(name, FILES[name]())
    assert (text.prose, text.author) == (PROSE, "Ada Marsh")


def test_contents_outweigh_the_name():
    assert read("a.txt", word_file()).prose == read("a.doc", rtf_file()).prose == PROSE


def test_tei_verse_alternatives_and_divided_words():
    body = (
        "<lg><l>The <choice><sic>tdie</sic><corr>tide</corr></choice> goes out</l>\n"
        '<l>Be-\n<lb break="no"/>yond the <del>reef </del>bar</l></lg>'
    )
    text = read("a.xml", tei(body))
    assert (text.prose, text.year) == ("The tide goes out\nBeyond the bar", 1901)


def test_spans_survive_composing_accents():
    text = read("a.html", '<p>cafe&#x301; cafe&#x301;<span class="pagenum">[7]</span> noir</p>')
    assert text.prose == "café café noir"


def test_tracked_changes_are_accepted():
    body = "<w:p><w:del><w:r><w:delText>Old </w:delText></w:r></w:del>"
    body += "<w:ins><w:r><w:t>New.</w:t></w:r></w:ins></w:p>"
    assert read("a.docx", samples.docx(body)).prose == "New."


def test_pdf_loses_its_headers_numbers_and_hyphens():
    lines = samples.wrapped(60).replace("conversation", "conver-\nsation").split("\n")
    pages = [lines[start : start + 4] for start in range(0, len(lines), 4)]
    text = read(
        "a.pdf", samples.pdf([["THE FERRY", "", *page, "", str(n)] for n, page in enumerate(pages, 7)])
    )
    assert text.prose.split() == PROSE.split()
    assert unwrapped(text.prose)[0] == PARAGRAPHS[0]
    assert reasons(text) >= {"Running header", "Page number", "Line-end hyphen"}


def test_a_word_divided_between_pages_is_mended():
    pages = ["Log\nThey crossed the chan-\n1\n", "Log\nnel and saw the\n2\n", "Log\nchannel close.\n3\n"]
    assert read("a.txt", "\f".join(pages)).prose == "They crossed the channel and saw the\nchannel close."


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.docx", samples.docx("<w:p/>")[:-30], "damaged"),
        ("a.docx", b"Only words", "is not one"),
        ("a.pdf", b"%PDF-1.4 nothing", "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "old Word file"),
        ("a.bin", bytes(range(256)) * 9, "not text"),
        ("a.html", b"<script>x()</script>", "no text"),
        ("a.html", b"<b>word " * 5000, "nested too deeply"),
        ("a.xml", b"<TEI>\n<p></TEI>", "line 2"),
        ("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>'.encode(), "XML cannot be read"),
        ("a.epub", samples.epub({"a.xhtml": HTML}, DRM), "DRM"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(name, data, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(name, data)


def test_xml_cannot_read_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("Private words")
    doctype = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="XML cannot be read") as refusal:
        read("a.xml", doctype + tei("<p>&other;</p>"))
    assert "Private" not in str(refusal.value)


@pytest.mark.parametrize("limit", ["MARKUP_BYTES", "MARKUP_TAGS"])
def test_the_parts_of_a_book_count_together(monkeypatch, limit):
    book = samples.epub({f"{n}.xhtml": "<p>Word</p>" * 50 for n in range(9)})
    monkeypatch.setattr(bounds, limit, {"MARKUP_BYTES": 3000, "MARKUP_TAGS": 500}[limit])
    with pytest.raises(InputError, match="over the limit"):
        read_bytes("a.epub", book)


@pytest.mark.parametrize("limit", ["PARSER_BYTES", "PARSER_SECONDS"])
def test_a_parser_past_its_limit_is_stopped(monkeypatch, limit):
    monkeypatch.setattr(bounds, limit, 0)
    with pytest.raises(InputError, match="needs over"):
        read_bytes("a.pdf", samples.pdf([PARAGRAPHS] * 300))
