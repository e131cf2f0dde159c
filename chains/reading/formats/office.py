"""Word processors' files: DOCX, ODT and RTF. Tracked changes are taken as accepted."""

import re

from chains.errors import InputError
from chains.reading.archives import Container
from chains.reading.authors import stated
from chains.reading.bounds import check_markup
from chains.reading.formats.markup import Element, Page, Shape, first_text, parse_xml
from chains.reading.text import Extraction

_DOCX_SHAPES = {
    "p": Shape.PARAGRAPH,
    "br": Shape.BREAK,
    "cr": Shape.BREAK,
    "tab": Shape.SPACE,
    "noBreakHyphen": Shape.HYPHEN,
    **dict.fromkeys(
        ("pPr", "rPr", "instrText", "delInstrText", "Fallback", "posOffset", "align"), Shape.HIDDEN
    ),
}
_DOCX_NOT_PROSE = {"del": "Deleted text", "moveFrom": "Deleted text", "rt": "Ruby reading"}
_ODT_SHAPES = {
    "p": Shape.PARAGRAPH,
    "h": Shape.PARAGRAPH,
    "line-break": Shape.BREAK,
    "s": Shape.SPACE,
    "tab": Shape.SPACE,
    **dict.fromkeys(("binary-data", "desc", "title", "change-info"), Shape.HIDDEN),
}
_ODT_NOT_PROSE = {
    "note": "Note",
    "annotation": "Comment",
    "tracked-changes": "Deleted text",
    "table-of-content": "Table of contents",
    "ruby-text": "Ruby reading",
}


def read_docx(document: Container) -> Extraction:
    page = Page()
    main = min(name for name in document.parts if re.fullmatch(r"word/document\d*\.xml", name))
    for name, reason in ((main, ""), ("word/footnotes.xml", "Note"), ("word/endnotes.xml", "Note")):
        if name in document.parts:
            root = parse_xml(document.read(name))
            # Only runs of text hold words: what lies between other tags is the file's own indentation.
            for element in root.iter():
                element.tail = None
                if not element.tag.endswith(("}t", "}delText")):
                    element.text = None
            page.add(root, _docx_role, reason)
    return page.extraction(*_metadata(document, "docProps/core.xml"))


def _docx_role(element: Element, tag: str) -> tuple[Shape, str]:
    reason = _DOCX_NOT_PROSE.get(tag, "")
    styled = tag == "p" and _value(element, "{*}pPr/{*}pStyle").startswith("toc")
    if styled or (tag == "sdt" and _value(element, "{*}sdtPr//{*}docPartGallery") == "table of contents"):
        reason = "Table of contents"
    return _DOCX_SHAPES.get(tag, Shape.INLINE), reason


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else "".join(found.values()).lower()


def read_odt(document: Container) -> Extraction:
    body = parse_xml(document.read("content.xml")).find("{*}body/{*}text")
    if body is None:
        raise InputError("This is not a text document; save it as ODT or plain text.")
    page = Page()
    page.add(body, lambda _, tag: (_ODT_SHAPES.get(tag, Shape.INLINE), _ODT_NOT_PROSE.get(tag, "")))
    return page.extraction(*_metadata(document, "meta.xml"))


def _metadata(document: Container, part: str) -> tuple[str, str, None]:
    if part not in document.parts:
        return "", "", None
    root = parse_xml(document.read(part))
    author = first_text(root, ".//{*}initial-creator", ".//{*}creator")
    return stated(author), stated(first_text(root, ".//{*}title")), None


def read_rtf(data: bytes) -> Extraction:
    from striprtf.striprtf import rtf_to_text

    check_markup(len(data))
    source = data.decode("cp1252", errors="replace")

    def plain(rtf: str) -> str:
        # A character beyond the basic plane is written as two escapes.
        return (
            rtf_to_text(rtf, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )

    def field(name: str) -> str:
        found = re.search(rf"\{{\\{name} ([^{{}}]{{1,500}})\}}", source)
        return stated(plain(found[1])) if found else ""

    # striprtf ends a paragraph and a line alike.
    content = plain(re.sub(r"(?<!\\)((?:\\\\)*)\\par(?![a-z])", r"\1\\par\\par", source))
    return Extraction(content, author=field("author"), title=field("title"))
