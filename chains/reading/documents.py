"""One file's bytes to its texts."""

import re
import unicodedata

from chains import limits
from chains.errors import InputError
from chains.reading.archives import Container
from chains.reading.authors import Proposal, propose, reconcile, year_in
from chains.reading.bounds import check_lines, check_size, megabytes
from chains.reading.cleaning import find_removals
from chains.reading.cleaning.gutenberg import HEADER
from chains.reading.decoding import decode, normalize, unify
from chains.reading.tables import Columns, choose_columns, is_table, read_table
from chains.reading.text import Extraction, Removal, Text, assemble, merge_removals

_NESTED = "This is an archive inside an archive, or not named .zip; unpack it and add its files."
_REFUSED = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:hei|avif)|BM....\0\0\0\0": (
        "This is a picture, not text; run text recognition (OCR) on it first."
    ),
    rb"\xd0\xcf\x11\xe0": "This is an old Word file or one locked with a password; save it as unlocked DOCX.",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY": "Only ZIP archives are read; unpack this one first.",
}
_SIGNATURES = re.compile(b"|".join(b"(%s)" % signature for signature in _REFUSED), re.DOTALL)
_SUFFIXES = {
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    **dict.fromkeys(("xml", "tei"), "tei"),
}
_DECLARED = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype )?(?:(html)|tei)\b", re.IGNORECASE)


def read_bytes(
    name: str, data: bytes, *, encoding: str | None = None, columns: Columns | None = None, raw: bool = False
) -> list[Text]:
    """Read one original: one text, or one for each row of a table."""
    check_size(len(data))
    return read_document(name, data, propose([name])[0], encoding, columns, raw)


def read_pasted(pasted: str, name: str = "Pasted text") -> Text:
    text = _cleaned(name, _pasted(pasted), "text", Proposal("", name, None))
    if not text.prose:
        raise InputError("There is no text here; paste some.")
    return text


def clean(pasted: str) -> str:
    """The prose of some pasted text."""
    extraction = _pasted(pasted)
    removed = find_removals(extraction)
    return assemble(extraction.content, removed)


def _pasted(pasted: str) -> Extraction:
    data = pasted[: limits.PASTED_BYTES + 1].encode(errors="replace")
    if len(data) > limits.PASTED_BYTES:
        limit = megabytes(limits.PASTED_BYTES)
        raise InputError(f"Pasted text is limited to {limit}; save it as a file and add that.")
    return Extraction(normalize(data.decode()))


def read_document(
    name: str, data: bytes, proposal: Proposal, encoding: str | None, columns: Columns | None, raw: bool
) -> list[Text]:
    if not data or data.isspace():
        raise InputError("This file is empty; add one with text in it.")
    try:
        if is_table(name):
            return _rows(name, data, proposal, encoding, columns or Columns(), raw)
        kind, extraction = _extract(name, data, encoding, raw)
    except InputError:
        raise
    except Exception as error:
        # Parsers fail on damaged files in ways of their own, and one bad file must not sink an upload.
        raise InputError("This file is damaged and cannot be read; save or download it again.") from error
    if raw:
        extraction.content = unify(extraction.content)
    text = _cleaned(name, extraction if raw else _normalized(extraction), kind, proposal, raw)
    if not text.prose or text.prose.isspace():
        raise InputError("This file has no text in it, or only boilerplate; check that it is the right one.")
    return [text]


