"""Cutting a sample into stretches that each have one voice and at most one source."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from publius.charts import author_class
from publius.generation.writing import Column, Voice


def marked(columns: Sequence[Column], linked: bool = True) -> list[dict[str, Any]]:
    """The columns, with `html` added to each sample. Unless `linked`, nothing names or leads to a source."""
    return [
        {
            **column,
            "samples": [
                {**sample, "html": _html(sample, column["voices"], linked)} for sample in column["samples"]
            ],
        }
        for column in columns
    ]


def _html(sample: dict[str, Any], voices: list[Voice], linked: bool) -> SafeString:
    parts, done = [], 0
    for copy in sample["copies"] or ():
        parts.append(_coloured(sample, voices, done, copy["start"]))
        words, voice, done = (
            _coloured(sample, voices, copy["start"], copy["end"]),
            voices[copy["voice"]],
            copy["end"],
        )
        title = f"From {copy['work']}" if linked else "Copied from the source"
        if linked and voice["traceable"]:
            address = reverse("generation:source", args=[voice["chain"], copy["text"], *copy["tokens"]])
            parts.append(format_html('<a class="copied" href="{}" title="{}">{}</a>', address, title, words))
        else:
            parts.append(format_html('<span class="copied" title="{}">{}</span>', title, words))
    parts.append(_coloured(sample, voices, done, len(sample["text"])))
    return mark_safe("".join(parts))


def _coloured(sample: dict[str, Any], voices: list[Voice], start: int, end: int) -> SafeString:
    text, stretches = sample["text"], sample["voices"] if len(voices) > 1 else []
    first, stop = (
        bisect_right(stretches, edge, key=lambda stretch: stretch["start"]) for edge in (start, end - 1)
    )
    cuts = [start, *(stretch["start"] for stretch in stretches[first:stop]), end]
    parts = []
    for place, (left, right) in enumerate(pairwise(cuts), first - 1):
        if place < 0:  # The prompt is no one's.
            parts.append(escape(text[left:right]))
        elif left < right:
            voice = voices[stretches[place]["voice"]]
            kind = author_class(voice["colour"])
            parts.append(
                format_html(
                    '<span class="tint level-2 {}" title="{}">{}</span>',
                    kind,
                    voice["name"],
                    text[left:right],
                )
            )
    return mark_safe("".join(parts))
