"""The API's addresses, and the page that documents them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from publius.api.errors import refusal
from publius.api.root import api


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    hint = "Leave off the last slash." if request.path.endswith("/") else "They are listed at /api/docs."
    return refusal(404, f"There is no such address. {hint}")


def _in_json(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Tokens stand in for signing in, and ninja's refusal of a method is plain text."""

    @login_not_required
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = refusal(405, f"This address takes {allowed}.")
            response["Allow"] = allowed
        return response

    return answer


app_name = "api"
urlpatterns: list[Any] = [
    *(route for route in api.urls[0] if route.name != "api-root"),  # type: ignore[union-attr]
    path("docs", docs, name="docs"),
    path("", docs, name="api-root"),  # ninja finds its own prefix by this name
    re_path("", unknown),
]
for route in urlpatterns:
    route.callback = _in_json(route.callback)
