"""The text coloured for whom each token favours, stored and shown a few pages at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from django.utils.safestring import SafeString, mark_safe
from numpy.typing import NDArray

from publius.charts import AUTHOR_COLOURS
from publius.comparisons.models import Comparison, Likelihoods, Part

SHOWN = 4  # candidates; more colours than this cannot be told apart in running text
PART_CHARACTERS = 14_000
MARK = np.dtype([("start", "<i4"), ("end", "<i4"), ("who", "u1"), ("level", "u1")])
QUOTED = 255  # in place of a candidate


@dataclass(frozen=True)
class Colouring:
    legend: list[dict[str, Any]]  # each candidate's name, and the share of tokens that favour them
    marks: NDArray[Any]


def colour(
    names: Sequence[str],
    support: NDArray[Any],
    starts: NDArray[Any],
    ends: NDArray[Any],
    quoted: Sequence[tuple[int, int]] = (),
) -> Colouring:
    """`support` has a row for each of `names` and a column for each token: the higher, the more favoured."""
    from chains.case.marking import LEVELS

    counted = ends > starts
    stretches = _merged(quoted)
    if stretches:
        opens, closes = np.array(stretches).T
        counted &= np.searchsorted(opens, ends, "left") == np.searchsorted(closes, starts, "right")
    support, starts, ends = support[:, counted], starts[counted], ends[counted]
    second, first = np.sort(support, axis=0)[-2:]
    who, lead = support.argmax(axis=0), first - second
    decided = lead > 0
    levels = np.zeros(len(lead), np.uint8)
    if decided.any():
        levels[:] = np.searchsorted(np.quantile(lead[decided], LEVELS), lead, "right")
    marks = np.empty(len(lead), MARK)
    marks["start"], marks["end"], marks["who"], marks["level"] = starts, ends, who, levels
    quotes = np.array([(start, end, QUOTED, 0) for start, end in stretches], MARK)
    marks = np.concatenate([marks[levels > 0], quotes])
    shares = np.bincount(who[decided], minlength=len(names)) / max(1, len(who))
    legend = [{"name": name, "share": share} for name, share in zip(names, shares.tolist(), strict=True)]
    return Colouring(legend, marks[np.argsort(marks["start"], kind="stable")])


def _merged(spans: Sequence[tuple[int, int]]) -> list[list[int]]:
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


def store(colouring: Colouring, comparison: Comparison, likelihoods: Likelihoods | None = None) -> None:
    marks = colouring.marks
    starts, ends = np.ascontiguousarray(marks["start"]), np.ascontiguousarray(marks["end"])
    comparison.parts.filter(likelihoods=likelihoods).delete()
    Part.objects.bulk_create(
        Part(
            comparison=comparison,
            likelihoods=likelihoods,
            number=number,
            start=start,
            end=end,
            marks=marks[np.searchsorted(ends, start, "right") : np.searchsorted(starts, end)].tobytes(),
        )
        for number, (start, end) in enumerate(divide(comparison.prose), 1)
    )


def divide(prose: str) -> Iterator[tuple[int, int]]:
    """Spans that cover the prose, each ending with a paragraph if it can, or else with a word."""
    start = 0
    while len(prose) - start > PART_CHARACTERS * 1.5:
        window = start + PART_CHARACTERS // 2, start + PART_CHARACTERS
        breaks = ((prose.rfind(gap, *window), len(gap)) for gap in ("\n\n", "\n", "。", " "))
        end = next((place + width for place, width in breaks if place >= 0), window[1])
        yield start, end
        start = end
    yield start, len(prose)


def tints(colours: Sequence[int]) -> list[str]:
    """CSS classes for each of a legend's colours. An underline marks one that repeats."""
    hues = [colour % AUTHOR_COLOURS for colour in colours]
    twins = (hues[:who].count(hue) for who, hue in enumerate(hues))
    return [
        f"tint who-{who} author-{hue}" + (f" twin-{twin}" if twin else "")
        for who, (hue, twin) in enumerate(zip(hues, twins, strict=True))
    ]


def render(part: Part, prose: str, colours: Sequence[int]) -> SafeString:
    """The part's own `prose` as paragraphs of HTML. `colours` follows the legend."""
    classes = tints(colours)
    pieces, reached = ["<p>"], 0

    def add(text: str, opening: str = "", closing: str = "") -> None:
        pieces.append(opening + escape(text).replace("\n\n", f"{closing}</p><p>{opening}") + closing)

    prose = prose.rstrip("\n")
    for start, end, who, level in np.frombuffer(part.marks, MARK).tolist():
        start, end = max(start - part.start, reached), end - part.start
        add(prose[reached:start])
        if who == QUOTED:
            add(prose[start:end], '<mark class="quoted">', "</mark>")
        else:
            add(prose[start:end], f'<span class="{classes[who]} level-{level}">', "</span>")
        reached = end
    add(prose[reached:])
    return mark_safe("".join(pieces) + "</p>")
