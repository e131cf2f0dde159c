"""What one account may store and ask for. Personal mode has no quotas."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.db.models import Sum

from chains.errors import InputError
from publius.accounts.models import Owned
from publius.jobs.models import Job


class QuotaError(InputError):
    pass


def storage_used(user: Any) -> int:
    """The sum of `stored_bytes` over every owned model that has such a field."""
    first, *others = (
        model._base_manager.filter(owner=user.pk)
        .order_by()
        .values("owner")
        .annotate(total=Sum("stored_bytes"))
        for model in apps.get_models()
        if issubclass(model, Owned) and any(field.name == "stored_bytes" for field in model._meta.fields)
    )
    return sum(row["total"] for row in first.union(*others, all=True))


def storage_allowed(user: Any) -> int:
    return settings.STORAGE_QUOTA if user.storage_quota is None else user.storage_quota


def jobs_allowed(user: Any) -> int:
    return settings.JOB_QUOTA if user.job_quota is None else user.job_quota


def check_storage(user: Any, more_bytes: int = 0) -> None:
    if settings.ACCOUNTS and (needed := storage_used(user) + more_bytes) > storage_allowed(user):
        raise QuotaError(
            f"That would take you to {megabytes(needed)}, past your storage quota of "
            f"{megabytes(storage_allowed(user))}: delete something, or ask an administrator for more."
        )


def check_jobs(user: Any) -> None:
    if settings.ACCOUNTS and Job.objects.of(user).active().count() >= jobs_allowed(user):
        raise QuotaError(
            f"You have reached your quota of {jobs_allowed(user):,} unfinished jobs: "
            "wait for some, or cancel them on the Jobs page."
        )


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB".replace(".0 ", " ")
