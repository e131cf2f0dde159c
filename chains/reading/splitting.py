"""One file to several works, at a heading, with each author from a byline."""

import re
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from chains import limits
from chains.errors import InputError
from chains.reading.text import Removal, Text, assemble, merge_removals

_PATTERN_SECONDS = 2
_LONGEST_PATTERN = 200
_NUMBER = r"(?:\d+|(?-i:[IVXLCDM]+))\b"
_SHORT_LINE = re.compile(r"^.{1,120}$", re.MULTILINE)
_NUMBERED = re.compile(
    r"((?:[^\W\d_]+[.,:]? +){0,3}?)[\[(#]? ?(\d{1,5}|[IVXLC]+)\b(?:[\]).:]* *$|[.:—-]|(?<=\D\d) | (?=[A-Z]))"
)
_PERSON = r"[^\W\d_a-z][\w.'’-]*(?: (?:de |van |von )?[^\W\d_a-z][\w.'’-]*){0,3}"
_PEOPLE = rf"{_PERSON}(?:,? (?i:and|or|with|&) {_PERSON}|, {_PERSON}){{0,3}}"
_BYLINE = re.compile(rf"(?i:(?:written )?by:?|author:) +({_PEOPLE})")
_BARE_NAME = re.compile(_PEOPLE)
_SALUTATION = re.compile(r"\s*(.{1,80}?)[:,.]?(?=\n\n)")
_SIGNATURE = re.compile(r"\n\n([A-Z][A-Z ]{2,30})\.?\s*\Z")
_HEAD_LINES = 12


class Heading(NamedTuple):
    pattern: str
    count: int  # type: ignore[assignment]
    example: str


def propose_headings(prose: str) -> list[Heading]:
    """Patterns for the lines that look like a numbered series of headings, likeliest first."""
    series: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for line in _SHORT_LINE.finditer(prose):
        starts_paragraph = prose[max(0, line.start() - 2) : line.start()] in ("", "\n\n")
        if starts_paragraph and (found := _NUMBERED.match(line[0])) and not line[0][0].islower():
            words = " ".join(re.findall(r"\w+", found[1].casefold()))
            if words or not re.search(r"\w", line[0][found.end() :]):
                series[words].append((" ".join([*found[1].split(), "#"]), line[0]))
    headings = []
    for lines in sorted(series.values(), key=len, reverse=True)[:8]:
        pattern = Counter(pattern for pattern, _ in lines).most_common(1)[0][0]
        if len({line for _, line in lines}) >= 2:
            headings.append(Heading(pattern, len(_headings(prose, pattern, regex=False)), lines[0][1]))
    return sorted(
        (heading for heading in headings if heading.count >= 2), key=lambda heading: -heading.count
    )[:5]


def split_works(text: Text, pattern: str | None = None, *, regex: bool = False) -> list[Text]:
    """Cut at each line that starts like `pattern`, where `#` is a number and `*` anything."""
    if pattern is None:
        proposed = propose_headings(text.prose)
        if not proposed:
            raise InputError(f"{text.name} has no series of numbered headings; say how a heading starts.")
        pattern = proposed[0].pattern
    headings = _headings(text.prose, pattern, regex)
    if not headings:
        raise InputError(f"No line starts like {pattern!r}; copy a heading, and write # for its number.")
    if len(headings) > limits.UPLOAD_FILES:
        raise InputError(
            f"That makes more than the limit of {limits.UPLOAD_FILES:,} works; narrow the heading."
        )
    pieces = [text.prose[start:end] for start, end in zip(headings, [*headings[1:], None], strict=True)]
    heads = [_head(piece) for piece in pieces]
    bylines = _bylines(heads, text.author)
    removals = [[Removal(0, head[0].end(), "Heading")] for head in heads]
    for removed, head, byline in zip(removals, heads, bylines, strict=True):
        if byline:
            removed.append(Removal(head[0].end(), byline[1], "Heading and byline"))
    _mark_salutations(pieces, removals)
    _mark_signatures(pieces, removals)
    parts = [("Before the first heading", text.author, text.prose[: headings[0]], list[Removal]())]
    for piece, head, byline, removed in zip(pieces, heads, bylines, removals, strict=True):
        parts.append((head[0][0], byline[0] if byline else text.author, piece, removed))
    works: list[Text] = []
    titles: Counter[str] = Counter()
    for title, author, piece, removed in parts:
        if prose := assemble(piece, removed):
            titles[title] += 1
            title += f" ({titles[title]})" if titles[title] > 1 else ""
            name = f"{text.name}#{len(works) + 1}"
            works.append(Text(name, prose, author, title, text.year, piece, merge_removals(removed)))
    if not works:
        raise InputError(f"Every line starts like {pattern!r}, which leaves no text; narrow the heading.")
    return works


