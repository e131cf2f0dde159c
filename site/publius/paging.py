from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: Any, size: int = 50, parameter: str = "page") -> Page:
    """The page of a queryset or list that the request asks for, ready for `{% pager %}`."""
    page = Paginator(rows, size).get_page(request.GET.get(parameter))
    page.parameter = parameter  # type: ignore[attr-defined]
    return page
