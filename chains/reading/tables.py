"""Tables with a text in each row: finding the header, and which column is which."""

import re
from collections import Counter
from typing import NamedTuple

from chains.errors import InputError
from chains.reading.bounds import check_size, isolated
from chains.reading.decoding import decode, normalize
from chains.reading.formats.rows import Rows, delimited_rows, json_rows, workbook_sheets

_JSON = (".jsonl", ".ndjson", ".json")
_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", *_JSON)
_TITLE_ROWS = 30
_MOST_COLUMNS = 1000
# The usual names of each column, likeliest first.
_NAMES = {
    "text": "text fulltext texts content body prose message tweet passage excerpt speech quote utterance "
    "dialogue review comment post essay article sentence line lyrics poem texte texto testo inhalt текст",
    "author": "author authors authorname writer speaker byline creator poet artist username screenname user "
    "sender from character by name label autor auteur autore verfasser автор",
    "title": "title work headline subject titel titre título название",
    "year": "year date published createdat jahr année año год datum",
}


class Columns(NamedTuple):
    """Columns by their names in the header. `None` asks for a guess, and "" says that there is none."""

    text: str = ""
    author: str | None = None
    title: str | None = None
    year: str | None = None


class TablePreview(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    row_count: int
    guess: Columns


class Table(NamedTuple):
    header: list[str]
    rows: Rows
    encoding: str

    def column(self, name: str | None) -> list[str]:
        if not name:
            return [""] * len(self.rows)
        keys = [heading.casefold() for heading in self.header]
        if name.strip().casefold() not in keys:
            raise InputError(
                f"There is no column called {name!r}; choose from {', '.join(self.header[:20])}."
            )
        index = keys.index(name.strip().casefold())
        return [row[index] if index < len(row) else "" for row in self.rows]


def is_table(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def preview_table(name: str, data: bytes, encoding: str | None = None) -> TablePreview:
    """The first rows and a guess at the columns, for the user to confirm."""
    check_size(len(data))
    table = read_table(name, data, encoding)
    width = len(table.header)
    rows = [[_shortened(cell) for cell in (row + [""] * width)[:width]] for row in table.rows[:5]]
    return TablePreview(table.header, rows, len(table.rows), choose_columns(table, Columns()))


def _shortened(cell: str) -> str:
    return cell if len(cell) <= 120 else cell[:119] + "…"


def read_table(name: str, data: bytes, encoding: str | None) -> Table:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        tables = [_headed(sheet, "") for sheet in isolated(workbook_sheets, data) if any(map(any, sheet))]
        table = _gathered(tables) if tables else Table([], [], "")
    else:
        source, encoding = decode(data, encoding)
        source = normalize(source)
        if name.lower().endswith(_JSON):
            header, *rows = json_rows(source)
            table = Table(_distinct(header), rows, encoding)
        else:
            table = _headed(delimited_rows(source, _is_header), encoding)
    if not table.rows or not table.header:
        raise InputError("This table has no rows of text; add some under its header.")
    return table


def _gathered(sheets: list[Table]) -> Table:
    """The sheet with the most text, and the others that have its columns."""
    main = max(sheets, key=lambda sheet: (_is_header(sheet.header), sum(map(len, map("".join, sheet.rows)))))
    return main._replace(rows=[row for sheet in sheets if sheet.header == main.header for row in sheet.rows])


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading[:60].casefold())


def _is_header(row: list[str]) -> bool:
    keys = set(map(_key, row))
    return not keys.isdisjoint(f"{_NAMES['text']} author".split()) and max(map(len, row)) < 60


def _headed(rows: Rows, encoding: str) -> Table:
    """Pass over titles above the header, blank rows, and the header where it comes again."""
    numbered = [
        (number, cells) for number, row in enumerate(rows, 1) if any(cells := [c.strip() for c in row])
    ]
    if not numbered:
        return Table([], [], encoding)
    top = [row for _, row in numbered[:_TITLE_ROWS]]
    filled = [sum(map(bool, row)) for row in top]
    named = [index for index, row in enumerate(top) if _is_header(row)]
    if named:
        first = max(named, key=filled.__getitem__)
    else:
        usual = max(Counter(filled).items(), key=lambda item: (item[1], item[0]))[0]
        first = next(index for index, count in enumerate(filled) if count >= usual)
    header = top[first]
    if not named and _is_data(header, top[first + 1 :]):
        header, first = [""] * max(map(len, top)), first - 1
    body = [(number, row) for number, row in numbered[first + 1 :] if row != header]
    for number, row in body:
        if any(row[len(header) :]):
            raise InputError(
                f"Row {number} has more cells than the header; put quotation marks around text that holds "
                "the separator, or save the table again from a spreadsheet."
            )
    return Table(_distinct(header), [row for _, row in body], encoding)


def _is_data(first: list[str], rest: Rows) -> bool:
    """A row that reads like a sentence, or shares a value with the rows below, is no header."""
    return any(
        len(cell.split()) > 4
        or len(cell) > 40
        or cell.endswith((".", "!", "。"))
        or cell.isdigit()
        or (cell and any(row[index : index + 1] == [cell] for row in rest))
        for index, cell in enumerate(first)
    )


def _distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, heading in enumerate(header, 1):
        name = " ".join(heading.split()) or f"Column {number}"
        seen[name.casefold()] += 1
        names.append(name if seen[name.casefold()] == 1 else f"{name} ({number})")
    return names


def choose_columns(table: Table, given: Columns) -> Columns:
    """Guess whatever is not `given`: by a column's name first, and then by what it holds."""
    if len(table.header) > _MOST_COLUMNS:
        raise InputError(f"This table has over {_MOST_COLUMNS:,} columns; keep only the ones that matter.")
    sample = table._replace(rows=table.rows[:: max(1, len(table.rows) // 200)])
    cells = {name: sample.column(name) for name in table.header}
    lengths = {name: sum(len(cell) for cell in held if not _is_number(cell)) for name, held in cells.items()}
    taken = {name.strip().casefold() for name in given if name}
    free = [name for name in table.header if name.casefold() not in taken and any(cells[name])]
    worded = [name for name in free if lengths[name] and _key(name) not in _NAMES["author"].split()]
    if not given.text and not worded:
        raise InputError("No column of this table holds text; check that it is the right file.")
    longest = max(worded, key=lengths.__getitem__, default="")
    wordy = [name for name in worded if lengths[name] * 10 >= lengths[longest]]
    text = given.text or _named("text", wordy) or longest
    free = [name for name in free if name != text]
    title, year = _named("title", free), _named("year", free)
    author = _named("author", free) or next(
        (name for name in free if name.startswith("Column ") and lengths[name] and _holds_names(cells[name])),
        "",
    )
    guesses = (author, title, year)
    return Columns(
        text, *(guess if name is None else name for name, guess in zip(given[1:], guesses, strict=True))
    )


def _named(role: str, names: list[str]) -> str:
    usual = _NAMES[role].split()
    whole = [name for word in usual for name in names if _key(name) == word]
    partly = [name for word in usual[:6] for name in names if word in re.split(r"[\W_]+", name.casefold())]
    return next(iter(whole + partly), "")


def _is_number(cell: str) -> bool:
    return not re.search(r"[^\W\d]", cell)


def _holds_names(cells: list[str]) -> bool:
    return max(map(len, cells)) <= 60 and len(set(cells)) < len(cells)
