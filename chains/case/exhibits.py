"""An analysis as pages, commands and the report show it: a sentence, charts and tables."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter

from chains.spreadsheet import to_csv

AUTHOR, PHRASE = "author", "phrase"
"""The styles of columns that hold candidates' names, and words that can be looked up."""


@dataclass(frozen=True)
class Passage:
    """`match` is the characters from `start` to `end` of a known work or, with no `work`, of the text."""

    before: str
    match: str
    after: str
    start: int
    end: int
    work: str = ""

    def __str__(self) -> str:
        return f"{self.before}{self.match}{self.after}"


Cell = Passage | str | int | float | None
Mark = Literal["line", "dotted line", "area", "guide", "points", "star", "text"]


class Column(NamedTuple):
    label: str
    style: str = ""
    """AUTHOR, PHRASE, a format for numbers, or nothing for text."""

    @property
    def is_numeric(self) -> bool:
        return self.style not in ("", AUTHOR, PHRASE)

    def show(self, cell: Cell) -> str:
        if cell is None:
            return "–"
        if isinstance(cell, str | Passage):
            return str(cell)
        if self.style.endswith("%") and (0 < cell < 0.01 or 0.99 < cell < 1):
            return "<1%" if cell < 0.5 else ">99%"
        return format(cell, self.style)


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: list[Column]
    rows: list[list[Cell]]
    note: str = ""
    folded: bool = False
    """It repeats a chart in numbers, so a page need not open it."""

    @property
    def header(self) -> list[str]:
        return [column.label for column in self.columns]

    def values(self) -> list[list[str | int | float | None]]:
        return [[str(cell) if isinstance(cell, Passage) else cell for cell in row] for row in self.rows]

    def to_csv(self) -> str:
        return to_csv(self.header, self.values())

    def as_plain(self) -> dict[str, Any]:
        return {"title": self.title, "columns": self.header, "rows": self.values()}

    def to_json(self) -> str:
        return json.dumps(self.as_plain(), ensure_ascii=False, allow_nan=False)


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[float | None]
    y: Sequence[float | None]
    """None breaks a line."""
    mark: Mark = "line"
    author: str = ""
    """Whose colour it has. Without one it is drawn in ink."""
    labels: list[str] = field(default_factory=list)
    """What `text` writes, or what other marks say when pointed at."""


@dataclass(frozen=True)
class Grid:
    rows: list[str]
    columns: list[str]
    shades: list[list[float | None]]
    """From 0, the palest, to 1."""
    labels: list[list[str]]

    @property
    def has_room_for_labels(self) -> bool:
        return len(self.columns) <= 12


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    series: list[Series] = field(default_factory=list)
    grid: Grid | None = None
    x_label: str = ""
    y_label: str = ""
    note: str = ""
    log_ticks: list[float] = field(default_factory=list)
    """Makes the horizontal axis logarithmic, marked at these values."""
    shares: Literal["", "y", "xy"] = ""
    """The axes that run from 0 to 100%."""
    leaves: list[str] = field(default_factory=list)
    """For a tree: the labels at heights 0, 1, 2 and so on."""
    offsets: list[int] = field(default_factory=list)
    """For a chart along the questioned text: the character at each x."""
    height: int = 300

    @property
    def has_legend(self) -> bool:
        return not self.leaves and 1 < sum(bool(series.name) for series in self.series) <= 13


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    lead: str
    exhibits: list[Table | Chart]
    warnings: list[str] = field(default_factory=list)

    @property
    def tables(self) -> list[Table]:
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, Table)]

    @property
    def charts(self) -> list[Chart]:
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, Chart)]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_dict(values: dict[str, Any]) -> "Section":
        return _SECTION.validate_python(values)


_SECTION = TypeAdapter(Section)
