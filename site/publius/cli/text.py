"""`publius text`: the prose that every other command would read."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from publius.cli import app
from publius.cli.console import print_json, print_table, progress_bar
from publius.cli.reading_options import Reader, reads_texts


class Format(StrEnum):
    text = "text"
    table = "table"
    json = "json"


@app.command()
@reads_texts
def text(
    read: Reader,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or ZIP archives.")],
    format: Annotated[
        Format, typer.Option(help="The prose, a table of the works, or everything.")
    ] = Format.text,
    removed: Annotated[
        bool, typer.Option("--removed", help="Print what cleaning took out, and why.")
    ] = False,
    split_at: Annotated[
        str | None,
        typer.Option(metavar="HEADING", help="Split into works at 'Chapter #', say, or at 'auto'."),
    ] = None,
) -> None:
    """Print the cleaned prose of a file."""
    from chains.reading import split_works

    with progress_bar() as progress:
        texts = read(*files, progress=progress)
    if split_at is not None:
        texts = [
            work for whole in texts for work in split_works(whole, None if split_at == "auto" else split_at)
        ]

    if format is Format.json:
        fields = ("name", "author", "title", "year", "format", "encoding", "prose")
        print_json(
            [
                {field: getattr(work, field) for field in fields}
                | {"removed": [{"reason": why, "text": work.extracted[a:b]} for a, b, why in work.removed]}
                for work in texts
            ]
        )
    elif format is Format.table:
        rows = [(work.name, work.author, work.title, work.year or "", len(work.prose)) for work in texts]
        print_table(("Text", "Author", "Title", "Year", "Characters"), rows)
    elif removed:
        for work in texts:
            for start, end, reason in work.removed:
                if words := work.extracted[start:end].strip():
                    print(f"[{work.name}: {reason}]\n{words}\n")
    else:
        print("\n\n".join(work.prose for work in texts))
