"""Plotly figures as plain data. static/charts.js draws them in the page's theme."""

import html
import math
from collections.abc import Iterable, Mapping
from typing import Any

AUTHOR_COLOURS = 12
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")


def chart(
    traces: Iterable[Mapping[str, Any]],
    layout: Mapping[str, Any] | None = None,
    *,
    title: str,
    height: int = 320,
) -> dict[str, Any]:
    """A figure for `{% chart %}`. `title` names it to screen readers and names its exported file."""
    return {
        "data": _plain(list(traces)),
        "layout": _plain({"height": height, **(layout or {})}),
        "title": title,
    }


def label(text: object) -> str:
    """A user's words, proof against plotly's markup and its `%{...}` templates."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("var(--", "var&#40;--")


def author_colour(index: int) -> str:
    return f"var(--author-{index % AUTHOR_COLOURS})"


def author_symbol(index: int) -> str:
    """Five shapes against twelve colours: sixty authors before a pair repeats."""
    return _SYMBOLS[index % len(_SYMBOLS)]


def author_class(index: int) -> str:
    """CSS classes for an author. Each time the colours come round again, the swatch changes shape."""
    lap, colour = divmod(index, AUTHOR_COLOURS)
    return f"author-{colour} shape-{lap % 4}" if lap % 4 else f"author-{colour}"


def _plain(value: Any) -> Any:
    """What JSON can hold: arrays become lists, and a number that is not finite becomes a gap."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
