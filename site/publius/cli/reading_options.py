"""The options of every command that reads texts."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from chains.errors import InputError
from publius.cli.console import notice

if TYPE_CHECKING:
    from chains.reading import Text

BY_AUTHOR = "a folder or ZIP archive with a folder for each author, or with files named Author_Title."


def _option(name: str, explanation: str, **settings: Any) -> Any:
    return typer.Option(name, help=explanation, rich_help_panel="Reading", **settings)


class Reader:
    def __init__(
        self,
        encoding: Annotated[
            str | None, _option("--encoding", "Read plain text in this encoding, such as cp1251.")
        ] = None,
        text_column: Annotated[
            str, _option("--text-column", "The column of a table that holds the text.")
        ] = "",
        author_column: Annotated[
            str | None, _option("--author-column", "The column that names the author.")
        ] = None,
        no_speech: Annotated[
            bool, _option("--no-quoted-speech", "Leave out what is in quotation marks.")
        ] = False,
        no_labels: Annotated[
            bool, _option("--no-speaker-labels", "Leave out labels such as HAMLET:.")
        ] = False,
        leave_out: Annotated[
            list[str] | None,
            _option("--leave-out", "Leave out these words, with commas between.", metavar="WORDS"),
        ] = None,
    ) -> None:
        from chains.reading import Columns, Filters

        words = tuple(word for listed in leave_out or () for word in listed.split(","))
        self.encoding, self.columns = encoding, Columns(text_column, author_column)
        self.filters = Filters(no_speech, no_labels, words)

    def __call__(self, *paths: Path, **options: Any) -> list["Text"]:
        """Each file that cannot be read is named, and is an error only if nothing else can be."""
        from chains.reading import read

        refused: list[InputError] = []
        options |= {"encoding": self.encoding, "columns": self.columns, "filters": self.filters}
        texts = read(*paths, on_error=refused.append, **options)
        if refused and not texts:
            raise refused[0]
        for error in refused:
            notice(f"Skipped {error}")
        return texts


def reads_texts(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `Reader` in place of its first parameter."""
    own, shared = (list(inspect.signature(one).parameters.values()) for one in (command, Reader))

    @wraps(command)
    def run(**given: Any) -> None:
        command(Reader(**{option.name: given.pop(option.name) for option in shared}), **given)

    run.__signature__ = inspect.Signature([*own[1:], *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {option.name: option.annotation for option in (*own[1:], *shared)}
    return run
