"""Splitting one text into the works that it holds."""

import dataclasses
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db import transaction

from publius.corpora.adding import Entry, add_texts
from publius.corpora.cleaning import as_read
from publius.corpora.editing import delete_texts
from publius.corpora.models import Text

if TYPE_CHECKING:
    from chains import reading

_SEVERAL_AUTHORS = re.compile(r"\s(or|and|with|&)\s", re.IGNORECASE)


def parts(text: Text, pattern: str, regex: bool = False) -> list[Entry]:
    """The works that a split would make. One whose byline names several people is questioned."""
    from chains.reading import split_works

    whole = as_read(text)
    return [_entry(text, whole, work) for work in split_works(whole, pattern, regex=regex)]


def _entry(text: Text, whole: "reading.Text", work: "reading.Text") -> Entry:
    doubtful = work.author != whole.author and bool(_SEVERAL_AUTHORS.search(work.author))
    return Entry(
        dataclasses.replace(work, author="", title=f"{work.title} ({work.author})") if doubtful else work,
        text.original,
        tags=tuple(text.tags),
        questioned=doubtful or text.questioned,
        is_part=True,
    )


@transaction.atomic
def split(text: Text, entries: Sequence[Entry]) -> list[Text]:
    """Put the parts in the text's place. They share its original."""
    added = add_texts(text.corpus, entries)
    whole = Text.objects.filter(pk=text.pk)
    if not whole.exists():
        raise Text.DoesNotExist
    delete_texts(text.corpus, whole)
    return added
