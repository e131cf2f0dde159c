from collections.abc import Callable

from django.conf import settings
from django.db import DataError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from chains.errors import InputError
from publius import errors

Respond = Callable[[HttpRequest], HttpResponse]

POLICY = "; ".join(
    [
        "default-src 'self'",
        "script-src 'self'",
        # Plotly and Graphviz style their drawings inline. A style has no other host to leak to.
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


def content_security_policy(get_response: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class RefusalMiddleware(MiddlewareMixin):
    """Turns away what is too large before it is parsed, and explains the faults that a person can mend."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        return errors.too_large() if length.isdecimal() and int(length) > settings.MAX_REQUEST_BYTES else None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, InputError):
            return errors.error_page(400, "That cannot be done", str(exception))
        if isinstance(exception, DataError) and "NUL" in str(exception):  # which PostgreSQL cannot hold
            return errors.error_page(400, "That cannot be done", "It holds a null character. Remove that.")
        return errors.disk_full() if errors.is_disk_full(exception) else None
