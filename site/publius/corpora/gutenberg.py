"""Importing books from a mirror of Project Gutenberg."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from chains.errors import InputError
from chains.progress import Progress, portion, silent
from publius.accounts.quotas import check_jobs
from publius.corpora.changes import start_job
from publius.corpora.models import Corpus
from publius.corpora.uploads import Intake, refuse
from publius.jobs.models import Job

if TYPE_CHECKING:
    from chains.reading.gutenberg_mirror import Mirror

MOST_BOOKS = 100


def mirror() -> "Mirror":
    from chains.reading.gutenberg_mirror import Mirror

    return Mirror(Path(settings.HOME) / "gutenberg")


def import_later(corpus: Corpus, numbers: Sequence[int], heading: str = "") -> Job:
    if not 0 < len(numbers) <= MOST_BOOKS:
        raise InputError(f"Tick between 1 and {MOST_BOOKS} works.")
    check_jobs(corpus.owner)
    return start_job(
        corpus, "corpora.gutenberg", "Import from Project Gutenberg", numbers=list(numbers), heading=heading
    )


def import_books(
    corpus: Corpus, numbers: Sequence[int], progress: Progress = silent, heading: str = ""
) -> None:
    """Fetch the books one at a time. One that the mirror lacks is listed; no network stops the import."""
    from chains.reading import read_bytes
    from chains.reading.gutenberg_mirror import MirrorUnreachable

    source = mirror()
    held = set(corpus.originals.values_list("name", flat=True))
    with Intake(corpus, heading=heading) as intake:
        for done, number in enumerate(numbers):
            name = f"pg{number}.txt"
            if name in held:
                continue
            try:
                data = source.fetch(number, portion(progress, done / len(numbers), (done + 1) / len(numbers)))
                [text] = read_bytes(name, data)
            except MirrorUnreachable:
                raise
            except InputError as error:
                refuse(corpus, name, str(error))
                continue
            # The catalogue spells an author one way, where the books' own headers vary.
            if book := source.has_catalogue() and source.book(number):
                text = dataclasses.replace(text, title=book.title, author=book.author or text.author)
            intake.take(name, data, [text])
