"""Who may ask, and as whom."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.utils.functional import SimpleLazyObject

from publius.accounts.models import User
from publius.errors import error_page
from publius.home import ACCOUNTS_MARKER
from publius.hosts import is_loopback
from publius.middleware import Respond

FORWARDING_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")


def this_computer_only(get_response: Respond) -> Respond:
    """Personal mode has no sign-in, so it answers only the person at this computer, and only directly."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.ACCOUNTS:
            return get_response(request)
        own_origin = f"{request.scheme}://{request.get_host()}"  # refuses a name rebound to this address
        forwarded = any(name.lower().startswith(FORWARDING_HEADERS) for name in request.headers)
        if forwarded or not is_loopback(request.META.get("REMOTE_ADDR", "")):
            remedy = "To reach it from elsewhere, set PUBLIUS_URL, which turns accounts on."
            return error_page(403, "For this computer only", f"This Publius has no sign-in. {remedy}")
        if (
            request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
            or request.headers.get("Origin", own_origin) != own_origin
        ):
            return error_page(
                403, "Another site sent you here", "Publius does not answer other sites' requests."
            )
        if (settings.HOME / ACCOUNTS_MARKER).exists():  # anything stored now would belong to no account
            return error_page(503, "Restart Publius", "Accounts have been turned on. Restart it to sign in.")
        return get_response(request)

    return middleware


class OwnerMiddleware(LoginRequiredMiddleware):
    """Every view has an owner in `request.user`, unless it is marked `login_not_required`."""

    def process_request(self, request: HttpRequest) -> None:
        if not settings.ACCOUNTS:
            if request.path.startswith(reverse("admin:index")):
                raise Http404
            request.user = SimpleLazyObject(User.personal)  # type: ignore[assignment]

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if not response.has_header("Cache-Control"):
            patch_cache_control(response, private=True, no_cache=True)
        return response

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:  # or the sign-in page would be swapped into a corner of this one
            return HttpResponse(status=401, headers={"HX-Refresh": "true"})
        return super().handle_no_permission(request, view_func)
