"""Which chains a corpus's authors last came to. Working that out costs a bot several times its sample."""

import threading
from contextlib import suppress
from typing import Any
from uuid import UUID

from cachetools import LRUCache
from django.db import connection
from django.http import Http404

from publius.corpora.models import Corpus
from publius.jobs.models import Job
from publius.training.catalogue import get_chains
from publius.training.models import Chain

_UNCHANGED = (
    f"SELECT 1 FROM {Corpus._meta.db_table} WHERE id = %s AND version = %s AND NOT EXISTS "
    f"(SELECT 1 FROM {Job._meta.db_table} WHERE subject = %s AND state IN (%s, %s))"
)
_found: LRUCache[tuple[UUID, bytes], tuple[int, list[UUID]]] = LRUCache(1_000)
_turn = threading.Lock()


def recall(user: Any, corpus_id: UUID, voices: bytes) -> list[Chain] | None:
    """The chains last noted, if the user may see them and the corpus has neither changed nor any job."""
    with _turn:
        version, ids = _found.get((corpus_id, voices), (None, None))
    if not ids:
        return None
    key = Corpus._meta.pk.get_db_prep_value(corpus_id, connection)
    with connection.cursor() as cursor, suppress(Http404):
        cursor.execute(_UNCHANGED, [key, version, str(corpus_id), *(state.value for state in Job.ACTIVE)])
        if cursor.fetchone():
            return get_chains(user, ids)
    return None


def note(corpus: Corpus, voices: bytes, chains: list[Chain]) -> None:
    """`voices` is a digest of what was asked for."""
    if corpus.is_settled:
        with _turn:
            _found[corpus.pk, voices] = corpus.version, [chain.pk for chain in chains]
