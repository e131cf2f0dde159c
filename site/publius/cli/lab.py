"""`publius lab` and `publius pagerank`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from chains.errors import InputError
from publius.cli import app
from publius.cli.console import notice, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from chains.markov.chain import MarkovChain

TABLE_ROWS = 30


class LabFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    mtx = "mtx"
    dot = "dot"


class RankFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@app.command()
def lab(
    matrix: Annotated[
        Path | None,
        Argument(help="A matrix, an edge list, sequences or a trained chain; - for standard input."),
    ] = None,
    kind: Annotated[str, Option(help="auto, matrix, edges, sequences or sentence.")] = "auto",
    example: Annotated[str | None, Option(help="A classic chain, such as weather or dog.")] = None,
    design: Annotated[
        str | None, Option(help='Design a chain for these shares, such as "a: 1, b: 3".')
    ] = None,
    proposal: Annotated[str, Option(help="For --design: line, ring or any.")] = "line",
    prior: Annotated[float, Option(help="Add this to every count (a Dirichlet prior).")] = 0,
    normalise: Annotated[
        bool, Option("--normalise", "--normalize", help="Divide each row by its sum.")
    ] = False,
    transpose: Annotated[bool, Option("--transpose", help='The columns are "from".')] = False,
    start: Annotated[str | None, Option(help="The state to start from.")] = None,
    target: Annotated[str | None, Option(help="Give the hitting times of these states.")] = None,
    steps: Annotated[int | None, Option(help="Give the distribution after this many steps.")] = None,
    sequence: Annotated[str | None, Option(help="Give the probability of this sequence.")] = None,
    ask: Annotated[
        list[str] | None, Option(help="Also answer: mixing, methods, times, cover or estimates.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="For a simulated cover time.")] = 0,
    output: Annotated[
        LabFormat, Option("--format", help="csv, mtx and dot export the chain itself.")
    ] = LabFormat.table,
) -> None:
    """Analyse any Markov chain: its structure, its long run and how long things take."""
    from chains import markov
    from chains.markov.answers import report
    from chains.markov.files import export

    if sum(source is not None for source in (matrix, example, design)) != 1:
        raise InputError("Give one of a file, --example and --design; try: publius lab --example weather")
    if matrix is not None:
        chain = _read(matrix, kind, prior, normalise, transpose)
    elif design is not None:
        chain = markov.design(design, proposal)
    else:
        chain = markov.preset(example)
    for note in chain.notes:
        notice(note)
    if output not in (LabFormat.table, LabFormat.json):
        sys.stdout.write(export(chain, output))
        return
    implied = {
        "structure": True,
        "long_run": True,
        "mixing": len(chain) <= 300,
        "steps": steps is not None,
        "sequence": sequence is not None,
        "times": (target is not None or start is not None) and steps is None,
    }
    questions = list(
        dict.fromkeys([*(question for question, wanted in implied.items() if wanted), *(ask or [])])
    )
    options = {"start": start, "target": target, "steps": steps, "sequence": sequence, "seed": seed}
    with progress_bar() as progress:
        found = report(
            chain,
            questions,
            most=TABLE_ROWS if output == LabFormat.table else None,
            progress=progress,
            **options,
        )
    if output == LabFormat.json:
        print_json(found)
        return
    for question in questions:
        print(found[question]["sentence"])
        _print_details(question, found[question])
        print()


def _read(path: Path, kind: str, prior: float, normalise: bool, transpose: bool) -> "MarkovChain":
    import chains
    from chains import markov

    if path.suffix == ".chain":
        return markov.from_text_chain(chains.load(path, validate=True))
    try:
        return markov.read_chain(_source(path), kind, prior, normalise, transpose)
    except markov.MatrixError as error:
        options = " or ".join(f"--{remedy}" for remedy in error.remedies)
        raise InputError(f"{str(error)[:-1]} ({options})." if options else str(error)) from None


def _source(path: Path) -> Path | bytes:
    return sys.stdin.buffer.read() if str(path) == "-" else path


def _print_details(question: str, found: dict[str, Any]) -> None:
    from chains.markov.answers.figures import decimal, spoken

    def table(rows: list[dict[str, Any]], **columns: str) -> None:
        cells = (
            [spoken(row[key]) if isinstance(row[key], dict) else row[key] for key in columns.values()]
            for row in rows
        )
        print_table([title.replace("_", " ") for title in columns], cells)

    match question:
        case "structure":
            for finding in found["findings"]:
                print(f"  {finding['topic']}: {finding['sentence']}")
        case "long_run":
            for group in found["classes"]:
                table(group["shares"], State="state", Stationary_share="share")
                if group["size"] > len(group["shares"]):
                    print(
                        f"  These are the likeliest of {group['size']:,} states; "
                        "--format json gives them all."
                    )
                print(f"  Entropy rate: {decimal(group['entropy_rate'])} bits a step.")
            print(f"  {found['limit']}\n  {found['accuracy']}")
        case "mixing":
            print(f"  Spectral gap: {found['spectral_gap']['text']}.")
        case "steps":
            table(found["distribution"], State="state", Probability="share")
        case "sequence":
            table(found["working"], From="from", To="to", Probability="probability")
        case "methods":
            rows = [
                row | {key: "" if row[key] is None else f"{row[key]:.1e}" for key in ("residual", "error")}
                for row in found["attempts"]
            ]
            table(rows, Method="name", Residual="residual", Error="error", Remark="remark")
        case "estimates":
            rows = [
                row | {"interval": " to ".join(map(decimal, row["interval"])), "count": f"{row['count']:g}"}
                for row in found["rows"]
            ]
            table(
                rows,
                From="from",
                To="to",
                Count="count",
                Probability="probability",
                Credible_interval="interval",
            )
        case "times":
            table(
                found["rows"], From="state", Reaches="probability", Mean_steps="steps", Mean_return="return"
            )
            if ends := found["absorption"]:
                print_table(
                    ["From", *(f"Ends in {name}" for name in ends["classes"]), "Mean steps"],
                    (
                        [row["state"], *map(spoken, [*row["probabilities"], row["steps"]])]
                        for row in ends["rows"]
                    ),
                )
            for remark in filter(None, [found["accuracy"], ends and ends["accuracy"]]):
                print(f"  {remark}")


@app.command()
def pagerank(
    edges: Annotated[
        Path, Argument(help="Links: source, target and perhaps a weight; - for standard input.")
    ],
    damping: Annotated[float, Option(help="The probability of following a link, from 0 to 1.")] = 0.85,
    favour: Annotated[str | None, Option(help='Where jumps land, such as "home: 3, news: 1".')] = None,
    self_loops: Annotated[str, Option(help="keep, drop, or add one to every page.")] = "keep",
    start: Annotated[
        Path | None, Option(help="Start from earlier ranks, as written by --format csv.")
    ] = None,
    words: Annotated[Path | None, Option(help='Lines such as "page: its words", for --search.')] = None,
    search: Annotated[str | None, Option(help="List only the pages that hold all these words.")] = None,
    top: Annotated[
        int | None, Option(min=1, help=f"How many pages to list: {TABLE_ROWS} in a table, else all.")
    ] = None,
    output: Annotated[RankFormat, Option("--format")] = RankFormat.table,
) -> None:
    """Rank pages by PageRank, best first."""
    from chains import markov
    from chains.markov.words import named_weights, page_words
    from chains.spreadsheet import to_csv

    if search is not None and words is None:
        raise InputError("A search needs the pages' words; name their file with --words.")
    links = markov.read_links(_source(edges))
    for note in links.notes():
        notice(note)
    with progress_bar() as progress:
        favoured = named_weights(favour) if favour else None
        ranking = markov.pagerank(
            links, damping, favoured, self_loops, start and _earlier_ranks(start), progress=progress
        )
    rows = (
        ranking.order()
        if search is None or words is None
        else ranking.search(page_words(words.read_bytes()), search)
    )
    found = ranking.as_dict(rows[: top or (TABLE_ROWS if output == RankFormat.table else None)])
    if ranking.error > 1e-8:
        notice(
            "These ranks are an estimate: the surfer mixes too slowly to bound their error; "
            "lower the damping."
        )
    listed = zip(found["pages"], found["ranks"], strict=True)
    if output == RankFormat.json:
        print_json(found)
    elif output == RankFormat.csv:
        sys.stdout.write(to_csv(["page", "rank"], listed))
    else:
        print_table(["Page", "Rank"], ((page, f"{rank:.6g}") for page, rank in listed))
        if top is None and len(rows) > TABLE_ROWS:
            notice(
                f"These are the first {TABLE_ROWS} of {len(rows):,} pages; --top or --format csv gives more."
            )


def _earlier_ranks(path: Path) -> dict[str, float]:
    from chains.markov.cells import read_rows, weight

    rows = read_rows(path.read_bytes())[1:]
    return {cells[0]: weight(cells[-1], f"The rank on line {line} of {path.name}") for line, cells in rows}
