"""Making, revoking and following share links."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from publius.accounts import sharing
from publius.accounts.models import ShareLink
from publius.accounts.tags import panel_context


@require_POST
def change(request: HttpRequest, model: str, pk: UUID) -> HttpResponse:
    shareable = {kind._meta.label_lower: kind for kind in sharing.SHARED_VIEWS}
    if model not in shareable:
        raise Http404
    row = get_object_or_404(shareable[model]._default_manager.filter(owner=request.user.pk), pk=pk)
    if "revoke" in request.POST:
        sharing.links_to(row).delete()
    else:
        sharing.share(row)
    return render(request, "accounts/share_panel.html", panel_context(request, row))


@login_not_required
@never_cache
@require_safe
def shared(request: HttpRequest, token: str) -> HttpResponseBase:
    row = get_object_or_404(ShareLink, token=token, owner__is_active=True).target
    if row is None or type(row) not in sharing.SHARED_VIEWS:
        raise Http404
    request.by_share_link = True  # type: ignore[attr-defined]
    response = sharing.SHARED_VIEWS[type(row)](request, row)
    response["X-Robots-Tag"] = "noindex"
    return response
