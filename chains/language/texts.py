"""Texts as callers give them: a string, a `Text`, or several of either."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from chains.reading import Text

Texts: TypeAlias = "str | Text | Iterable[str | Text]"


def prose_and_titles(texts: Texts) -> tuple[list[str], list[str]]:
    listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]
    return (
        [text if isinstance(text, str) else text.prose for text in listed],
        [
            f"Text {n}" if isinstance(text, str) else text.title or text.name
            for n, text in enumerate(listed, 1)
        ],
    )
