"""The report as one HTML file that needs no script and no other file, and each exhibit as files."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path

from chains.case.drawing import PALETTE, draw
from chains.case.exhibits import AUTHOR, Cell, Chart, Column, Passage, Section, Table
from chains.case.marking import mark_tokens
from chains.case.reporting import Report
from chains.progress import Progress, silent

_SHOWN_CHARACTERS, _SHOWN_COLUMNS, _SHOWN_ROWS = 30_000, 9, 30
_TYPES = {"csv": "text/csv", "json": "application/json", "svg": "image/svg+xml", "png": "image/png"}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def files_of(exhibit: Table | Chart, colours: Mapping[str, int]) -> dict[str, bytes]:
    """By suffix. The byte-order mark is what makes Excel read a CSV as UTF-8."""
    if isinstance(exhibit, Chart):
        return draw(exhibit, colours)
    return {"csv": exhibit.to_csv().encode("utf-8-sig"), "json": exhibit.to_json().encode()}


def export(sections: Iterable[Section], colours: Mapping[str, int], folder: str | Path) -> None:
    """Write every table as CSV and JSON, and every chart as SVG and PNG."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for exhibit in (exhibit for section in sections for exhibit in section.exhibits):
        for suffix, content in files_of(exhibit, colours).items():
            Path(folder, f"{exhibit.key}.{suffix}").write_bytes(content)


def to_html(report: Report, title: str = "", address: str = "", progress: Progress = silent) -> str:
    """`address` is where the comparison is saved, if it is."""
    title = escape(title or report.brief.questioned.name)
    style = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    style += "".join(f".author-{place} {{ --author: {colour}; }}" for place, colour in enumerate(PALETTE))
    body = [f'<p class="kind">Authorship report</p><h1><bdi>{title}</bdi></h1>']
    if address:
        body.append(f'<p class="note">Saved at {escape(address)}</p>')
    for done, section in enumerate(report.sections):
        progress("Drawing the charts", done / len(report.sections))
        body += _section(section, report)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title} · Authorship report</title><style>{style}</style></head><body>\n"
        + "\n".join(body)
        + "\n</body></html>\n"
    )


def _section(section: Section, report: Report) -> Iterator[str]:
    yield f'<section id="{section.key}"><h2>{section.title}</h2><p class="lead">{escape(section.lead)}</p>'
    yield from (f'<p class="warning">{escape(warning)}</p>' for warning in section.warnings)
    for exhibit in section.exhibits:
        files = files_of(exhibit, report.colours)
        links = " ".join(
            f'<a download="{exhibit.key}.{suffix}" href="data:{_TYPES[suffix]};base64,'
            f'{base64.b64encode(content).decode()}">{suffix.upper()}</a>'
            for suffix, content in files.items()
        )
        heading = f'<h3>{escape(exhibit.title)} <span class="files">{links}</span></h3>'
        note = f'<p class="note">{escape(exhibit.note)}</p>' if exhibit.note else ""
        if isinstance(exhibit, Chart):
            svg = files["svg"].decode()
            yield f"<figure>{heading}{svg[svg.index('<svg') :]}{note}</figure>"
        elif len(exhibit.columns) > _SHOWN_COLUMNS or (exhibit.folded and len(exhibit.rows) > _SHOWN_ROWS):
            yield f'<p class="files">In numbers: {escape(exhibit.title)} {links}</p>'
        elif exhibit.folded:
            yield f'{_table(exhibit, report.colours)}<p class="files">{links}</p>'
        else:
            yield f"{heading}{note}{_table(exhibit, report.colours)}"
    if section.key == "evidence":
        yield _text(report)
    yield "</section>"


def _table(table: Table, colours: Mapping[str, int]) -> str:
    def cell(column: Column, value: Cell, tag: str = "td") -> str:
        shown = escape(column.show(value))
        if isinstance(value, Passage):
            shown = f"{escape(value.before)}<mark>{escape(value.match)}</mark>{escape(value.after)}"
        elif column.style == AUTHOR and value in colours and tag == "td":
            shown = f'<span class="author author-{colours[str(value)] % len(PALETTE)}">{shown}</span>'
        return (
            f'<{tag} class="num">{shown}</{tag}>'
            if column.is_numeric
            else f"<{tag}><bdi>{shown}</bdi></{tag}>"
        )

    head = "".join(cell(column, column.label, "th") for column in table.columns)
    rows = "".join(f"<tr>{''.join(map(cell, table.columns, row))}</tr>" for row in table.rows)
    return (
        f'<table class="{table.key}"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
        if rows
        else ""
    )


def _text(report: Report) -> str:
    weighing, prose = report.weighing, report.brief.questioned.prose
    assert weighing
    names = weighing.candidates[:2]
    hues = [report.colours[name] % len(PALETTE) for name in names]
    tints = [f"tint author-{hues[0]}", f"tint author-{hues[1]} second"]
    key = " and ".join(
        f'<span class="{tint} level-3">{escape(name)}</span>' for tint, name in zip(tints, names, strict=True)
    )
    shown = prose[: weighing.ends[weighing.starts < _SHOWN_CHARACTERS][-1]]
    extent = " Only the opening is shown." if prose[len(shown) :].strip() else ""
    return (
        f'<h3>The text</h3><p class="note">Coloured for {key}, with the running total after each paragraph.'
        f'{extent}</p><div class="prose" dir="auto">'
        f"{mark_tokens(shown, 0, weighing.starts, weighing.ends, weighing.shares, tints)}</div>"
    )
