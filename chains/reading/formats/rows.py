"""The cells of CSV, TSV, JSON Lines and workbooks."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from chains import limits
from chains.errors import InputError
from chains.reading import bounds

Rows = list[list[str]]
_SEPARATORS = "\t,;|"
_MOST_COLUMNS = 16_384


def delimited_rows(source: str, is_header: Callable[[list[str]], bool]) -> Rows:
    """The separator is the one that gives a known header, and failing that the most even rows."""
    csv.field_size_limit(max(csv.field_size_limit(), min(limits.UPLOAD_BYTES, 2**31 - 1)))
    if declared := re.match(r'"?sep=(.)"?\n', source):
        separator, source = declared[1], source[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fitness(source[:200_000], candidate, is_header))
    reader = csv.reader(io.StringIO(source), delimiter=separator, strict=True, skipinitialspace=True)
    rows: Rows = []
    reached = 0
    try:
        for row in _bounded(reader):
            rows.append(row)
            reached = reader.line_num
    except csv.Error:
        # Files written by scripts often quote nothing, so that a quotation mark is only punctuation.
        rows = list(_bounded(csv.reader(io.StringIO(source), delimiter=separator, quoting=csv.QUOTE_NONE)))
        if separator != "\t" and ('""' in source or len({len(row) for row in rows if len(row) > 1}) > 1):
            raise InputError(
                f"A quotation mark in the row at line {reached + 1} is not closed or not doubled; "
                "mend it, or save the table again from a spreadsheet."
            ) from None
    return rows


def _fitness(sample: str, separator: str, is_header: Callable[[list[str]], bool]) -> tuple[bool, float]:
    rows = list(islice(filter(None, csv.reader(io.StringIO(sample), delimiter=separator)), 200))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    headed = any(len(row) > 1 and is_header(row) for row in rows[:30])
    return headed, max(widths.values(), default=0) / max(1, len(rows))


def _bounded(rows: Iterable[Any]) -> Iterator[Any]:
    for count, row in enumerate(rows):
        if count > bounds.TABLE_ROWS or len(row) > _MOST_COLUMNS:
            raise InputError(
                f"This is over the limit of {bounds.TABLE_ROWS:,} rows and {_MOST_COLUMNS:,} columns; "
                "split it."
            )
        yield row


def json_rows(source: str) -> Rows:
    """One object a line, or one array of objects. Nested fields are named like `user.name`."""
    records = [dict(_fields(record)) for record in _bounded(_records(source))]
    header = list(dict.fromkeys(name for record in records for name in record))[:_MOST_COLUMNS]
    bounds.check_markup(0, len(header) * len(records) // 10)
    return [header, *([record.get(name, "") for name in header] for record in records)]


def _records(source: str) -> Iterator[dict[str, Any]]:
    whole = source.lstrip().startswith("[")
    for number, line in enumerate([source] if whole else io.StringIO(source), 1):
        if not line.strip():
            continue
        bounds.check_markup(len(line))
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            where = getattr(error, "lineno", 1) if whole else number
            raise InputError(
                f"Line {where} is not valid JSON; give one complete object on each line."
            ) from None
        for record in value if whole else [value]:
            yield record if isinstance(record, dict) else {"text": record}


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < 3:
            yield from _fields(value, f"{prefix}{name}.")
        else:
            yield _cell(prefix + name), _cell(value)


def workbook_sheets(data: bytes) -> list[Rows]:
    """The visible sheets. calamine sizes a sheet by its farthest cell, without bound: isolate this."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = [workbook.get_sheet_by_name(name).to_python() for name in names]
    except PasswordError:
        raise InputError("This workbook is locked with a password; save a copy without one.") from None
    except CalamineError:
        raise InputError("This workbook is damaged or cut off; save it again as XLSX or CSV.") from None
    return [[list(map(_cell, row)) for row in _bounded(sheet)] for sheet in sheets]


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)).encode(errors="replace").decode()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # JSON can spell half of a surrogate pair, which no encoding can store.
    return "" if value is None else str(value).encode(errors="replace").decode()
