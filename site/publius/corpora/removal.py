"""Deleting things together with whatever was derived from them, and clearing away what nothing pins.

A row of any app depends on, and pins, the rows to which it has a many-to-many field or a cascading
foreign key. The relations are read from the models, so a new kind of result needs no code here.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from publius.corpora.models import Corpus, Revision


def _relations(model: type[models.Model]) -> Iterator[tuple[QuerySet[Any], str]]:
    for relation in model._meta.related_objects:
        # A table of links belongs to the row that it links from, and goes with it.
        is_link = relation.related_model in {
            field.remote_field.through for field in model._meta.local_many_to_many
        }
        if not is_link and (relation.many_to_many or relation.on_delete is models.CASCADE):
            yield relation.related_model._base_manager.all(), relation.field.name


def _dependants(rows: QuerySet[Any], path: tuple[type, ...] = ()) -> Iterator[QuerySet[Any]]:
    """The furthest first, since each queryset is defined by those after it."""
    path = (*path, rows.model)
    for others, field in _relations(rows.model):
        if others.model not in path:
            dependants = others.filter(**{f"{field}__in": rows.values("pk")})
            yield from _dependants(dependants, path)
            yield dependants


def consequences(rows: QuerySet[Any], apart_from: tuple[type, ...] = ()) -> list[str]:
    """What would go with these rows, such as "3 chains"."""
    by_model: dict[Any, list[Q]] = {}
    for dependants in _dependants(rows):
        if dependants.model not in (Revision, *apart_from) and hasattr(dependants.model, "owner"):
            by_model.setdefault(dependants.model, []).append(Q(pk__in=dependants.values("pk")))
    counts = {
        model._meta: model._base_manager.filter(reduce(or_, any_of)).count()
        for model, any_of in by_model.items()
    }
    return [
        f"{count:,} {meta.verbose_name if count == 1 else meta.verbose_name_plural}"
        for meta, count in counts.items()
        if count
    ]


@transaction.atomic
def remove(rows: QuerySet[Any]) -> None:
    """Delete rows and all that depends on them. Each model's own `post_delete` receiver deletes its files."""
    for dependants in _dependants(rows):
        dependants.delete()
    rows.delete()


def unpinned(rows: QuerySet[Any]) -> QuerySet[Any]:
    for others, field in _relations(rows.model):
        rows = rows.filter(~Exists(others.filter(**{field: OuterRef("pk")})))
    return rows


@transaction.atomic
def clear_away(corpus: Corpus) -> None:
    """Delete the revisions that are neither in use nor pinned, and the originals of no text."""
    revisions = Revision.objects.filter(text__corpus=corpus)
    for stage in ("edited", "revision"):
        revisions = revisions.exclude(pk=models.F(f"text__{stage}"))
    unpinned(revisions).delete()
    corpus.originals.filter(texts=None).delete()
