"""Project Gutenberg's headers, credits and licences, from the small print of the 1990s on."""

import re
from collections.abc import Iterator

from chains.reading.text import Extraction, Removal

HEADER, LICENCE, CREDIT = "Project Gutenberg header", "Project Gutenberg licence", "Transcriber's note"
_REACH = 25_000
_FLAGS = re.IGNORECASE | re.MULTILINE
_NAME = r"Project\s+Gutenberg"
_START = re.compile(
    rf"\*\*\* ?START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?{_NAME}(?:[^*]{{0,300}}\*\*\*+|.*)", _FLAGS
)
_SMALL_PRINT_END = re.compile(r"^ ?\*END\*? ?THE\s+SMALL\s+PRINT(?:[^*]{0,60}\*[^*]{0,30}\*END\*|.*)", _FLAGS)
_BANNER = re.compile(rf"^[ *]{{0,20}}(?:The |This is the )?{_NAME}(?:'s|™)? (?:E-?text|E-?book)\b.*", _FLAGS)
_FOOTER = re.compile(
    rf"^[ *]{{0,20}}End\s+of\s+(?:(?:the|this)\s+)?(?:[\w ]{{0,30}} of )?(?:COPYRIGHTED )?{_NAME}"
    rf"|\*\*\* ?(?:END OF TH(?:E|IS) {_NAME}|START: FULL LICENSE)|^ *THE FULL {_NAME}\S* LICENSE$"
    r"|^Ende dieses Projekt Gutenberg|^Fin de (?:ce )?Project Gutenberg",
    _FLAGS,
)
_SMALL_PRINT = re.compile(r"^ ?\*+ ?START\*+THE SMALL PRINT", _FLAGS)
_MENTION = re.compile(r"Proje[ck]t\s+Gutenberg|\be-?texts?\b|gutenberg\.(?:org|net)|pgdp\.net", re.IGNORECASE)
_CREDIT = re.compile(
    r"\W{0,5}(?:(?:This \w+ (?:was |has been )?)?"
    r"(?:produced|prepared|transcribed|scanned|typed|digiti[sz]ed|proofread) (?:by|from|and)\b"
    r"|Transcriber['’]?s? notes?\b|Credits:|Note:\s*$|(?:Note: )?Images of the original"
    r"|HTML version by|Edition \d+, \()",
    re.IGNORECASE,
)
_FIELD = re.compile(
    r"^ *(Title|Author|Release date|Language|Character set encoding|Edition): *(.*(?:\n {4,}\w.*)*)", _FLAGS
)
_BY = re.compile(rf"{_NAME}(?:'s)? (?:E-?text|E-?book),? (?:of )?([^\n*]{{1,120}}?),? by ([^\n*]+)", _FLAGS)
_PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*\S.*)*")
_SERIES = re.compile(rf"{_NAME}(?:'s)?\s+E-?(?:text|book)|\[E-?text #\d+\]", re.IGNORECASE)


def clean_gutenberg(extraction: Extraction) -> tuple[int, int]:
    """Mark what Project Gutenberg added, and give the span of the rest. A mere mention is not enough."""
    content = extraction.content
    ends = content if len(content) < 2 * _REACH else content[:_REACH] + content[-_REACH:]
    if "utenberg" not in ends and "UTENBERG" not in ends:
        return 0, len(content)
    bodies = list(_bodies(content))
    if bodies == [(0, len(content))]:
        return bodies[0]
    reached = 0
    for start, end in bodies:
        extraction.removed.append(Removal(reached, start, LICENCE if reached else HEADER))
        extraction.removed += _credits(content, start, end)
        extraction.removed += _banners(content, start, end)
        reached = end
    extraction.removed.append(Removal(reached, len(content), LICENCE))
    _describe(extraction, content[: bodies[0][0]])
    return bodies[0][0], bodies[-1][1]


def _bodies(content: str) -> Iterator[tuple[int, int]]:
    """What lies between each header and its footer. Some files are several books end to end."""
    start = 0
    for footer in _footers(content):
        body = _header_end(content, start, footer.start())
        if body > start or not start:
            yield body, footer.start()
        start = footer.end()
    if not start:
        body = _header_end(content, 0, len(content))
        small_print = _SMALL_PRINT.search(content, body)
        yield body, small_print.start() if small_print else len(content)
    elif marker := _START.search(content, start):
        yield marker.end(), len(content)


def _places(content: str, *words: str) -> list[int]:
    """Where the words are: far quicker to find than a pattern, which is then tried only near them."""
    return sorted(found.start() for word in words for found in re.finditer(word, content))


def _footers(content: str) -> Iterator[re.Match[str]]:
    reached = 0
    for place in _places(content, "utenberg", "UTENBERG", "FULL LICENSE"):
        if footer := _FOOTER.search(content, max(reached, place - 120), place + 60):
            yield footer
            reached = footer.end()


def _banners(content: str, start: int, end: int) -> Iterator[Removal]:
    """The short paragraphs with which a collection introduces each of its etexts."""
    for place in _places(content, "utenberg", "Etext #"):
        if start < place < end and _SERIES.search(content, max(start, place - 20), min(end, place + 30)):
            first = content.rfind("\n\n", max(start, place - 400), place)
            last = content.find("\n\n", place, min(end, place + 400))
            if first >= 0 and last >= 0:
                yield Removal(first + 2, last, HEADER)


def _header_end(content: str, start: int, stop: int) -> int:
    if marker := _START.search(content, start, stop):
        return marker.end()
    small_print = _SMALL_PRINT_END.search(content, start, min(stop, start + _REACH))
    if small_print and content[small_print.end() : stop].strip():
        end = small_print.end()
    elif (opening := _BANNER.search(content, start, min(stop, start + 500))) and (
        fields := list(_FIELD.finditer(content, opening.end(), min(stop, opening.end() + 3000)))
    ):
        end = fields[-1].end()
    else:
        return start
    # An editor's foreword may follow, which talks of the etext and closes with a banner.
    for banner in list(_BANNER.finditer(content, end, min(stop, end + 4000))):
        between = content[end : banner.start()]
        if len(between) < 300 or len(_MENTION.findall(between)) * 600 >= len(between):
            end = banner.end()
    return end


def _credits(content: str, start: int, end: int) -> Iterator[Removal]:
    for paragraph in _PARAGRAPH.finditer(content, start, min(end, start + 3000)):
        if len(paragraph[0]) < 700 and (_CREDIT.match(paragraph[0]) or _MENTION.search(paragraph[0])):
            yield Removal(*paragraph.span(), CREDIT)
        elif len(paragraph[0]) > 300:
            return


def _describe(extraction: Extraction, header: str) -> None:
    fields = {name.lower(): value.strip() for name, value in reversed(_FIELD.findall(header))}
    banner = _BY.search(header)
    title, author = (part.strip() for part in banner.groups()) if banner else ("", "")
    extraction.title = " ".join(fields.get("title", "").split()) or extraction.title or title
    extraction.author = re.sub(r",?\s*\n\s*", ", ", fields.get("author", "")) or extraction.author or author


def is_cut_off(content: str) -> bool:
    """Whether a book has the line that starts it but none that ends it."""
    return bool(_START.search(content, 0, _REACH)) and not any(_footers(content))
