"""`publius text`: the prose that every other command would read."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from publius.cli import app
from publius.cli import reading_options as options
from publius.cli.console import print_json, print_table, progress_bar


class Format(StrEnum):
    text = "text"
    table = "table"
    json = "json"


@app.command()
def text(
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
    encoding: options.Encoding = None,
    text_column: options.TextColumn = None,
    author_column: options.AuthorColumn = None,
    no_quoted_speech: options.NoQuotedSpeech = False,
    no_speaker_labels: options.NoSpeakerLabels = False,
    leave_out: options.LeaveOut = None,
) -> None:
    """Print the cleaned prose of a file."""
    from chains.errors import InputError
    from chains.reading import read, split_works

    arguments = options.reading_arguments(
        encoding, text_column, author_column, no_quoted_speech, no_speaker_labels, leave_out
    )
    refused: list[InputError] = []
    with progress_bar() as progress:
        texts = read(*files, progress=progress, on_error=refused.append, **arguments)
    for error in refused if texts else refused[:-1]:
        options.skip(error)
    if not texts:
        raise refused[-1]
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
