"""Title pages and tables of contents. Nothing goes without a positive sign, since eating prose is worse."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from chains.reading.paragraphs import ends_sentence
from chains.reading.text import Removal

_REACH = 40_000
_BOOK_LENGTH = 20_000
_LONGEST_EPIGRAPH = 500
_CONTENTS_WORDS = (
    "(?:table of )?contents(?: of vol.{1,12})?|(?:list of )?illustrations|inhalt(?:sverzeichnis)?|sommaire"
    "|table des matières|[íi]ndice|содержание|оглавление|目次|目录"
)
_CONTENTS = re.compile(rf"[\W_]*(?:{_CONTENTS_WORDS})[\W_]*", re.IGNORECASE)
_CONTENTS_HINTS = ("ontents", "ONTENTS", "LLUSTRATIONS", "llustrations", "Inhalt", "INHALT")
_DIVISION = (
    "chapter|chap|book|part|vol(?:ume)?|act|canto|letter|stave|section|kapitel|chapitre|cap[ií]t[uo]lo|глава"
)
_FIRST = "(?:the )?(?:1|one|first|premier|I)"
_OPENING = re.compile(
    rf"[\W_]*(?:(?:{_DIVISION})\.? {_FIRST}\b.*|(?:.{{1,40}} No\.? )?(?:1|I)[\W_]*|(?:1|I)(?:\. |--|—|: ).*"
    rf"|(?:the )?(?:first|erste[rs]) (?:{_DIVISION}|th?eil|buch)\b.*"
    r"|(?:author['’]s )?(?:preface|prologue|introduction|foreword|prelude|vorrede|vorwort|préface)\b.{0,40})",
    re.IGNORECASE,
)
_ENTRY = re.compile(rf"(?:(?i:{_DIVISION})\b|[\dIVXLC]+(?:[.:)]|  |$| [A-Z]{{2}})).*|.*(?:[. ]{{2}}|\t)\d+")
_BYLINE = re.compile(
    r"[\W_]*(?:(?:[Ww]ritten|[Tt]ranslated|[Ee]dited|[Ii]llustrated) )?(?:[Bb]y|BY|[Vv]on|VON|[Pp]ar)[_:]*"
    r"(?: +(?:the author of .*|(?:(?:[\"“]?[A-ZÀ-Þ][\w.'’\"”-]*|and|&|de|van|von),? *)++)(?:, \d{4})?)?[_.]*"
)
_RIGHTS = re.compile(r"\W*(?:copyright\W+(?:c\W+)?\d{4}|©|all rights reserved|isbn[ :-]+\d).*", re.IGNORECASE)
_IMPRINT = re.compile(
    r"\W*(?:(?:first (?:published|edition)|published by|printed (?:in|by)|(?:the )?author of)\b.*|\d{4}\W*)",
    re.IGNORECASE,
)
_MINOR_WORDS = "an and as at by de der des die for from für in la le of on or the to und von with"
_MINOR = frozenset(_MINOR_WORDS.split())
_CLOSING = re.compile(r"\n[ \t_*]*(?:THE END|The End|FINIS|Finis|ENDE|FIN|\*)[._* ]*\s*\Z")
_BRACKETED = re.compile(
    r"\[(?:(?P<picture>Illustration|Picture:|Frontispiece)|(?P<page>(?:Pg|Page) ?\d+(?=\]))"
    r"|Footnote|Sidenote|Transcriber)"
    r"(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,3000}+\]"
)


class _Line(NamedTuple):
    start: int
    end: int
    words: str
    gap: int  # how many blank lines stand before it


def front_matter(content: str, start: int, stop: int, names: list[str], published: bool) -> list[Removal]:
    """The title page and contents of `content[start:stop]`, whose title and author may be among `names`."""
    head = content[start : min(stop, start + _REACH)]
    hinted = any(hint in head for hint in _CONTENTS_HINTS)
    if not hinted and not _is_display(head[:400].lstrip().partition("\n")[0]):
        return []
    lines = list(islice(_lines(head, start), None if hinted else 400))
    removed = []
    index = 0
    while index < len(lines):
        if len(lines[index].words) < 40 and _CONTENTS.fullmatch(lines[index].words):
            end = _contents_end(lines, index + 1)
            if end >= index + 4:
                removed.append(Removal(lines[index].start, lines[end - 1].end, "Table of contents"))
                del lines[index:end]
                continue
        index += 1
    contents_at = removed[0].start if removed else -1
    count = _title_page(lines, names, published, contents_at, book=stop - start > _BOOK_LENGTH)
    return removed + list(_spans(lines[:count], removed))


def _spans(lines: list[_Line], contents: list[Removal]) -> Iterator[Removal]:
    """The title page, in as few spans as the contents within it allow."""
    if lines:
        start = lines[0].start
        for table in contents:
            if table.start < lines[-1].end:
                yield Removal(start, table.start, "Title page")
                start = table.end
        yield Removal(start, lines[-1].end, "Title page")


def closing_line(content: str, stop: int) -> list[Removal]:
    found = _CLOSING.search(content, max(0, stop - 200), stop)
    return [Removal(found.start() + 1, stop, "Closing line")] if found else []


def bracketed_notes(content: str) -> list[Removal]:
    """What transcribers put in square brackets. Other brackets, such as `[Laughs]`, are the text's own."""
    if "[" not in content:
        return []
    return [
        Removal(*note.span(), "Caption" if note["picture"] else "Page number" if note["page"] else "Note")
        for note in _BRACKETED.finditer(content)
    ]


