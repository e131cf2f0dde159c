"""Generating from stored chains, as plain data that a page, a download or a saved sample can hold."""

import json
import secrets
from collections.abc import Sequence
from textwrap import shorten
from typing import Any, TypedDict

from django.db import transaction

from chains.errors import InputError
from publius.accounts.quotas import check_storage
from publius.generation.models import Sample
from publius.training.cache import open_chain
from publius.training.models import Chain

MOST_VOICES = 12
MOST_SHOWN = 120_000
"""Characters that a page shows and traces. A download has no such limit."""


class Voice(TypedDict):
    chain: str
    name: str
    colour: int
    traceable: bool


class Column(TypedDict):
    """The samples of one voice, or of one blend."""

    voices: list[Voice]
    samples: list[dict[str, Any]]
    notices: list[str]
    error: str


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


def voice_of(chain: Chain, coloured: bool = True) -> Voice:
    colour = chain.author.colour if coloured and chain.author else 0
    return Voice(chain=str(chain.pk), name=chain.name, colour=colour, traceable=chain.corpus_id is not None)


def write(
    chains: Sequence[Chain], options: dict[str, Any], apart: bool = False, whole: bool = False
) -> list[Column]:
    """One column for a blend, or with `apart` one for each chain. `whole` gives any amount, untraced."""
    if len(chains) > MOST_VOICES:
        raise InputError(f"Choose at most {MOST_VOICES} voices at once.")
    if not apart:
        return [_column(chains, options, whole)]
    columns = []
    for chain in chains:
        try:
            columns.append(_column([chain], options | {"weights": None}, whole))
        except InputError as error:  # One author's lacking a word is part of the comparison.
            columns.append(Column(voices=[voice_of(chain)], samples=[], notices=[], error=str(error)))
    return columns


def as_text(columns: Sequence[Column]) -> str:
    from chains.synthesis import join_samples

    texts = [join_samples([sample["text"] for sample in column["samples"]]) for column in columns]
    if len(columns) > 1:
        texts = [
            f"{c['voices'][0]['name']}\n\n{text or c['error']}"
            for c, text in zip(columns, texts, strict=True)
        ]
    return "\n\n\n".join(texts) + "\n"


@transaction.atomic
def save(user: Any, chains: Sequence[Chain], options: dict[str, Any], columns: list[Column]) -> Sample:
    size = len(json.dumps(columns))
    check_storage(user, size)
    opening = next((sample["text"] for column in columns for sample in column["samples"]), "")
    title = shorten(opening[:200], 80, placeholder="…").strip("…") or opening[:40] or "Nothing written"
    sample = Sample.objects.create(
        owner=user, corpus=chains[0].corpus, title=title, options=options, columns=columns, stored_bytes=size
    )
    sample.chains.set(chains)
    return sample


def _column(chains: Sequence[Chain], options: dict[str, Any], whole: bool) -> Column:
    from chains.synthesis import generate

    samples = generate([open_chain(chain) for chain in chains], **options)
    if not whole and sum(len(sample.text) for sample in samples) > MOST_SHOWN:
        raise TooLongToShowError("That is too long to show here, but it can be downloaded.")
    return Column(
        voices=[voice_of(chain, coloured=not whole) for chain in chains],
        samples=[{"text": sample.text} if whole else sample.as_dict() for sample in samples],
        notices=list(samples[0].notices),
        error="",
    )


class TooLongToShowError(InputError):
    pass
