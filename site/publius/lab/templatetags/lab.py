from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def figure(number: dict[str, Any]) -> str:
    """A decimal, with its exact fraction beside it."""
    from chains.markov.answers.figures import spoken

    if "/" not in (number["exact"] or ""):
        return spoken(number)
    return format_html(
        '<span class="fraction">{}</span> <span class="sign">{}</span> {}', *spoken(number).split(" ", 2)
    )


@register.filter
def decimal(value: float) -> str:
    from chains.markov.answers import figures

    return figures.decimal(value)


@register.filter
def scientific(value: float) -> str:
    return f"{value:.1e}" if value else "0"


@register.filter
def heat(number: dict[str, Any]) -> str:
    return f"heat-{min(int(number['value'] * 6) + 1, 6) if number['value'] else 0}"


@register.filter
def largest_share(rows: list[dict[str, Any]]) -> float:
    return max(row["share"]["value"] for row in rows)


@register.simple_tag
def diagram(found: dict[str, Any]) -> SafeString:
    from publius.lab.diagrams import svg

    # Graphviz escapes the labels, which `dot_string` has made plain text.
    return mark_safe(svg(found))
