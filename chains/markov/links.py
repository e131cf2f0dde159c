"""Edge lists: a line for each link, with its source, its target and perhaps a weight."""

import io
import json
import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from chains.errors import InputError
from chains.markov.cells import (
    COMMENT,
    WORKBOOKS,
    Row,
    ambiguity_error,
    choose_delimiter,
    first_ambiguous,
    number,
    read_rows,
    weight,
    without_captions,
)
from chains.markov.sizes import check_dense_size, check_edge_count
from chains.reading.bounds import check_size

if TYPE_CHECKING:
    from scipy import sparse

SCANNED_BYTES = 200_000
MATRIX_MARKET = "%%MatrixMarket"
_HEADINGS = (
    "from source src start origin tail citing node1 parent von de",
    "to target dst dest destination end head cited node2 child next nach vers",
    "weight weights count counts probability prob value strength links frequency gewicht poids",
)


@dataclass(frozen=True)
class Links:
    """`sources` and `targets` are int32 positions in `pages`. Repeated links add up."""

    pages: list[str]
    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray | None = None

    @classmethod
    def from_matrix(cls, matrix: Any, pages: list[str] | None = None) -> "Links":
        from chains.markov.chain import checked, rows_of

        weights, names = checked(matrix, pages)
        return cls(names, rows_of(weights).astype(np.int32), weights.indices.astype(np.int32), weights.data)

    def notes(self) -> list[str]:
        """A warning if two names look like slips for one, in a list short enough to have been typed."""
        seen: dict[str, str] = {}
        for page in self.pages if len(self.pages) <= 10_000 else ():
            twin = seen.setdefault(unicodedata.normalize("NFKC", page).casefold().rstrip(".") or page, page)
            if twin != page:
                return [
                    f"“{twin}” and “{page}” are taken to be different; if they are one, spell them alike."
                ]
        return []

    def matrix(self) -> "sparse.csr_array":
        from scipy import sparse

        size = len(self.pages)
        matrix = sparse.csr_array((self._strengths(), (self.sources, self.targets)), shape=(size, size))
        matrix.eliminate_zeros()
        return matrix

    def with_self_loops(self, everywhere: bool) -> "Links":
        """Without links from a page to itself, or with one of weight 1 on each page that has none."""
        loops = self.sources == self.targets
        if not everywhere:
            weights = None if self.weights is None else self.weights[~loops]
            return replace(self, sources=self.sources[~loops], targets=self.targets[~loops], weights=weights)
        lacking = np.setdiff1d(np.arange(len(self.pages), dtype=np.int32), self.sources[loops])
        weights = None if self.weights is None else np.append(self.weights, np.ones(len(lacking)))
        return Links(self.pages, np.append(self.sources, lacking), np.append(self.targets, lacking), weights)

    def _strengths(self) -> np.ndarray:
        return np.ones(len(self.sources)) if self.weights is None else self.weights


def content_of(source: Path | bytes | str) -> bytes | str:
    """A path's bytes. A string is the content itself."""
    if isinstance(source, Path):
        check_size(source.stat().st_size)
        return source.read_bytes()
    return source


def read_links(source: Path | bytes | str) -> Links:
    """From CSV, TSV, spaced columns, a workbook or Matrix Market."""
    content = content_of(source)
    if is_matrix_market(content):
        return Links.from_matrix(*read_matrix_market(content))
    return scanned_links(content) or links_from_rows(read_rows(content))


def scanned_links(content: bytes | str) -> Links | None:
    """The links of a large and regular file, and otherwise None."""
    if len(content) < SCANNED_BYTES:
        return None
    from chains.markov.link_scanner import Irregular, scan

    data = content.encode(errors="replace") if isinstance(content, str) else content
    head = data[:20_000].split(b"\n")[:-1][:200]
    lines = [line.decode(errors="replace").removeprefix("\ufeff") for line in head]
    filled = [index for index, line in enumerate(lines) if line.strip() and not COMMENT.match(line)]
    if (
        data.startswith(WORKBOOKS)
        or len(filled) < 5
        or b"\0" in data[:20_000]
        or b"->" in head[-1]
        or "→" in lines[-1]
    ):
        return None
    sample = read_rows("\n".join(lines))
    columns = _header(sample)
    if columns not in (None, (0, 1, None), (0, 1, 2)) or len(sample[0].cells) != len(sample[-1].cells):
        return None
    first = sample[1 if columns else 0]
    weighted = len(first.cells) == 3
    if weighted and (columns == (0, 1, None) or first_ambiguous({row.cells[-1] for row in sample})):
        return None
    begin = sum(len(line) + 1 for line in head[: first.line - 1]) or 3 * data.startswith(b"\xef\xbb\xbf")
    try:
        links = Links(*scan(data, begin, choose_delimiter([lines[index] for index in filled]), weighted))
    except Irregular:
        return None
    # A header that comes again, in files that were joined, is for the table reader to drop.
    return (
        None if columns and sample[0].cells[1] in links.pages and sample[0].cells[0] in links.pages else links
    )


