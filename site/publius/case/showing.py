"""A section of the library's, made ready for templates/case/exhibits.html or for download."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import reverse

from chains.case.exhibits import AUTHOR, PHRASE, Cell, Chart, Column, Passage, Section, Table
from publius.case import plots
from publius.case.making import colours_of
from publius.comparisons.models import Fit
from publius.downloads import download

SHOWN_ROWS, SHOWN_CELLS = 400, 3000


def table_download(request: HttpRequest, tables: Iterable[Table]) -> HttpResponseBase:
    """The table that the query names, as in `?table=views.csv`."""
    for table in tables:
        if request.GET["table"] == f"{table.key}.csv":
            return download("\ufeff" + table.to_csv(), f"{table.key}.csv", "text/csv")
        if request.GET["table"] == f"{table.key}.json":
            return download(table.to_json(), f"{table.key}.json", "application/json")
    raise Http404


class Source(NamedTuple):
    title: str
    address: str


def sources(fit: Fit, passages: Iterable[Passage]) -> dict[Passage, Source]:
    """Where each passage of a known work can be read."""
    known = [passage for passage in passages if passage.work]
    works = fit.works.filter(name__in={passage.work for passage in known})
    rows = {name: rest for name, *rest in works.values_list("name", "revision__text__title", "revision_id")}

    def source(passage: Passage) -> Source:
        title, revision = rows[passage.work]
        address = reverse("corpora:passage", args=[revision])
        return Source(str(title), f"{address}?start={passage.start}&end={passage.end}#passage")

    return {passage: source(passage) for passage in known}


def exhibits(request: HttpRequest, section: Section, fit: Fit) -> list[dict[str, Any]]:
    colours = colours_of(fit)
    cells = (cell for table in section.tables for row in _shown(table) for cell in row)
    links = sources(fit, (cell for cell in cells if isinstance(cell, Passage)))

    def cell(column: Column, value: Cell) -> dict[str, Any]:
        shown = {
            "text": column.show(value),
            "numeric": column.is_numeric,
            "is_phrase": column.style == PHRASE,
        }
        if isinstance(value, Passage):
            return shown | {"passage": value, "link": links.get(value)}
        return shown | {"colour": colours.get(str(value)) if column.style == AUTHOR else None}

    def prepared(exhibit: Table | Chart) -> dict[str, Any]:
        if isinstance(exhibit, Chart):
            return {"chart": exhibit, "figure": plots.figure(exhibit, colours)}
        query = request.GET.copy()
        query.pop("table", None)
        query["table"] = exhibit.key
        rows = [list(map(cell, exhibit.columns, row)) for row in _shown(exhibit)]
        return {"table": exhibit, "rows": rows, "download": f"?{query.urlencode()}"}

    return list(map(prepared, section.exhibits))


def _shown(table: Table) -> list[list[Cell]]:
    return table.rows[: min(SHOWN_ROWS, SHOWN_CELLS // len(table.columns))]
