from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from publius.accounts import quotas
from publius.accounts.models import ApiToken
from publius.api.paging import paged
from publius.api.schemas import Row
from publius.jobs.models import Job

router = Router(tags=["Account"])


class AccountOut(Schema):
    name: str
    stored_bytes: int
    storage_quota: int | None = Field(description="In bytes. Null on a server without accounts.")
    unfinished_jobs: int
    job_quota: int | None


class TokenOut(Row):
    name: str
    last_used: datetime | None


@router.get("/account", response=AccountOut, summary="Your name and quotas")
def get_account(request: HttpRequest) -> Any:
    user = request.user
    return {
        "name": user.get_username(),
        "stored_bytes": quotas.storage_used(user),
        "storage_quota": quotas.storage_allowed(user) if settings.ACCOUNTS else None,
        "unfinished_jobs": Job.objects.of(user).active().count(),
        "job_quota": quotas.jobs_allowed(user) if settings.ACCOUNTS else None,
    }


@router.get("/tokens", response=list[TokenOut])
@paged
def list_tokens(request: HttpRequest) -> Any:
    """Tokens are made only on the account's page, so that a stolen one cannot make its own successor."""
    return ApiToken.objects.of(request.user).order_by("-created")


@router.delete("/tokens/{uuid:token_id}", response={204: None})
def revoke_token(request: HttpRequest, token_id: UUID) -> None:
    get_object_or_404(ApiToken.objects.of(request.user), pk=token_id).delete()