def links_from_rows(rows: list[Row]) -> Links:
    rows = _from_first_link(rows)
    filled = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    if filled and filled[-1] >= len(filled):
        rows = [
            Row(line, [cells[column] for column in filled if column < len(cells)]) for line, cells in rows
        ]
    if rows[0].cells[-1].casefold() in _HEADINGS[2].split() and len(rows[0].cells) == 2:
        raise InputError(
            f"The columns are “{'” and “'.join(rows[0].cells)}”; give both a source and a target."
        )
    columns = _header(rows)
    width = len(rows[0].cells) if columns else 3
    if columns:
        rows = [row for row in rows if row.cells != rows[0].cells]
    check_edge_count(len(rows))
    source, target, strength = columns or (0, 1, 2)
    numbers: dict[str, int] = {}
    ends: list[int] = []
    typed: list[tuple[int, str]] = []
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(
                f"Line {line} has more than {width} columns; give the source, the target and perhaps a "
                "weight, with quotation marks around any name that holds the separator."
            )
        cells = cells + [""] * (width - len(cells))
        if not cells[source]:
            raise InputError(f"Line {line} has no source; name the page that the link leaves.")
        origin = numbers.setdefault(cells[source], len(numbers))
        cell = "" if strength is None else cells[strength]
        if cells[target]:
            ends += origin, numbers.setdefault(cells[target], len(numbers))
            typed.append((line, cell or "1"))
        elif cell:
            raise InputError(f"Line {line} has a weight but no target; name the page that the link leads to.")
    if not ends:
        raise InputError(
            "No line has both a source and a target; separate them with a comma, a tab or a space."
        )
    if ambiguous := first_ambiguous({cell for _, cell in typed}):
        raise ambiguity_error(
            ambiguous, f"The weight on line {next(line for line, cell in typed if cell == ambiguous)}"
        )
    weights = np.array([weight(cell, f"The weight on line {line}") for line, cell in typed])
    sources, targets = np.array(ends, dtype=np.int32).reshape(-1, 2).T.copy()
    return Links(list(numbers), sources, targets, None if np.all(weights == 1) else weights)


def _from_first_link(rows: list[Row]) -> list[Row]:
    """Pass over titles and remarks. A lone name among the links is a page that has none."""
    for index, row in enumerate(rows[:30]):
        if _named_columns(row.cells):
            rows = rows[index:]
            break
    kept = without_captions(rows)
    edges = [row for row in rows if not kept[0].line <= row.line <= kept[-1].line]
    return kept + [row for row in edges if " " not in "".join(row.cells)]


def looks_like_links(rows: list[Row]) -> bool:
    """Whether a table is an edge list rather than a matrix, whose states may well be "start" and "end"."""
    top, *body = (row.cells for row in without_captions(rows))
    if body and len(set(top) & {cells[0] for cells in body}) == len(body) > 1:
        return len(top) <= 3 and all(number(cell) is None for cells in body for cell in cells[1:2])
    square = len(body) == len(top) and all(number(cell) is not None for cells in body for cell in cells)
    if any(_named_columns(row.cells) for row in rows[:30]) and (
        not square or len(top) < 3 or _named_columns(top) == (0, 1, 2)
    ):
        return True
    if not body:
        return len(top) in (2, 3) and number(top[1]) is None
    pairs = [cell for cells in body[:200] if len(cells) > 1 for cell in cells[:2]]
    if not pairs or any(any(cells[3:]) for cells in body[:200]) or (square and number(top[-1]) is None):
        return False
    return all(number(cell) is None for cell in top[:2] + pairs) or (
        len(body) >= len(top) and all(map(str.isdigit, pairs))
    )


def _named_columns(cells: list[str]) -> tuple[int, int, int | None] | None:
    keys = [
        re.sub(r"[\W_]|(?<=\w)[\W_]*(node|page|state|url|id)+$", "", cell[:60].casefold())
        for cell in cells[:50]
    ]
    source, target, strength = (
        next((keys.index(word) for word in words.split() if word in keys), None) for words in _HEADINGS
    )
    if source is None or target is None:
        return None
    others = [column for column, key in enumerate(keys) if key and column not in (source, target)]
    if strength is None and others == [2] and keys[2] not in ("type", "label", "date", "year", "time", "id"):
        strength = 2
    return source, target, strength


def _header(rows: list[Row]) -> tuple[int, int, int | None] | None:
    """The columns of source, target and weight, if the first row is a header."""
    top, below = rows[0].cells, [row.cells for row in rows[1:200]]
    if named := _named_columns(top):
        # "start end" may be a link: it is a header only if those words are not pages too.
        pages = {cell for cells in below if cells != top for cell in cells}
        weighed = named[2] is None and len(top) == 3 and top[2] and number(top[2]) is not None
        return None if weighed or (len(top) == 2 and top[0] in pages and top[1] in pages) else named
    if (
        len(top) > 2
        and number(top[2]) is None
        and below
        and all(number("".join(cells[2:3])) is not None for cells in below)
    ):
        return 0, 1, 2
    if (
        below
        and all(number(cell) is None for cell in top[:2])
        and all(cell.isdigit() for cells in below for cell in cells[:2])
    ):
        return 0, 1, None
    return None


def is_matrix_market(content: bytes | str) -> bool:
    start = content[:20] if isinstance(content, str) else content[:20].decode("utf-8-sig", errors="replace")
    return start.startswith(MATRIX_MARKET)


def read_matrix_market(content: bytes | str) -> tuple[Any, list[str] | None]:
    """The matrix, and the states' names if Publius wrote them into a comment."""
    from scipy.io import mminfo, mmread

    data = (
        content.encode(errors="replace")
        if isinstance(content, str)
        else content.removeprefix(b"\xef\xbb\xbf")
    )
    try:
        rows, columns, entries, layout, field, _ = mminfo(io.BytesIO(data))
        check_edge_count(max(rows, columns, entries))
        if layout == "array":
            check_dense_size(max(rows, columns))
        if field == "complex":
            raise ValueError("it holds complex numbers")
        names = re.search(rb"^% ?states: (\[.*\])\s*$", data, re.MULTILINE)
        return mmread(io.BytesIO(data), spmatrix=False), names and json.loads(names[1])
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"This Matrix Market file cannot be read ({str(error).rstrip('.')}); save it again."
        ) from None
