"""Who may see and change what. Every view fetches its rows here."""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from publius.corpora.models import Author, Corpus, Revision, Text


def corpora_for(user: Any, edit: bool = False) -> QuerySet[Corpus]:
    """The user's own corpora and, unless they mean to edit, those shared with them."""
    if edit:
        return Corpus.objects.filter(owner=user)
    shared = Corpus.readers.through.objects.filter(user=user).values("corpus_id")
    return Corpus.objects.filter(Q(owner=user) | Q(pk__in=shared))


def get_corpus(user: Any, pk: UUID | str, edit: bool = False) -> Corpus:
    return get_object_or_404(corpora_for(user, edit), pk=pk)


def get_author(user: Any, pk: UUID | str, edit: bool = False) -> Author:
    authors = Author.objects.select_related("corpus")
    return get_object_or_404(authors, pk=pk, corpus__in=corpora_for(user, edit))


def get_text(user: Any, pk: UUID | str, edit: bool = False) -> Text:
    texts = Text.objects.select_related("corpus", "author", "original", "revision", "edited")
    return get_object_or_404(texts, pk=pk, corpus__in=corpora_for(user, edit))


def get_revision(user: Any, pk: UUID | str) -> Revision:
    revisions = Revision.objects.select_related("text__corpus", "text__author")
    return get_object_or_404(revisions, pk=pk, text__corpus__in=corpora_for(user))
