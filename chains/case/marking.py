"""The questioned text as HTML, coloured by its evidence or by its stretches."""

from collections.abc import Sequence
from html import escape

import numpy as np
from numpy.typing import NDArray

# The share of the text's tokens that are fainter than each level. The faintest stay uncoloured.
LEVELS = (0.3, 0.6, 0.8, 0.93)


def mark_tokens(
    prose: str,
    offset: int,
    starts: NDArray[np.int32],
    ends: NDArray[np.int32],
    shares: NDArray[np.float32],
    tints: Sequence[str],
) -> str:
    """`prose` is the part that begins at `offset`; the arrays are the whole text's.

    `tints` are the CSS classes of the two candidates. Each paragraph carries the running total at its end.
    """
    first, stop = np.searchsorted(starts, [offset, offset + len(prose)]).tolist()
    sizes = np.abs(shares[shares != 0])
    cuts = np.quantile(sizes, LEVELS) if len(sizes) else np.ones(len(LEVELS))
    levels = np.searchsorted(cuts, np.abs(shares[first:stop]), "right")
    total, reached = float(shares[:first].sum(dtype=float)), 0
    paragraphs, pieces = [], list[str]()

    def close() -> None:
        paragraphs.append(f'<p data-total="{total:+z.2f}">{"".join(pieces)}</p>')
        pieces.clear()

    columns = (starts[first:stop], ends[first:stop], shares[first:stop], levels)
    for start, end, share, level in zip(*(column.tolist() for column in columns), strict=True):
        gap = prose[reached : start - offset]
        if "\n\n" in gap and pieces:
            close()
        tint = f' class="{tints[share < 0]} level-{level}"' if level else ""
        token = escape(prose[start - offset : end - offset])
        pieces.append(f'{escape(gap)}<span{tint} data-at="{start}">{token}</span>')
        total, reached = total + share, end - offset
    close()
    return "".join(paragraphs)


def mark_stretches(prose: str, offset: int, stretches: Sequence[tuple[int, int, str, str]]) -> str:
    """`stretches` are each one's start, end, author and CSS classes. A label stands where each begins."""
    blocks = []
    for start, end, author, tint in stretches:
        reached = max(start, offset)
        piece = prose[reached - offset : max(0, end - offset)]
        paragraphs = []
        for paragraph in piece.split("\n\n"):
            if paragraph.strip():
                paragraphs.append(f'<p data-at="{reached}">{escape(paragraph)}</p>')
            reached += len(paragraph) + 2
        if paragraphs:
            label = f'<p class="holder"><bdi>{escape(author)}</bdi>{", continued" * (start < offset)}</p>'
            blocks.append(f'<div class="stretch {tint}">{label}{"".join(paragraphs)}</div>')
    return "".join(blocks)
