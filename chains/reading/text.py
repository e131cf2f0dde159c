"""A work, and the record of what cleaning took out of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from chains.reading.paragraphs import tidy


class Removal(NamedTuple):
    """A span of the extracted text that is not prose, with a reason fit to show."""

    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Text:
    """One work. Its `prose` is `assemble(extracted, removed)`, less whatever filters left out."""

    name: str
    prose: str = field(repr=False)
    author: str = ""
    title: str = ""
    year: int | None = None
    extracted: str = field(default="", repr=False)
    removed: tuple[Removal, ...] = field(default=(), repr=False)
    format: str = "text"
    encoding: str = ""


@dataclass
class Extraction:
    """What a format holds: all its characters, the spans that it marks as not prose, and its metadata."""

    content: str
    removed: list[Removal] = field(default_factory=list)
    author: str = ""
    title: str = ""
    year: int | None = None
    encoding: str = ""


def merge_removals(removed: Iterable[tuple[int, int, str]]) -> tuple[Removal, ...]:
    """Sort the spans and make them disjoint. Of two that overlap, the earlier keeps the overlap."""
    merged: list[Removal] = []
    reached = 0
    for start, end, reason in sorted(removed, key=lambda span: (span[0], -span[1])):
        if end > max(start, reached):
            merged.append(Removal(max(start, reached), end, reason))
            reached = end
    return tuple(merged)


def assemble(extracted: str, removed: Iterable[tuple[int, int, str]]) -> str:
    """The prose that is left of `extracted` without the `removed` spans."""
    kept = []
    reached = 0
    for start, end, _ in merge_removals(removed):
        kept.append(extracted[reached:start])
        reached = end
    kept.append(extracted[reached:])
    return tidy("".join(filter(None, kept)))
