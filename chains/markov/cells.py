"""The cells of a table of numbers, however it was typed or saved."""

import csv
import io
import re
import unicodedata
from collections import Counter
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

from chains.errors import InputError
from chains.reading.bounds import check_size, isolated
from chains.reading.decoding import decode, normalize
from chains.reading.formats.rows import Rows, workbook_sheets

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
COMMENT = re.compile(r"[#%]+(\s|$)|```")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,.' ])\d{3})(?:\1\d{3})*(?P<decimals>(?!\1)[.,]\d+)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-. ]+[^\W\d]{3,4}|[^\W\d]{3}[- ]\d\d?")


class Row(NamedTuple):
    line: int
    cells: list[str]


def text_of(content: bytes | str) -> str:
    check_size(len(content))
    return normalize(content.removeprefix("\ufeff") if isinstance(content, str) else decode(content)[0])


def read_rows(content: bytes | str) -> list[Row]:
    """The rows that hold something, with their cells trimmed. Of a workbook, the largest sheet."""
    if isinstance(content, bytes) and content.startswith(WORKBOOKS):
        check_size(len(content))
        sheets: list[Rows] = isolated(workbook_sheets, content)
        sheet = max(sheets, key=lambda rows: sum(map(len, rows)), default=[])
        rows = [Row(line, [normalize(cell) for cell in cells]) for line, cells in enumerate(sheet, 1)]
    else:
        rows = _split(_without_brackets(text_of(content))) if content else []
    rows = [Row(line, trimmed) for line, cells in rows if any(trimmed := list(map(_trimmed, cells)))]
    if not rows:
        raise InputError("There is nothing here; give a matrix or a list of links.")
    return rows


def _trimmed(cell: str) -> str:
    """Also takes off the apostrophe that guards an exported name from being run as a formula."""
    cell = cell.strip()
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _without_brackets(text: str) -> str:
    """A matrix as Python, numpy, JSON or MATLAB writes it, or a Markdown table, as plain lines."""
    bare = text.strip()
    if re.fullmatch(r"[\[(][\d\s.,;/%eE+\-\[\]()]+", bare):
        lines = (
            re.split(r"[\])]\s*,?\s*[\[(]|;", bare)
            if re.search(r";|[\])]\s*,?\s*[\[(]", bare)
            else bare.split("\n")
        )
        return "\n".join(" ".join(re.findall(r"[^\s,\[\]()]+", line)) for line in lines)
    if bare.startswith("|") and bare.endswith("|"):
        return re.sub(r"(?m)^[ |:]*-[-|: ]*$|^ *\||\| *$", "", text)
    return text


def _split(text: str) -> list[Row]:
    lines = ["" if COMMENT.match(line) else line for line in text.split("\n")]
    if declared := re.match(r'"?sep=(.)', lines[0]):
        delimiter, lines[0] = declared[1], ""
    else:
        delimiter = choose_delimiter(lines[:200])
    if delimiter == " ":
        lines = [" ".join(re.sub("->|→", " ", line).split()) for line in lines]
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter, skipinitialspace=True)
    try:
        return [Row(reader.line_num, cells) for cells in reader]
    except csv.Error:
        raise InputError(f"Line {reader.line_num} cannot be read; check its quotation marks.") from None


def choose_delimiter(lines: list[str]) -> str:
    """The first that most lines hold. Commas come late, since they may be decimal commas."""
    bare = [re.sub(r'"[^"]*"', "x", line[:2_000]) for line in lines if line.strip()]
    holding = Counter(mark for line in bare for mark in "\t;|," if mark in line)
    holding[","] -= sum(
        bool(re.search(r"\d,\d+%? +[\d.]|^[^\s,]+ +[^\s,]+ +\d+,\d+%?$", line)) and _spaced(line)
        for line in bare
    )
    most = max(holding.values(), default=0)
    return next((mark for mark in "\t;|," if holding[mark] > max(most / 2, len(bare) / 3)), " ")


def _spaced(line: str) -> bool:
    """Whether every comma of the line is a decimal comma."""
    return all(
        _NUMBER.fullmatch(word.rstrip("%")) and word[-1] != "," for word in line.split() if "," in word
    )


@lru_cache(maxsize=4_096)
def number(cell: str) -> float | None:
    """The value of `0.25`, `0,25`, `1/4`, `¼` or `25%`; 0 for a blank or a dash; None for anything else."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", cell))
        cell = cell.replace("⁄", "/").replace("−", "-").replace("’", "'")
    if cell in ("", "-", "–", "—"):
        return 0.0
    scale = 100 if cell.endswith("%") else 1
    top, slash, bottom = (_ungrouped(part.strip()) for part in cell.removesuffix("%").partition("/"))
    if not _NUMBER.fullmatch(top) or (slash and not _NUMBER.fullmatch(bottom)):
        return None
    divisor = scale * (float(bottom.replace(",", ".")) if slash else 1)
    value = float(top.replace(",", ".")) / divisor if divisor else None
    return value if value is not None and isfinite(value) else None


def _ungrouped(digits: str) -> str:
    grouped = _GROUPED.fullmatch(digits)
    return digits.replace(grouped[1], "") if grouped and not _NUMBER.fullmatch(digits) else digits


def weight(cell: str, place: str) -> float:
    """The cell's number, which may not be negative. `place` says where the cell is."""
    value = number(cell)
    if value is None and _DATE.fullmatch(cell):
        raise InputError(
            f"{place} is “{cell}”: a spreadsheet seems to have made a date of a fraction; type it as =1/3."
        )
    if value is None or value < 0:
        raise InputError(
            f"{place} is “{cell[:40]}”; give a number of 0 or more, such as 0.25, 1/4, 25% or 3."
        )
    return value


def is_ambiguous(cell: str, cells: list[str]) -> bool:
    """Whether `1,234` or `1.234` could be a count in thousands, with nothing in `cells` to rule that out."""
    if not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        return False
    mark = cell[-4]
    return all(mark not in other or _GROUPED.fullmatch(other) for other in cells)


def ambiguity_error(cell: str, place: str) -> InputError:
    whole, part = cell[:-4], cell[-3:]
    return InputError(
        f"{place} is “{cell}”, which can be read two ways; write {whole}{part} or {whole}.{part}0."
    )


def first_ambiguous(cells: set[str]) -> str | None:
    ordered = sorted(cells)
    suspects = {
        cell[-4]: cell for cell in reversed(ordered) if len(cell) > 4 and cell[-4] in ".," and cell[0] != "0"
    }
    return next((cell for cell in suspects.values() if is_ambiguous(cell, ordered)), None)


def without_captions(rows: list[Row]) -> list[Row]:
    """Pass over titles above the table and remarks below it: rows that hold a phrase and nothing else."""

    def is_caption(row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        return len(filled) == 1 and number(filled[0]) is None and (" " in filled[0] or len(row.cells) == 1)

    first, stop = 0, len(rows)
    while stop - first > 1 and is_caption(rows[first]):
        first += 1
    while (
        stop - first > 1
        and is_caption(rows[stop - 1])
        and not any(rows[stop - 1].cells[0] in row.cells[1:] for row in rows[first : first + 1])
    ):
        stop -= 1
    return rows[first:stop]
