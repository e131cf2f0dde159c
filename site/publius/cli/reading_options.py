"""The options of every command that reads texts."""

from typing import Annotated, Any

import typer

from chains.errors import InputError
from publius.cli.console import notice


def _option(name: str, explanation: str, **settings: Any) -> Any:
    return typer.Option(name, help=explanation, rich_help_panel="Reading", **settings)


Encoding = Annotated[str | None, _option("--encoding", "Read plain text in this encoding, such as cp1251.")]
TextColumn = Annotated[str | None, _option("--text-column", "The column of a table that holds the text.")]
AuthorColumn = Annotated[str | None, _option("--author-column", "The column that names the author.")]
NoQuotedSpeech = Annotated[bool, _option("--no-quoted-speech", "Leave out what is in quotation marks.")]
NoSpeakerLabels = Annotated[bool, _option("--no-speaker-labels", "Leave out labels such as HAMLET:.")]
LeaveOut = Annotated[
    list[str] | None, _option("--leave-out", "Leave out these words, with commas between.", metavar="WORDS")
]


def reading_arguments(
    encoding: str | None = None,
    text_column: str | None = None,
    author_column: str | None = None,
    no_quoted_speech: bool = False,
    no_speaker_labels: bool = False,
    leave_out: list[str] | None = None,
) -> dict[str, Any]:
    """The options as keyword arguments of `chains.read`."""
    from chains.reading import Columns, Filters

    words = tuple(word for listed in leave_out or () for word in listed.split(","))
    return {
        "encoding": encoding,
        "columns": Columns(text_column or "", author_column),
        "filters": Filters(no_quoted_speech, no_speaker_labels, words),
    }


def skip(error: InputError) -> None:
    notice(f"Skipped {error}")
