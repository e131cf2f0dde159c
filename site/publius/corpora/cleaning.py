"""Overruling the cleaning of one text: trimming it, restoring what was removed, reading it again."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING

from django.db import transaction

from chains.errors import InputError
from publius.corpora import revisions
from publius.corpora.changes import changed
from publius.corpora.models import Extraction, Text

if TYPE_CHECKING:
    from chains import reading

TRIMMED = "Trimmed by you"
_EXAMPLES = 5
_EXAMPLE_LENGTH = 1_200
_LONGEST_QUOTATION = 20_000


@dataclass
class Removed:
    """Everything that was taken out of a text for one reason."""

    reason: str
    restored: bool
    count: int = 0
    characters: int = 0
    examples: list[str] = field(default_factory=list)


def what_was_removed(text: Text) -> list[Removed]:
    extraction = text.extraction
    groups: dict[str, Removed] = {}
    for start, end, reason in extraction.removed:
        group = groups.setdefault(reason, Removed(reason, reason in extraction.restored))
        group.count += 1
        group.characters += end - start
        if len(group.examples) < _EXAMPLES and (piece := extraction.content[start:end].strip()):
            half = _EXAMPLE_LENGTH // 2
            group.examples.append(
                piece if len(piece) <= 2 * half else f"{piece[:half]}\n[…]\n{piece[-half:]}"
            )
    return list(groups.values())


def as_read(text: Text) -> "reading.Text":
    """The text as the library has it, before the corpus's filters."""
    from chains import reading

    extraction = text.extraction
    return reading.Text(
        name=text.name,
        prose=reading.assemble(extraction.content, extraction.in_force),
        author=text.author.name if text.author else "",
        title=text.title,
        year=text.year,
        extracted=extraction.content,
        removed=tuple(reading.Removal(*span) for span in extraction.removed),
        format=text.format,
        encoding=text.encoding,
    )


def trim(text: Text, words: str, part: str) -> None:
    """Leave out what comes "before" or "after" some words of the text, or "these" words wherever they are."""
    extraction = text.extraction
    places = _find(extraction, words)
    if not places:
        raise InputError("Those words are not in the text. Copy them exactly as they stand.")
    if part != "these" and len(places) > 1:
        raise InputError(
            f"Those words occur {len(places):,} times. Give more of them, so that one place is meant."
        )
    spans = {
        "before": [(0, places[0][0])],
        "after": [(places[0][1], len(extraction.content))],
        "these": places,
    }
    extraction.removed += [[start, end, TRIMMED] for start, end in spans[part] if start < end]
    _revise(text)


def restore(text: Text, reason: str, restored: bool = True) -> None:
    """Put back what was removed for a reason, or take it out again."""
    extraction = text.extraction
    if reason not in {span[2] for span in extraction.removed}:
        raise InputError("Nothing was removed from this text for that reason.")
    if reason == TRIMMED:
        extraction.removed = [span for span in extraction.removed if span[2] != TRIMMED]
    else:
        extraction.restored = [other for other in extraction.restored if other != reason] + [
            reason
        ] * restored
    _revise(text)


def can_reread(text: Text) -> bool:
    return bool(text.original_id and text.encoding and not text.is_part)


def reread(text: Text, encoding: str) -> None:
    """Read the original in another encoding. Trims are undone, since their places no longer hold."""
    from chains.reading import read_bytes

    if not (text.original and can_reread(text)):
        raise InputError("This text cannot be read in another encoding.")
    data = text.original.read()
    [read] = read_bytes(text.original.name, data, encoding=encoding)
    text.encoding, text.stored_bytes = read.encoding, len(read.extracted.encode())
    text.extraction = Extraction(
        text=text, content=read.extracted, removed=[list(span) for span in read.removed]
    )
    _revise(text)


def _find(extraction: Extraction, words: str) -> list[tuple[int, int]]:
    """Where in the extraction the words of the prose stand, across line breaks and removed page headers."""
    from chains.reading import merge_removals

    if len(words) > _LONGEST_QUOTATION:
        raise InputError(f"Give at most {_LONGEST_QUOTATION:,} characters at a time.")
    parts = unicodedata.normalize("NFC", words).split()
    if not parts:
        return []
    gone = merge_removals(extraction.in_force)
    starts = [0, *(span[1] for span in gone)]
    ends = [*(span[0] for span in gone), len(extraction.content)]
    pieces = [extraction.content[start:end] for start, end in zip(starts, ends, strict=True)]
    offsets = [0, *accumulate(map(len, pieces))]

    def place(offset: int) -> int:
        piece = bisect_right(offsets, offset) - 1
        return starts[piece] + offset - offsets[piece]

    # Whole words only, in the scripts that have spaces: trimming "the" must not mangle "other".
    letter = r"[^\W_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff]"
    before = f"(?<!{letter})" if re.match(letter, parts[0]) else ""
    after = f"(?!{letter})" if re.match(letter, parts[-1][-1]) else ""
    pattern = before + r"\s*".join(map(re.escape, parts)) + after
    return [
        (place(found.start()), place(found.end() - 1) + 1) for found in re.finditer(pattern, "".join(pieces))
    ]


def _revise(text: Text) -> None:
    corpus, earlier = text.corpus, text.edited_id
    [edited] = revisions.drafts([text], [as_read(text).prose])
    if not edited.words:
        raise InputError("That would leave no words. To be rid of the text, delete it.")
    filtered = revisions.draft_filtered(corpus, text, edited)
    with transaction.atomic():
        changed(corpus)
        if Text.objects.values_list("edited", flat=True).get(pk=text.pk) != earlier:
            raise InputError("The text was changed meanwhile. Look at it again and retry.")
        text.edited, text.revision = revisions.stored(edited), revisions.stored(filtered)
        text.filters_digest = corpus.filters_digest
        text.save(update_fields=["edited", "revision", "filters_digest", "encoding", "stored_bytes"])
        text.extraction.save()
