"""What the markup formats share: safe parsing, and one walk from a tree to paragraphs."""

import re
from collections.abc import Callable
from enum import Enum, auto
from html.entities import name2codepoint
from typing import Any

from lxml import etree

from chains.errors import InputError
from chains.reading.bounds import check_markup
from chains.reading.text import Extraction, Removal

Element = Any
_SPACE = re.compile(r"[ \t\r\n]+")


class Shape(Enum):
    INLINE = auto()
    PARAGRAPH = auto()
    LINE = auto()
    PREFORMATTED = auto()
    BREAK = auto()
    SPACE = auto()
    HYPHEN = auto()
    HIDDEN = auto()


Role = Callable[[Element, str], tuple[Shape, str]]
"""From an element and its local name: its shape, and why it is not prose ("" if it is)."""


def parse_xml(data: bytes, encoding: str | None = None) -> Element:
    """No DTD, file or address is ever fetched, and libxml2 bounds the expansion of entities."""
    check_markup(len(data), data.count(b"<"))
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(re.sub(rb"&([A-Za-z]\w{1,8});", _numbered, data.lstrip()), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", see xml\w+\.?|,? line \d+, column \d+", "", error.msg).strip()
        raise InputError(f"The XML cannot be read at line {error.lineno} ({cause}); mend it there.") from None


def _numbered(entity: re.Match[bytes]) -> bytes:
    """Older editions take entities such as `&mdash;` from a DTD that is not in the file."""
    code = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % code if code else entity[0]


def first_text(root: Element, *paths: str) -> str:
    """The words of the first of these elements that has any."""
    found = (
        " ".join("".join(element.itertext()).split()) for path in paths for element in root.iterfind(path)
    )
    return next(filter(None, found), "")


class Page:
    """Gathers the text of trees, noting the spans that are not prose."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._removed: list[Removal] = []
        self._breaks = 2  # how many line ends close the text so far
        self._preformatted = 0

    def extraction(self, author: str = "", title: str = "", year: int | None = None) -> Extraction:
        return Extraction("".join(self._pieces), self._removed, author, title, year)

    def add(self, root: Element, role: Role, reason: str = "") -> None:
        """Add a tree, all of it as removed if there is a `reason`."""
        opened: list[tuple[Shape, str, int, int]] = []
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                shape, why = role(element, str(element.tag).rpartition("}")[2])
                self._edge(shape)
                opened.append((shape, why if opened else reason or why, self._length, self._breaks))
                self._preformatted += shape is Shape.PREFORMATTED
                if shape is Shape.HIDDEN:
                    walk.skip_subtree()
                else:
                    self._mark(shape)
                    self._write(element.text)
            else:
                shape, why, start, breaks = opened.pop()
                self._preformatted -= shape is Shape.PREFORMATTED
                self._edge(shape)
                if why and self._length > start:
                    self._removed.append(Removal(start, self._length, why))
                    self._breaks = breaks
                self._write(element.tail if opened else None)
        self._edge(Shape.PARAGRAPH)

    def _edge(self, shape: Shape) -> None:
        wanted = 2 if shape in (Shape.PARAGRAPH, Shape.PREFORMATTED) else int(shape is Shape.LINE)
        if wanted > self._breaks:
            self._append("\n" * (wanted - self._breaks))
            self._breaks = wanted

    def _mark(self, shape: Shape) -> None:
        if shape is Shape.BREAK:
            self._append("\n")
            self._breaks += 1
        elif shape in (Shape.SPACE, Shape.HYPHEN):
            self._write(" " if shape is Shape.SPACE else "-")

    def _write(self, words: str | None) -> None:
        if words and not self._preformatted:
            words = _SPACE.sub(" ", words)
            if self._breaks or self._pieces[-1].endswith(" "):
                words = words.lstrip(" ")
        if words:
            self._append(words)
            self._breaks = 0

    def _append(self, piece: str) -> None:
        self._pieces.append(piece)
        self._length += len(piece)
