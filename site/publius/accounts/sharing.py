"""Links that show one comparison or sample to anyone, until they are revoked."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.contenttypes.models import ContentType
from django.db.models.signals import post_delete
from django.http import HttpRequest, HttpResponseBase

from publius.accounts.models import Owned, OwnedQuerySet, ShareLink

View = TypeVar("View", bound=Callable[[HttpRequest, Any], HttpResponseBase])

SHARED_VIEWS: dict[type[Owned], Callable[[HttpRequest, Any], HttpResponseBase]] = {}


def shared_view(model: type[Owned]) -> Callable[[View], View]:
    """Make a model's rows shareable. The view is given the row, and must show nothing else of its owner's."""

    def register(view: View) -> View:
        SHARED_VIEWS[model] = view
        post_delete.connect(_revoke_with_row, sender=model)
        return view

    return register


def links_to(row: Owned) -> OwnedQuerySet:
    return ShareLink.objects.filter(content_type=ContentType.objects.get_for_model(row), object_id=row.pk)


def share(row: Owned) -> ShareLink:
    kind = ContentType.objects.get_for_model(row)
    return ShareLink.objects.get_or_create(content_type=kind, object_id=row.pk, owner=row.owner)[0]


def _revoke_with_row(instance: Owned, **details: object) -> None:
    links_to(instance).delete()