def _headings(prose: str, pattern: str, regex: bool) -> list[int]:
    """Where each heading starts. Only short lines are tried, and all of them share one time limit."""
    import regex as engine

    if not pattern.strip() or len(pattern) > _LONGEST_PATTERN:
        raise InputError(
            f"Give the start of a heading in 1 to {_LONGEST_PATTERN} characters, such as Chapter #."
        )
    if regex and _repeats(pattern) > 10_000:
        raise InputError("That pattern repeats too many times for a heading; use smaller counts in braces.")
    try:
        compiled = engine.compile(
            pattern if regex else _translated(pattern), 0 if regex else engine.IGNORECASE
        )
    except (engine.error, ValueError, KeyError, RecursionError) as error:
        raise InputError(
            f"That is not a regular expression ({error}); mend it or use a plain heading."
        ) from None
    deadline = time.monotonic() + _PATTERN_SECONDS + len(prose) / 1e6
    try:
        starts = [
            line.start()
            for line in _SHORT_LINE.finditer(prose)
            if compiled.match(line[0], timeout=max(1e-6, deadline - time.monotonic()))
        ]
    except (TimeoutError, MemoryError):
        raise InputError("That pattern takes too long to match; make it simpler.") from None
    # A wrapped line can start like a heading by chance. Where headings open paragraphs, those do not count.
    opening = [start for start in starts if prose[max(0, start - 2) : start] in ("", "\n\n")]
    return opening if 2 * len(opening) > len(starts) else starts


def _repeats(pattern: str) -> int:
    """A bound on how far compiling unrolls counted repeats, which no time limit covers."""
    product = 1
    for count in re.findall(r"\{(\d+)", re.sub(r"\s", "", pattern)):
        product *= max(1, int(count))
    return product


def _translated(pattern: str) -> str:
    """Punctuation and spacing between the words of a heading vary from one to the next, and are let go."""
    parts = re.findall(r"\w+|[#*]", pattern)
    if not set(parts) - {"*"}:
        return re.escape(pattern.strip()) if pattern.strip() != "*" else "."
    body = r"\W*".join(
        {"#": rf"(?<![^\W\d]){_NUMBER}", "*": ".*"}.get(part, re.escape(part)) for part in parts
    )
    return rf"\W*{body}" + (r"\W*$" if parts == ["#"] else "" if parts[-1] in "#*" else r"\b")


def _head(piece: str) -> list[re.Match[str]]:
    """The heading and the lines below it, as far as the first paragraph of prose."""
    lines: list[re.Match[str]] = []
    for line in re.finditer(r".+", piece[:2000]):
        if len(line[0]) > 300 or len(lines) > _HEAD_LINES:
            break
        lines.append(line)
    return lines


def _bylines(heads: list[list[re.Match[str]]], authors: str) -> list[tuple[str, int] | None]:
    """Each work's author and where its byline ends.

    A bare name counts only if it is among the file's authors, or if such names recur under most headings:
    a title in capitals looks the same but comes once.
    """
    bare = [[line for line in head[1:] if _is_bare_name(line)] for head in heads]
    credited = set(re.findall(r"\w{3,}", authors.casefold())) - {"and"}
    seen = Counter(name for lines in bare for name in {line[0] for line in lines if line[0].isupper()})
    recurring = {name for name, count in seen.items() if count > 1}
    if sum(any(line[0] in recurring for line in lines) for lines in bare) < 0.6 * len(heads):
        recurring = set()
    known = credited | {word for name in recurring for word in re.findall(r"\w+", name.casefold())}
    bylines: list[tuple[str, int] | None] = []
    for head, lines in zip(heads, bare, strict=True):
        stated = [(found[1], line.end()) for line in head[1:5] if (found := _BYLINE.fullmatch(line[0]))]
        named = [(line[0], line.end()) for line in lines if _surnames(line[0]) <= known]
        capitals = [(line[0], line.end()) for line in lines if recurring and line[0].isupper()]
        inline = re.search(rf"\bby ({_PEOPLE})$", head[0][0])
        options = stated or named or capitals[-1:] or ([(inline[1], head[0].end())] if inline else [])
        bylines.append((_cased(options[0][0]), options[0][1]) if options else None)
    return bylines


def _is_bare_name(line: re.Match[str]) -> bool:
    return len(line[0]) <= 60 and bool(_BARE_NAME.fullmatch(line[0]))


def _surnames(people: str) -> set[str]:
    names = re.split(r",? (?:and|or|with|&) |, ", people.casefold())
    return {name.split()[-1].strip(".") for name in names if name.strip()}


def _cased(people: str) -> str:
    words = [word.title() if word.isupper() else word for word in people.rstrip(".").split()]
    return " ".join(word.lower() if word in ("And", "Or", "With") else word for word in words)


def _mark_salutations(pieces: list[str], removals: list[list[Removal]]) -> None:
    """An opening line that most of the works share is a formula, and no one's style."""
    lines = [_SALUTATION.match(piece, cut[-1].end) for piece, cut in zip(pieces, removals, strict=True)]
    counts = Counter(line[1] for line in lines if line)
    for line, removed in zip(lines, removals, strict=True):
        if line and counts[line[1]] >= max(3, len(pieces) / 2):
            removed.append(Removal(*line.span(), "Salutation"))


def _mark_signatures(pieces: list[str], removals: list[list[Removal]]) -> None:
    """A name in capitals that closes many of the works ends the others too: only notes come after it."""
    endings = Counter(found[1] for piece in pieces if (found := _SIGNATURE.search(piece[-50:])))
    for name, count in endings.most_common(1):
        if count >= max(3, len(pieces) / 4):
            signature = re.compile(rf"(?<=[.!?\"”\d\n])\s{name}\b")
            for piece, removed in zip(pieces, removals, strict=True):
                if found := signature.search(piece, len(piece) // 2):
                    removed.append(Removal(found.start(), len(piece), "Signature and notes"))
