"""The shared parts of pages. These tags and filters are built in: templates need not load them."""

import math
import secrets
from typing import Any

from django import template
from django.conf import settings
from django.core.paginator import Page
from django.forms import BoundField
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html

from chains import limits
from publius import charts, readiness
from publius.glossary import GLOSSARY

register = template.Library()
register.filter(charts.author_class)

SECTIONS = (
    ("Corpora", "corpora:home", {"corpora", "training"}),
    ("Write", "generation:home", {"generation"}),
    ("Compare", "comparisons:home", {"comparisons", "case"}),
    ("Lab", "lab:home", {"lab"}),
    ("Jobs", "jobs:home", {"jobs"}),
)


class FormRenderer(TemplatesSetting):
    form_template_name = "partials/form.html"
    field_template_name = "partials/field.html"


def site_context(request: HttpRequest) -> dict[str, Any]:
    return {"accounts": settings.ACCOUNTS, "kernels_ready": readiness.is_ready(), "limits": limits}


@register.simple_tag
def sections(request: HttpRequest) -> list[tuple[str, str, bool]]:
    """The navigation: each section's name and address, and whether this page is in it."""
    current = request.resolver_match.app_name if request.resolver_match else ""
    if current == "case" and request.path.startswith("/corpora/"):
        current = "corpora"
    return [(name, reverse(route), current in apps) for name, route, apps in SECTIONS]


@register.simple_tag
def field(bound: BoundField) -> str:
    return bound.as_field_group()


@register.simple_tag
def term(name: str, shown: str = "", explanation: str = "") -> str:
    return format_html(
        '<button type="button" class="term" popovertarget="{id}">{shown}</button>'
        '<span class="explanation" id="{id}" popover role="note">{explanation}</span>',
        id=f"term-{secrets.token_hex(4)}",
        shown=shown or name,
        explanation=explanation or GLOSSARY[name.lower()],
    )


@register.simple_tag
def author(name: str, index: int) -> str:
    return format_html('<span class="author {}"><bdi>{}</bdi></span>', charts.author_class(index), name)


@register.simple_tag
def bar(share: float, index: int | None = None) -> str:
    """Decoration for a figure that stands beside it, and so hidden from screen readers."""
    colour = "" if index is None else charts.author_class(index)
    return format_html(
        '<progress class="bar {}" value="{}" aria-hidden="true"></progress>', colour, f"{share:.4f}"
    )


@register.filter
def percent(share: float | None) -> str:
    """Rounding never turns a doubt into a certainty."""
    if share is None or isinstance(share, str) or math.isnan(share):
        return "–"
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


@register.inclusion_tag("partials/chart.html")
def chart(figure: dict[str, Any]) -> dict[str, Any]:
    return {"figure": figure}


@register.inclusion_tag("partials/pager.html", takes_context=True)
def pager(context: Context, page: Page) -> dict[str, Any]:
    def address(number: int) -> str:
        query = context["request"].GET.copy()
        query[getattr(page, "parameter", "page")] = number
        return f"?{query.urlencode()}"

    numbers = page.paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1)
    return {
        "page": page,
        "links": [(number, address(number) if isinstance(number, int) else "") for number in numbers],
        "previous": address(page.number - 1) if page.has_previous() else "",
        "next": address(page.number + 1) if page.has_next() else "",
    }
