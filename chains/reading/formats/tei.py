"""TEI editions, and the bare text of any other XML."""

from itertools import islice

from lxml import etree

from chains.reading.authors import natural_order, year_in
from chains.reading.formats.html import read_html
from chains.reading.formats.markup import Element, Page, Shape, first_text, parse_xml
from chains.reading.text import Extraction

_PARAGRAPHS = "p ab div div1 div2 div3 head lg sp list table teiHeader front back body text trailer"
_LINES = "l item row speaker salute signed dateline byline addrLine"
_SHAPES = {
    **dict.fromkeys(_PARAGRAPHS.split(), Shape.PARAGRAPH),
    **dict.fromkeys(("opener", "closer", "epigraph", "titlePage", "titlePart", "castList"), Shape.PARAGRAPH),
    **dict.fromkeys(_LINES.split(), Shape.LINE),
    "cell": Shape.SPACE,
    "binaryObject": Shape.HIDDEN,
}
_NOT_PROSE = {
    "teiHeader": "TEI header",
    "standOff": "TEI header",
    "facsimile": "TEI header",
    "front": "Front matter",
    "back": "Back matter",
    "titlePage": "Title page",
    "castList": "Front matter",
    "trailer": "Closing line",
    "note": "Note",
    "fw": "Running header",
    "figure": "Caption",
    "gap": "Note",
    "del": "Deleted text",
    "rt": "Ruby reading",
}
_NOT_PROSE_TYPES = {
    "notes": "Note",
    "contents": "Table of contents",
    "toc": "Table of contents",
    "titlepage": "Title page",
}
# Of an editor's alternatives, the one that is kept: the corrected, and otherwise what the author wrote.
_PREFERRED = ("corr", "orig", "abbr", "lem")


def read_tei(source: str) -> Extraction:
    root = parse_xml(source.encode(errors="replace"), "utf-8")
    if etree.QName(root).localname == "html":
        return read_html(source)
    for mark in root.iter("{*}lb", "{*}pb", "{*}cb"):
        if mark.get("break") == "no":
            _close_up(mark)
    page = Page()
    page.add(root, _role if root.find(".//{*}teiHeader") is not None else _plain_role)
    dates = root.iterfind(".//{*}sourceDesc//{*}date")
    years = [year for date in dates if (year := year_in(date.get("when") or date.text or ""))]
    title = first_text(root, ".//{*}titleStmt/{*}title").partition(" : ")[0]
    return page.extraction(_author(root), title, min(years, default=None))


def _author(root: Element) -> str:
    statement = ".//{*}titleStmt/{*}author"
    parts = [first_text(root, f"{statement}//{{*}}{part}") for part in ("forename", "surname")]
    return " ".join(parts) if all(parts) else natural_order(first_text(root, statement))


def _close_up(mark: Element) -> None:
    """Join the halves of a word that a line or a page divides."""
    before = mark.getprevious()
    holder, part = (mark.getparent(), "text") if before is None else (before, "tail")
    setattr(holder, part, (getattr(holder, part) or "").rstrip().rstrip("-¬"))
    mark.tail = (mark.tail or "").lstrip()


def _role(element: Element, tag: str) -> tuple[Shape, str]:
    shape, reason = _SHAPES.get(tag, Shape.INLINE), _NOT_PROSE.get(tag, "")
    parent = element.getparent()
    if tag == "lb" and element.get("break") != "no":
        shape = Shape.BREAK
    elif tag.startswith("div"):
        reason = _NOT_PROSE_TYPES.get(element.get("type", "").lower(), "")
    elif tag == "ref" and element.get("target", "").startswith("#") and len(element.text or "") < 4:
        reason = "Note"
    elif parent is not None and parent.tag.rpartition("}")[2] in ("choice", "app"):
        found = (child for child in islice(parent, 8) if child.tag.rpartition("}")[2] in _PREFERRED)
        reason = "" if next(found, parent[0]) is element else "Editor's alternative"
    return shape, reason


def _plain_role(element: Element, tag: str) -> tuple[Shape, str]:
    """With no vocabulary to go by, an element is a paragraph unless it stands among words."""
    shape, reason = _role(element, tag)
    parent = element.getparent()
    among_words = parent is not None and ((parent.text or "") + (element.tail or "")).strip()
    return (Shape.PARAGRAPH if shape is Shape.INLINE and not among_words and not reason else shape), reason
