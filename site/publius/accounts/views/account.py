"""A person's own page: quotas, tokens, links and, for an administrator, invitations."""

from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from publius.accounts import quotas
from publius.accounts.forms import EmailForm, InvitationForm, TokenForm
from publius.accounts.models import ApiToken, Invitation, Owned, ShareLink, User
from publius.accounts.tags import public_url
from publius.hosts import is_loopback
from publius.jobs.models import Job
from publius.paging import page_of


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _page(request)


@require_POST
@never_cache
def issue_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return _page(request, token_form=form)
    return _page(request, secret=ApiToken.issue(request.user, form.cleaned_data["name"]))


@require_POST
@permission_required("accounts.add_invitation", raise_exception=True)
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST, instance=Invitation(owner_id=request.user.pk))
    if not form.is_valid():
        return _page(request, invitation_form=form)
    form.save()
    messages.success(request, "The invitation is ready. Copy its link and send it.")
    return redirect("accounts:home")


@require_POST
def revoke(request: HttpRequest, pk: UUID, model: type[Owned]) -> HttpResponse:
    get_object_or_404(model.objects.of(request.user), pk=pk).delete()
    messages.success(request, "Revoked. It no longer works.")
    return redirect("accounts:home")


@sensitive_post_parameters()
def change_email(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, pk=request.user.pk)
    form = EmailForm(request.POST if request.method == "POST" else None, instance=user)
    if not form.is_valid():
        context = {"form": form, "heading": "Change your email address", "action": "Save"}
        return render(request, "accounts/form.html", context)
    form.save()
    messages.success(request, "Your address is changed.")
    return redirect("accounts:home")


def _page(request: HttpRequest, **overrides: Any) -> HttpResponse:
    user = request.user
    used, allowed = quotas.storage_used(user), quotas.storage_allowed(user)
    links = ShareLink.objects.of(user).select_related("content_type").prefetch_related("target")
    invitations = Invitation.objects.of(user).prefetch_related("guests")
    context = {
        "used": quotas.megabytes(used),
        "allowed": quotas.megabytes(allowed),
        "share_used": used / allowed if allowed else 1,
        "jobs": Job.objects.of(user).active().count(),
        "jobs_allowed": quotas.jobs_allowed(user),
        "can_send_mail": settings.CAN_SEND_MAIL,
        "tokens": page_of(request, ApiToken.objects.of(user).order_by("-created"), 20, "tokens"),
        "links": page_of(request, links.order_by("-created"), 20, "links"),
        "invitations": page_of(request, invitations.order_by("-created"), 20, "invitations"),
        "links_are_local": is_loopback(urlsplit(public_url(request, "/")).hostname or ""),
        "token_form": TokenForm(),
        "invitation_form": InvitationForm(),
    }
    return render(request, "accounts/home.html", context | overrides)
