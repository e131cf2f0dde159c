"""`publius attribute` and `publius verify`."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chains.errors import InputError
from publius.cli import app
from publius.cli.console import notice, print_json, print_table, progress_bar
from publius.cli.reading_options import BY_AUTHOR, Reader, reads_texts

if TYPE_CHECKING:
    from chains.attribution import Verdict, Verification


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


Questioned = Annotated[
    list[Path], typer.Argument(help="The questioned texts: files, folders or ZIP archives.")
]
Output = Annotated[Format, typer.Option("--format", help="How to print the results.")]


@app.command()
@reads_texts
def attribute(
    read: Reader,
    known: Annotated[Path, typer.Argument(help=f"The candidates' texts: {BY_AUTHOR}")],
    questioned: Questioned,
    closed: Annotated[bool, typer.Option("--closed", help="The author is certainly a candidate.")] = False,
    prior: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=WEIGHT", help="A candidate's weight beforehand; the others have 1."),
    ] = None,
    output: Output = Format.TABLE,
) -> None:
    """Say which candidate wrote each questioned text, if any did, and how probably."""
    priors = dict(map(read_prior, prior or ()))
    from chains import attribution
    from chains.attribution.verdict import percent

    texts, asked = read(known), read(*questioned)
    with progress_bar() as progress:
        verdicts = attribution.attribute(texts, asked, closed=closed, priors=priors, progress=progress)
    if output is Format.CSV:
        sys.stdout.write(attribution.verdicts_csv(verdicts))
    elif output is Format.JSON:
        print_json([asdict(verdict) for verdict in verdicts])
    else:
        print_table(
            ("Text", "Words", "Verdict", "Likeliest", "Probability", "Reason", "Cosine Delta"),
            (
                (
                    v.text,
                    f"{v.words:,}",
                    v.verdict or "no one",
                    v.best,
                    percent(v.probability),
                    v.reason,
                    v.delta_best,
                )
                for v in verdicts
            ),
        )
        if len(verdicts) == 1:
            print(f"\n{verdicts[0].sentence}\n{verdicts[0].reliability.sentence}")
    _print_notices(verdicts)


@app.command()
@reads_texts
def verify(
    read: Reader,
    suspect: Annotated[
        Path, typer.Argument(help="The suspect's known texts: a file, folder or ZIP archive.")
    ],
    reference: Annotated[Path, typer.Argument(help=f"Texts by comparable authors: {BY_AUTHOR}")],
    questioned: Questioned,
    output: Output = Format.TABLE,
) -> None:
    """Weigh whether one suspect wrote each questioned text, as a likelihood ratio."""
    from chains import attribution

    own, others, asked = read(suspect), read(reference), read(*questioned)
    with progress_bar() as progress:
        results = attribution.verify(own, others, asked, progress=progress)
    if output is Format.CSV:
        sys.stdout.write(attribution.verifications_csv(results))
    elif output is Format.JSON:
        print_json([asdict(result) for result in results])
    else:
        print_table(
            ("Text", "Words", "Likelihood ratio", "Support", "For", "Cllr"),
            (
                (r.text, f"{r.words:,}", f"{r.ratio:.3g}", r.strength, r.favours, f"{r.cllr:.2f}")
                for r in results
            ),
        )
        if len(results) == 1:
            print(f"\n{results[0].sentence}")
    _print_notices(results)


def read_prior(option: str) -> tuple[str, float]:
    name, _, weight = option.rpartition("=")
    try:
        return name.strip(), float(weight)
    except ValueError:
        raise InputError(f"The prior “{option}” has no weight; write it as in --prior Madison=2.") from None


def _print_notices(results: Sequence["Verdict | Verification"]) -> None:
    """What holds for every text is said once."""
    counts = Counter(said for result in results for said in result.notices)
    for said in (said for said, count in counts.items() if count == len(results)):
        notice(said)
    for result in results:
        for said in (said for said in result.notices if counts[said] < len(results)):
            notice(f"{result.text}: {said}")