def _extract(name: str, data: bytes, encoding: str | None, raw: bool) -> tuple[str, Extraction]:
    """A file's first bytes say more than its name. Each format's library is imported only when needed."""
    if refused := _SIGNATURES.match(data):
        raise InputError(list(_REFUSED.values())[(refused.lastindex or 1) - 1])
    suffix = name.rpartition(".")[2].lower()
    if data.startswith(b"%PDF-") or (suffix == "pdf" and b"%PDF-" in data[:1024]):
        from chains.reading.formats.pdf import read_pdf

        return "pdf", read_pdf(data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _extract_container(Container(data))
    if data[:20].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        from chains.reading.formats.office import read_rtf

        return "rtf", read_rtf(data[data.index(b"{") :])
    if suffix in ("pdf", "docx", "epub", "odt"):
        raise InputError(f"This is named as {suffix.upper()} but is not one; save or download it again.")
    source, encoding = decode(data, encoding)
    declared = _DECLARED.match(source, 0, 500)
    kind = ("html" if declared[1] else "tei") if declared else _SUFFIXES.get(suffix, "text")
    if raw or kind == "text":
        return "text", Extraction(source, encoding=encoding)
    from chains.reading.formats import html, tei

    readers = {"html": html.read_html, "markdown": html.read_markdown, "tei": tei.read_tei}
    extraction = readers[kind](normalize(source))
    extraction.encoding = encoding
    return kind, extraction


def _extract_container(container: Container) -> tuple[str, Extraction]:
    from chains.reading.formats import epub, office

    if "META-INF/container.xml" in container.parts:
        return "epub", epub.read_epub(container)
    if any(part.startswith("word/document") for part in container.parts):
        return "docx", office.read_docx(container)
    if "content.xml" in container.parts:
        return "odt", office.read_odt(container)
    if "[Content_Types].xml" in container.parts or "Index/Document.iwa" in container.parts:
        raise InputError("This kind of document is not read; export it as DOCX, PDF or plain text.")
    raise InputError(_NESTED)


def _normalized(extraction: Extraction) -> Extraction:
    """Normalise between the removed spans, so that they still point at the same words."""
    content = extraction.content
    pieces: list[str] = []
    moved = []
    reached = length = 0
    for start, end, reason in merge_removals(extraction.removed):
        kept, dropped = normalize(content[reached:start]), normalize(content[start:end])
        pieces += kept, dropped
        length += len(kept) + len(dropped)
        if dropped.strip():
            moved.append(Removal(length - len(dropped), length, reason))
        reached = end
    extraction.content = "".join([*pieces, normalize(content[reached:])])
    extraction.removed = moved
    return extraction


def _cleaned(name: str, extraction: Extraction, kind: str, proposal: Proposal, raw: bool = False) -> Text:
    if not raw:
        check_lines(extraction.content)
    removed = () if raw else find_removals(extraction, paged=kind == "pdf")
    prose = extraction.content if raw else assemble(extraction.content, removed)
    if extraction.author or extraction.title or extraction.year:
        author, title = (normalize(field)[:200] for field in (extraction.author, extraction.title))
        published = kind in ("epub", "tei", "text") or any(span.reason == HEADER for span in removed)
        proposal = reconcile(proposal, Proposal(author, title, extraction.year, published))
    author, title, year, _ = proposal
    if year and f"#{year}]" in extraction.content[:3000]:
        year = None  # the number of a Project Gutenberg ebook
    return Text(name, prose, author, title, year, extraction.content, removed, kind, extraction.encoding)


def _rows(
    name: str, data: bytes, proposal: Proposal, encoding: str | None, columns: Columns, raw: bool
) -> list[Text]:
    table = read_table(name, data, encoding)
    columns = choose_columns(table, columns)
    texts = []
    spellings: dict[str, str] = {}
    for number, (content, author, title, date) in enumerate(zip(*map(table.column, columns), strict=True), 1):
        author = " ".join(normalize(author).split()) if columns.author else proposal.author
        author = spellings.setdefault(unicodedata.normalize("NFKC", author).casefold().rstrip("."), author)
        title = " ".join(normalize(title).split()) or f"{proposal.title}, row {number}"
        extraction = Extraction(normalize(content), encoding=table.encoding)
        text = _cleaned(
            f"{name}#{number}", extraction, "table", Proposal(author, title, year_in(date), True), raw
        )
        if text.prose:
            texts.append(text)
    if not texts:
        raise InputError(f"The column {columns.text!r} is empty; choose another for the text.")
    return texts