def _lines(head: str, offset: int) -> Iterator[_Line]:
    gap = 0
    for line in head.split("\n"):
        if words := line.strip():
            yield _Line(offset, offset + len(line), words, gap)
        gap = 0 if words else gap + 1
        offset += len(line) + 1


def _is_display(line: str) -> bool:
    """Whether a line is set like a title and not like a sentence."""
    if line.isupper():
        return len(line) < 300
    if len(line) > 110 or "。" in line or "।" in line or "؟" in line:
        return False
    words = re.findall(r"[^\W\d_][\w'’]+", line[:120])
    lower = sum(word[0].islower() and word not in _MINOR for word in words)
    if words and line.lower() == line.upper():
        return len(line) < 25
    return lower < (1 if ends_sentence(line) and line[-1] != ":" else 3) or bool(_RIGHTS.match(line))


def _key(line: str) -> list[str]:
    return re.findall(r"[^\W_]+", line.casefold())


def _contents_end(lines: list[_Line], first: int) -> int:
    """The index of the first line after the entries."""
    while first < len(lines) and _key(lines[first].words) in (["page"], ["chapter"], ["chapter", "page"]):
        first += 1
    if first >= len(lines):
        return 0
    opening = _key(lines[first].words)
    since_entry = 9
    for index in range(first, len(lines)):
        line = lines[index]
        if index >= first + 3 and _key(line.words) == opening and not _ENTRY.fullmatch(line.words):
            return index
        if _CONTENTS.fullmatch(line.words):
            return index
        since_entry = 0 if _ENTRY.fullmatch(line.words) and len(line.words) < 250 else since_entry + 1
        indented = line.end - line.start > len(line.words) + 1 and not line.gap
        if since_entry == 0 or (indented and since_entry < 4) or _is_display(line.words):
            continue
        following = lines[index + 1] if index + 1 < len(lines) else line
        runs_on = (
            not following.gap and not _is_display(following.words) and not _ENTRY.fullmatch(following.words)
        )
        if len(line.words) > 110 or runs_on or (ends_sentence(line.words) and since_entry > 1):
            return _headings_start(lines, first, index)
    return 0


def _headings_start(lines: list[_Line], first: int, prose: int) -> int:
    """Of the lines before the prose, the last few are its own headings."""
    near = range(prose - 1, max(first + 1, prose - 9), -1)
    keys = [key for line in lines[first : first + 2] if (key := _key(line.words))]
    openings = [index for index in near if _OPENING.fullmatch(lines[index].words)]
    if found := openings or [index for index in near if _key(lines[index].words) in keys]:
        return _first_opening(lines, found[0], first + 2)
    widest = max(near, key=lambda index: lines[index].gap, default=prose)
    if lines[widest].gap > lines[prose].gap:
        return widest
    return prose if _ENTRY.fullmatch(lines[prose - 1].words) else prose - 1


def _first_opening(lines: list[_Line], index: int, floor: int) -> int:
    """Go back from `Chapter I` to the `Book I` above it."""
    while index > floor and _OPENING.fullmatch(lines[index - 1].words):
        index -= 1
    return index


def _title_page(lines: list[_Line], names: list[str], published: bool, contents_at: int, book: bool) -> int:
    """How many of the lines are the title page."""
    display = next((index for index, line in enumerate(lines) if not _is_display(line.words)), len(lines))
    if display == len(lines):
        return 0  # a list, or all capitals: there is no prose to tell a title from
    if display and not lines[display].gap and lines[display].words[0].islower():
        display -= 1  # the first line of a wrapped sentence
    signed = _last_sign(lines[: min(display, 40)], names, book or published)
    before = [line.words for line in lines if line.start < contents_at]
    if not any(map(_OPENING.fullmatch, before)):
        sentences = sum(len(words) for words in before if not _is_display(words))
        signed = max(signed, len(before)) if sentences <= book * _LONGEST_EPIGRAPH else signed
    if not (signed or published or book):
        return 0
    allowance = _LONGEST_EPIGRAPH if book and (signed or published) else 0
    for index in range(signed, min(len(lines), signed + 60)):
        if _OPENING.fullmatch(lines[index].words):
            return _after_bare_contents(lines, index)
        allowance -= 0 if _is_display(lines[index].words) else len(lines[index].words)
        if allowance < 0:
            break
    return signed


def _last_sign(lines: list[_Line], names: list[str], book: bool) -> int:
    """How many lines run to the last that shows a title page: a byline, the title or an imprint."""
    keys = [key for name in names if (key := _key(name))]
    signed = 0
    for count, line in enumerate(lines, 1):
        if _OPENING.fullmatch(line.words):
            break
        if _BYLINE.fullmatch(line.words):
            signed = min(len(lines), count + (len(_key(line.words)) == 1))
        elif (
            _RIGHTS.match(line.words)
            or _key(line.words) in keys
            or (book and signed and _IMPRINT.fullmatch(line.words))
        ):
            signed = count
    return signed


def _after_bare_contents(lines: list[_Line], opening: int) -> int:
    """A list of chapters with no heading of its own ends where its first entry comes again."""
    entries = 0
    for index in range(opening + 1, len(lines)):
        if entries >= 3 and _key(lines[index].words) == _key(lines[opening].words):
            return index
        if _ENTRY.fullmatch(lines[index].words):
            entries += 1
        elif (
            index - opening - entries > (entries + 3 if entries >= 3 else 1) or len(lines[index].words) > 110
        ):
            break
    return opening
