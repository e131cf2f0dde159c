"""As whom a request acts. Cookies count for nothing here, so another site cannot borrow a session."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from publius.accounts.models import ApiToken, User


class Token(HttpBearer):
    openapi_description = "Make one on your account's page. A server without accounts needs none."

    def __call__(self, request: HttpRequest) -> Any:
        if not settings.ACCOUNTS:
            _refuse_other_sites(request)
            return request.user
        if user := super().__call__(request):
            request.user = user
        return user

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return ApiToken.authenticate(token.strip())


def _refuse_other_sites(request: HttpRequest) -> None:
    """The middleware goes by Origin and Sec-Fetch-Site. An old browser's form sends only a Referer."""
    referer = request.META.get("HTTP_REFERER")
    if referer and not referer.startswith(f"{request.scheme}://{request.get_host()}/"):
        raise HttpError(403, "Publius does not answer other sites' requests.")
