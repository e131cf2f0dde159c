from typing import NamedTuple


class Columns(NamedTuple):
    text: str = ""
    author: str | None = None
    title: str | None = None
    year: str | None = None
