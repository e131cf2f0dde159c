"""`publius evidence`, `parts`, `evaluate`, `map`, `report` and `rerun`."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chains.errors import InputError
from publius.cli import app
from publius.cli.attribute import Format, Output, read_prior
from publius.cli.console import notice, print_json, print_table, progress_bar
from publius.cli.reading_options import BY_AUTHOR, Reader, reads_texts

if TYPE_CHECKING:
    from chains.attribution import Fit
    from chains.case import Brief
    from chains.case.exhibits import Section
    from chains.progress import Progress
    from chains.reading import Text

Known = Annotated[Path, typer.Argument(help=f"The candidates' texts: {BY_AUTHOR}")]
Questioned = Annotated[Path, typer.Argument(help="The questioned text.")]
Closed = Annotated[bool, typer.Option("--closed", help="The author is certainly a candidate.")]
Only = Annotated[str, typer.Option("--table", metavar="NAME", help="Print only this table.")]
Export = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Write the tables as CSV and JSON, and the charts as SVG and PNG."),
]
Html = Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")]


@app.command()
@reads_texts
def evidence(
    read: Reader,
    known: Known,
    questioned: Questioned,
    first: Annotated[str, typer.Option("--for", help="A candidate; by default the likeliest.")] = "",
    second: Annotated[str, typer.Option("--against", help="Another; by default their nearest rival.")] = "",
    phrase: Annotated[str, typer.Option(help="Show instead how each author uses this word or phrase.")] = "",
    output: Output = Format.TABLE,
    only: Only = "",
    export: Export = None,
) -> None:
    """Show what in a text speaks for one candidate and against another."""
    from chains import case
    from chains.case import sections
    from chains.case.exhibits import Section

    texts, text = read(known), _one(questioned, read)
    with progress_bar() as progress:
        fit, texts = _fit(texts, text, progress)
        concordance = case.Concordance.of(texts, progress)
        weighing = case.weigh(fit, concordance, text.prose, first, second, progress)
    section = sections.evidence_section(weighing)
    section.exhibits.append(sections.token_table(weighing.starts, weighing.ends, weighing.shares, text.prose))
    if phrase:
        tables = sections.usage_tables(case.look_up(concordance, phrase, weighing.candidates))
        section = Section("usage", "Usage", f"How the leading candidates use “{phrase}”.", [*tables])
    _show(section, fit.candidates, output, only, export)


@app.command()
@reads_texts
def parts(
    read: Reader,
    known: Known,
    questioned: Questioned,
    window: Annotated[
        int | None, typer.Option(metavar="WORDS", help="The length of the rolling window.")
    ] = None,
    closed: Closed = False,
    output: Output = Format.TABLE,
    only: Only = "",
    export: Export = None,
) -> None:
    """Say who wrote which part of a long text, and where it changes hands."""
    from chains.case import sections, segmenting

    segmenting.check_window(window)
    texts, text = read(known), _one(questioned, read)
    with progress_bar() as progress:
        fit, _ = _fit(texts, text, progress)
        found = segmenting.segment(fit, text.prose, window, closed, progress)
    _show(sections.parts_section(found), fit.candidates, output, only, export)


@app.command()
@reads_texts
def evaluate(
    read: Reader,
    known: Known,
    words: Annotated[int, typer.Option(min=1, help="The length of passage for the confusion matrix.")] = 1000,
    output: Output = Format.TABLE,
    only: Only = "",
    export: Export = None,
) -> None:
    """Test attribution on the known texts, with each work held out in turn."""
    from chains import attribution, case
    from chains.case import sections

    texts = read(known)
    with progress_bar() as progress:
        fit = attribution.fit(texts, progress)
    _show(
        sections.self_test_section(case.evaluate(fit, words)),
        fit.candidates,
        output,
        only,
        export,
        unfold=True,
    )


@app.command("map")
@reads_texts
def draw_map(
    read: Reader,
    known: Known,
    questioned: Annotated[Path | None, typer.Argument(help="A text to place on the map.")] = None,
    output: Output = Format.TABLE,
    only: Only = "",
    export: Export = None,
) -> None:
    """Set authors and works side by side: cross-entropies, trees, a map and characteristic words."""
    from chains import case
    from chains.case import sections

    texts, text = read(known), _one(questioned, read) if questioned else None
    with progress_bar() as progress:
        concordance = case.Concordance.of(texts, progress)
        atlas = case.draw_map(concordance, text, progress)
    _show(sections.map_section(atlas), concordance.authors, output, only, export, unfold=True)


@app.command()
@reads_texts
def report(
    read: Reader,
    known: Known,
    questioned: Questioned,
    html: Html,
    closed: Closed = False,
    prior: Annotated[
        list[str] | None, typer.Option(metavar="NAME=WEIGHT", help="A candidate's weight beforehand.")
    ] = None,
    suspect: Annotated[str, typer.Option(help="Give a likelihood ratio for this candidate.")] = "",
    case_file: Annotated[
        Path | None, typer.Option(help="Also write the texts and settings, for `rerun`.")
    ] = None,
    export: Export = None,
) -> None:
    """Write the whole case as one HTML file to print or cite."""
    from chains.case import Brief
    from chains.case.brief import describe_filters

    priors = dict(map(read_prior, prior or ()))
    texts, text, filters = (
        read(known),
        _one(questioned, read),
        describe_filters(read.filters),
    )
    brief = _write(
        Brief(texts, text, closed, priors, suspect, preparation={"Filters": filters}), html, export
    )
    if case_file:
        case_file.write_bytes(brief.to_zip())


@app.command()
def rerun(
    case_file: Annotated[
        Path, typer.Argument(help="From a comparison's Report tab, or `report --case-file`.")
    ],
    html: Html,
    export: Export = None,
) -> None:
    """Make a report again from its case file, to check its figures."""
    from chains.case import Brief

    _write(Brief.load(case_file), html, export)


def _write(brief: "Brief", html: Path, folder: Path | None) -> "Brief":
    from chains import case
    from chains.case import report_file

    with progress_bar() as progress:
        found = case.report(brief, progress=progress)
        html.write_bytes(report_file.to_html(found, progress=progress).encode())
    if folder:
        report_file.export(found.sections, found.colours, folder)
    print(found.sections[0].lead)
    return found.brief


def _one(path: Path, read: Reader) -> "Text":
    texts = read(path)
    if len(texts) > 1:
        raise InputError(f"{path.name} holds {len(texts):,} texts; give one questioned text.")
    return texts[0]


def _fit(texts: Sequence["Text"], text: "Text", progress: "Progress") -> tuple["Fit", list["Text"]]:
    from chains.case import fit_fairly
    from chains.case.reporting import has_evidence

    fit, kept, left_out = fit_fairly(texts, text.prose, progress)
    verdict = fit.judge(text.prose, left_out=left_out)
    if not has_evidence(verdict.reason, verdict.words):
        raise InputError(verdict.sentence)
    for said in verdict.notices:
        notice(said)
    return fit, kept


def _show(
    section: "Section",
    authors: Iterable[str],
    output: Format,
    only: str,
    folder: Path | None,
    unfold: bool = False,
) -> None:
    """CSV holds one table: the first, unless `only` names another."""
    tables = [table for table in section.tables if only in ("", table.key)]
    if not tables:
        raise InputError(
            f"There is no table “{only}”; choose from {', '.join(one.key for one in section.tables)}."
        )
    if folder:
        from chains.case.report_file import export

        export([section], {author: place for place, author in enumerate(authors)}, folder)
    if output is Format.CSV:
        sys.stdout.write(tables[0].to_csv())
    elif output is Format.JSON:
        records = {table.key: table.as_plain() for table in tables}
        print_json({"summary": section.lead, "warnings": section.warnings, "tables": records})
    else:
        print(section.lead)
        for table in (table for table in tables if only or unfold or not table.folded):
            print(f"\n{table.title} [{table.key}]", table.note, sep="\n", end="\n\n" if table.note else "\n")
            if table.rows:
                rows = (
                    [column.show(cell) for column, cell in zip(table.columns, row, strict=True)]
                    for row in table.rows
                )
                print_table(table.header, rows)
    for warning in section.warnings:
        notice(warning)
