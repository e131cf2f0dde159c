"""What printing adds: page numbers, running headers and hyphens at the ends of lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from chains.reading.text import Removal, merge_removals

PAGE_BREAK = "\n\f"
_EDGE_LINES = 3
_NUMBER = re.compile(r"\d{1,5}")
_ROMAN = "(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(rf"\W*(?:(?i:page|p\.|seite) *)?(?:\d{{1,5}}|{_ROMAN})(?: *(?:of|/) *\d+)?\W*")
_DIVISION = re.compile(r"(?i:chapter|part|book|act|scene|letter|sonnet|canto|no)\.? [\dIVXLC]+\.?")
_BROKEN_WORD = re.compile(r"-(?<=[^\W\d_]-)[ \t]*\n\f?[ \t]*(?=([^\W\d_]+))")
_HYPHENATED = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W\d_]+$")

Span = tuple[int, int]


def page_furniture(content: str) -> list[Removal]:
    """Lines at the top or foot of a page that are its number, or that recur there on nearby pages."""
    pages = list(_pages(content))
    removed = []
    for edge in (0, -1):
        for _ in range(_EDGE_LINES):
            outermost = {
                number: content[slice(*page[edge])].strip() for number, page in enumerate(pages) if page
            }
            for number, reason in _furniture(outermost, len(pages)):
                start, end = pages[number].pop(edge)
                removed.append(Removal(start, end, reason))
    return removed + list(_page_gaps(content, pages))


def _pages(content: str) -> Iterator[list[Span]]:
    start = 0
    for page in content.split("\f"):
        yield [(start + line.start(), start + line.end()) for line in re.finditer(r"\S.*", page)]
        start += len(page) + 1


def _page_gaps(content: str, pages: list[list[Span]]) -> Iterator[Removal]:
    """The white space that furniture leaves between pages, which would otherwise end a paragraph."""
    for page, following in pairwise(filter(None, pages)):
        for space in re.compile(r"\s+").finditer(content, page[-1][1] + 1, following[0][0]):
            if "\n" in space[0]:
                yield Removal(space.start(), space.end(), "Page break")


def _furniture(lines: dict[int, str], page_count: int) -> Iterator[tuple[int, str]]:
    same: dict[str, list[int]] = defaultdict(list)
    offsets: Counter[int] = Counter()
    counts = Counter(lines.values())
    for page, line in lines.items():
        same[_NUMBER.sub("#", line)].append(page)
        offsets.update({int(number) - page for number in _NUMBER.findall(line)})
    enough = min(3, max(2, page_count))
    for pages in same.values():
        for index, page in enumerate(pages):
            line = lines[page]
            numbers = _NUMBER.findall(line)
            in_step = any(
                offsets[int(number) - page] >= max(enough, page_count // 10)
                for number in numbers
                if line.startswith(number) or line.endswith(number)
            )
            nearby = sum(abs(other - page) <= 6 for other in pages[max(0, index - 3) : index + 4])
            if len(line) > 120 or (_DIVISION.fullmatch(line) and counts[line] < 2):
                continue
            if _PAGE_NUMBER.fullmatch(line):
                if in_step or nearby >= enough or not numbers or numbers[0] == str(page + 1):
                    yield page, "Page number"
            elif in_step or (nearby >= enough and not line.endswith(("”", '"', "’", "?", "!"))):
                yield page, "Running header"


def line_end_hyphens(content: str, removed: list[Removal], typeset: bool) -> list[Removal]:
    """Mend divided words. The text's own usage says whether `to-` and `day` make `today` or `to-day`.

    Plain text is left alone unless it was `typeset` too, which shows in how many halves make a known word.
    """
    breaks = list(_divided_words(content, removed))
    if not breaks:
        return []
    words, compounds = _usage(content)
    halves = Counter(half.lower() for _, _, head, tail in breaks for half in (head, tail))
    known = [
        words[(head + tail).lower()] > compounds[f"{head}-{tail}".lower()] for _, _, head, tail in breaks
    ]
    hyphenates = sum(known) >= 0.3 * len(breaks)
    if not typeset and not hyphenates:
        return []
    mended = []
    for (start, _, head, tail), is_word in zip(breaks, known, strict=True):
        both_words = all(
            words[half] > halves[half] and len(half) > 2 for half in (head.lower(), tail.lower())
        )
        compound = (
            compounds[f"{head}-{tail}".lower()] or both_words or (tail[0].isupper() and not head.isupper())
        )
        # A long text in which few halves make a word was broken only at its own hyphens.
        keeps = not is_word and (compound or (not hyphenates and len(breaks) > 20))
        mended.append(Removal(start + 1, content.index("\n", start) + 1, "Line break in a word"))
        if not keeps:
            mended.append(Removal(start, start + 1, "Line-end hyphen"))
    return mended


def _usage(content: str) -> tuple[Counter[str], Counter[str]]:
    """How often each word, and each pair with a hyphen between, is written within a line."""
    words: Counter[str] = Counter()
    compounds: Counter[str] = Counter()
    for chunk, count in Counter(content.lower().split()).items():
        for run in _HYPHENATED.findall(chunk):
            parts = run.split("-")
            for part in parts:
                words[part] += count
            for pair in pairwise(parts):
                compounds["-".join(pair)] += count
    return words, compounds


def _divided_words(content: str, removed: list[Removal]) -> Iterator[tuple[int, int, str, str]]:
    """Where each hyphen is, where its word goes on (past any furniture), and the two halves."""
    skips = {start: end for start, end, _ in merge_removals(removed)}
    rest = re.compile(r"[ \t]*([^\W\d_]+)")
    for hyphen in re.finditer(r"-(?<=[^\W\d_]-)[ \t]*\n", content):
        end = hyphen.end()
        while end in skips or content[end : end + 1] == "\f":
            end = skips.get(end, end + 1)
        head = _LAST_WORD.search(content, max(0, hyphen.start() - 40), hyphen.start())
        tail = rest.match(content, end)
        if head and tail:
            yield hyphen.start(), tail.start(1), head[0], tail[1]


def looks_hyphenated(content: str) -> bool:
    """A quick look at the middle of plain text, which is typeset if it was pasted from a PDF or scanned."""
    middle = max(0, len(content) // 2 - 10_000)
    sample = content[middle : middle + 20_000]
    divided = len(_BROKEN_WORD.findall(sample)) if "-" in sample else 0
    return divided > 0 and divided >= sample.count("\n") / 40
