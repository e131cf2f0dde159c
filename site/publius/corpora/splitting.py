"""Splitting one text into the works that it holds."""

import re
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction

from publius.corpora.adding import Entry, add_texts
from publius.corpora.cleaning import as_read
from publius.corpora.editing import delete_texts
from publius.corpora.models import Text

_SEVERAL_AUTHORS = re.compile(r"\s(or|and|with|&)\s", re.IGNORECASE)


def parts(text: Text, pattern: str, regex: bool = False) -> list[Entry]:
    """The works that splitting a stored text would make."""
    whole = Entry(as_read(text), text.original, tags=tuple(text.tags), questioned=text.questioned)
    return divide(whole, pattern, regex)


def divide(whole: Entry, pattern: str, regex: bool = False) -> list[Entry]:
    """Cut at each heading. A work whose byline names several people is questioned."""
    from chains.reading import split_works

    entries = []
    for work in split_works(whole.text, pattern, regex=regex):
        doubtful = work.author != whole.text.author and bool(_SEVERAL_AUTHORS.search(work.author))
        if doubtful:
            work = replace(work, author="", title=f"{work.title} ({work.author})")
        entries.append(replace(whole, text=work, questioned=doubtful or whole.questioned, is_part=True))
    return entries


@transaction.atomic
def split(text: Text, entries: Sequence[Entry]) -> list[Text]:
    """Put the parts in the text's place. They share its original."""
    added = add_texts(text.corpus, entries)
    whole = Text.objects.filter(pk=text.pk)
    if not whole.exists():
        raise Text.DoesNotExist
    delete_texts(text.corpus, whole)
    return added
