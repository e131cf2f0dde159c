"""Finding what came in with the prose. Nothing is changed here: each finding is a span with its reason."""

from chains.reading.cleaning.aozora import clean_aozora, is_aozora
from chains.reading.cleaning.front_matter import bracketed_notes, closing_line, front_matter
from chains.reading.cleaning.gutenberg import clean_gutenberg
from chains.reading.cleaning.pages import line_end_hyphens, looks_hyphenated, page_furniture
from chains.reading.text import Extraction, Removal, merge_removals

_HEAD = 80_000
_MOST_PAGES = 20_000


def find_removals(extraction: Extraction, paged: bool = False) -> tuple[Removal, ...]:
    """Everything that is not prose. Boilerplate often names the author and title, which are filled in."""
    if is_aozora(extraction.content):
        clean_aozora(extraction)
    content, removed = extraction.content, extraction.removed
    paged = paged or ("\f" in content and 2 <= content.count("\f") <= _MOST_PAGES)
    if paged:
        removed += page_furniture(content)
    start, stop = clean_gutenberg(extraction)
    removed += bracketed_notes(content)
    names = [extraction.title, extraction.author]
    head = _blanked(content[: min(stop, start + _HEAD)], removed)
    removed += front_matter(head, start, stop, names, published=start > 0)
    removed += closing_line(content, stop)
    if paged or looks_hyphenated(content):
        removed += line_end_hyphens(content, removed, typeset=paged)
    return merge_removals(removed)


def _blanked(head: str, removed: list[Removal]) -> str:
    """The start of the text with spaces for what is already removed, so that offsets still hold."""
    pieces: list[str] = []
    reached = 0
    for start, end, _ in merge_removals(span for span in removed if span.start < len(head)):
        pieces += head[reached:start], " " * (min(end, len(head)) - start)
        reached = end
    return "".join([*pieces, head[reached:]])
