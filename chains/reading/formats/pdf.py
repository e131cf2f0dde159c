"""PDF: the text layer, with paragraphs found from where the lines stand."""

import ctypes
import re
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from chains.errors import InputError
from chains.reading.authors import stated
from chains.reading.bounds import isolated
from chains.reading.cleaning.pages import PAGE_BREAK
from chains.reading.paragraphs import ends_sentence
from chains.reading.text import Extraction

# PDFium joins a line that ends in a hyphen to the next, and leaves one of these marks in its place.
_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*[\x02\ufffe]?")
_HYPHENS = str.maketrans("\x02\ufffe\xad", "---")
_INDENT_POINTS = 6
_LEAST_CHARACTERS_A_PAGE = 10


class _Line(NamedTuple):
    words: str
    left: float
    baseline: float


def read_pdf(data: bytes) -> Extraction:
    pages, author, title = isolated(text_layer, data)
    if sum(map(len, pages)) < _LEAST_CHARACTERS_A_PAGE * len(pages):
        raise InputError("This PDF is a scan with no text layer; run text recognition (OCR) on it first.")
    return Extraction(PAGE_BREAK.join(pages), author=stated(author), title=stated(title))


def text_layer(data: bytes) -> tuple[list[str], str, str]:
    """Each page's text, the author and the title. PDFium is neither thread-safe nor bounded: isolate this."""
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
        pages = [_lines(page) for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error) or "security" in str(error):
            raise InputError("This PDF is locked with a password; save a copy without one.") from None
        raise InputError("This PDF is damaged or cut off; save or download it again.") from None
    drops = [above.baseline - below.baseline for page in pages for above, below in pairwise(page)]
    leading = median([drop for drop in drops if drop > 1] or [0])
    author, title = map(document.get_metadata_value, ("Author", "Title"))
    return [_page_text(page, leading) for page in pages], author, title


def _lines(page: Any) -> list[_Line]:
    from pypdfium2 import raw

    layer = page.get_textpage()
    left, baseline = ctypes.c_double(), ctypes.c_double()
    lines = []
    for line in _LINE.finditer(layer.get_text_range()):
        raw.FPDFText_GetCharOrigin(
            layer, raw.FPDFText_GetCharIndexFromTextIndex(layer, line.start()), left, baseline
        )
        words = line[0].rstrip()
        lines.append(_Line(words[:-1] + words[-1].translate(_HYPHENS), left.value, baseline.value))
    page.close()
    return lines


def _page_text(lines: list[_Line], leading: float) -> str:
    margin = median([line.left for line in lines] or [0])
    pieces = [line.words for line in lines[:1]]
    for above, line in pairwise(lines):
        spaced = abs(above.baseline - line.baseline) > 1.3 * leading
        indented = (
            line.left > min(margin, above.left) + _INDENT_POINTS and above.left < line.left + _INDENT_POINTS
        )
        starts = (spaced or (indented and ends_sentence(above.words))) and not line.words[0].islower()
        pieces += "\n\n" if starts else "\n", line.words
    return "".join(pieces)
