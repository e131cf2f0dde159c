from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template import Context

from publius.accounts.models import Owned
from publius.accounts.sharing import links_to

register = template.Library()


@register.simple_tag
def public_url(request: HttpRequest, path: str) -> str:
    """An address to hand to someone else."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


@register.inclusion_tag("accounts/share_panel.html", takes_context=True)
def share_panel(context: Context, row: Owned) -> dict[str, Any]:
    request = context["request"]
    if not settings.ACCOUNTS or row.owner_id != request.user.pk:
        return {}
    return panel_context(request, row)


def panel_context(request: HttpRequest, row: Owned) -> dict[str, Any]:
    return {"request": request, "row": row, "model": row._meta.label_lower, "link": links_to(row).first()}
