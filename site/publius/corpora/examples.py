"""Corpora that start with one click."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db import transaction

from publius.corpora import gutenberg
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
        "A ship’s captain, a lady of letters and a private detective, all model-written, "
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
def start_example(owner: Any, key: str, name: str = "") -> Corpus:
    example = EXAMPLES[key]
    corpus = create_corpus(owner, name or example.name)
    if example.books:
        gutenberg.import_later(corpus, example.books, example.heading)
    else:
        paths = sorted(VOICES.glob("*/*.txt"))
        receive(
            corpus, [(path.relative_to(VOICES).as_posix(), io.BytesIO(path.read_bytes())) for path in paths]
        )
    return corpus
