"""Corpora that start with one click."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db import transaction

from chains.progress import Progress, silent
from publius.accounts.quotas import check_jobs
from publius.corpora import gutenberg, splitting
from publius.corpora.changes import start_job
from publius.corpora.editing import create_corpus
from publius.corpora.models import Corpus
from publius.corpora.uploads import receive

VOICES = Path(__file__).with_name("voices")


@dataclass(frozen=True)
class Example:
    name: str
    description: str
    books: tuple[int, ...] = ()  # Project Gutenberg's numbers
    heading: str = ""  # at which to split them


EXAMPLES = {
    "voices": Example(
        "Three voices",
        "A ship's captain, a lady of letters and a private detective, all model-written, "
        "and an unsigned note by one of them. Works offline.",
    ),
    "federalist": Example(
        "The Federalist Papers",
        "Hamilton, Madison and Jay, and the papers that both Hamilton and Madison claimed.",
        books=(18,),
        heading="FEDERALIST No. #",
    ),
    "novelists": Example(
        "Austen and Dickens", "Three novels by each.", books=(1342, 158, 105, 98, 730, 1400)
    ),
}


@transaction.atomic
def start_example(owner: Any, key: str) -> Corpus:
    example = EXAMPLES[key]
    check_jobs(owner)
    corpus = create_corpus(owner, example.name)
    if example.books:
        start_job(corpus, "corpora.example", f"Fetch {example.name}", example=key)
    else:
        paths = sorted(VOICES.glob("*/*.txt"))
        receive(
            corpus, [(path.relative_to(VOICES).as_posix(), io.BytesIO(path.read_bytes())) for path in paths]
        )
    return corpus


def fetch_example(corpus: Corpus, key: str, progress: Progress = silent) -> None:
    example = EXAMPLES[key]
    gutenberg.import_books(corpus, example.books, progress)
    if example.heading:
        names = [gutenberg.file_name(number) for number in example.books]
        for text in corpus.texts.filter(original__name__in=names, is_part=False):
            splitting.split(text, splitting.parts(text, example.heading))
