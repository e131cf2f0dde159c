"""Signing in, joining, and forgotten passwords."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from axes.utils import reset as end_lockout
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.core.cache import cache
from django.db import IntegrityError, transaction
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.debug import sensitive_post_parameters

from publius.accounts.forms import JoinForm
from publius.accounts.models import Invitation, User
from publius.errors import error_page

SECONDS_BETWEEN_RESET_MAILS = 300


def needs_accounts(view: Callable[..., Any]) -> Callable[..., Any]:
    """A page that personal mode does not have."""

    @wraps(view)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        if not settings.ACCOUNTS:
            raise Http404
        return view(*args, **kwargs)

    return guarded


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            open_sign_up=settings.OPEN_SIGN_UP,
            has_administrator=User.objects.filter(is_superuser=True).exists(),
            **kwargs,
        )


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = "accounts/form.html"
    extra_context = {"heading": "Change your password", "action": "Change password"}
    success_url = reverse_lazy("accounts:home")
    success_message = "Your password is changed."


class ForgotPassword(auth.PasswordResetView):
    template_name = "accounts/forgot.html"
    email_template_name = "accounts/reset_mail.txt"
    success_url = reverse_lazy("accounts:sign-in")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(can_send_mail=settings.CAN_SEND_MAIL, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.CAN_SEND_MAIL:
            return self.form_invalid(form)
        if cache.add(f"reset-{hash(form.cleaned_data['email'].casefold())}", 1, SECONDS_BETWEEN_RESET_MAILS):
            form.save(
                request=self.request,
                domain_override=urlsplit(settings.PUBLIC_URL).netloc or None,
                use_https=settings.HTTPS,
                email_template_name=self.email_template_name,
            )
        messages.success(self.request, "If an account has that address, a link is on its way to it.")
        return redirect(self.success_url)


class ResetPassword(SuccessMessageMixin, auth.PasswordResetConfirmView):
    template_name = "accounts/form.html"
    extra_context = {"heading": "Choose a new password", "action": "Set password"}
    success_url = reverse_lazy("accounts:sign-in")
    success_message = "Your password is set. Sign in with it."

    def form_valid(self, form: Any) -> HttpResponse:
        end_lockout(username=form.user.username)
        return super().form_valid(form)


@login_not_required
@sensitive_post_parameters()
def join(request: HttpRequest, token: str = "") -> HttpResponse:
    invitation = Invitation.usable().filter(token=token)
    if not settings.OPEN_SIGN_UP and not invitation.exists():
        return _uninvited()
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        user = form.save(commit=False)  # hashing is slow, so it stays outside the transaction
        try:
            with transaction.atomic():
                invited = invitation.update(places=F("places") - 1)
                if not invited and not settings.OPEN_SIGN_UP:
                    return _uninvited()
                user.save()
                if invited:
                    Invitation.objects.get(token=token).guests.add(user)
        except IntegrityError:
            form.add_error("username", "That name was taken a moment ago. If it was by you, sign in.")
        else:
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/form.html", {"form": form, "heading": "Join Publius", "action": "Join"})


def _uninvited() -> HttpResponse:
    return error_page(
        403, "By invitation", "Joining takes an invitation that is still open. Ask for a new one."
    )
