"""A comparison is its owner's, for as long as they may read its corpus."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from publius.comparisons.models import Batch, Comparison
from publius.corpora.access import corpora_for


def comparisons_for(user: Any) -> QuerySet[Comparison]:
    return Comparison.objects.filter(owner=user, corpus__in=corpora_for(user))


def batches_for(user: Any) -> QuerySet[Batch]:
    return Batch.objects.filter(owner=user, corpus__in=corpora_for(user))


def get_comparison(user: Any, pk: UUID | str) -> Comparison:
    return get_object_or_404(comparisons_for(user).select_related("corpus", "fit", "job", "batch"), pk=pk)


def get_batch(user: Any, pk: UUID | str) -> Batch:
    return get_object_or_404(batches_for(user).select_related("corpus", "fit", "job"), pk=pk)
