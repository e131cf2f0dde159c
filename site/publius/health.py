"""What a load balancer, or a waiting page, asks about the server."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from publius import readiness


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Only the database decides the status: without the broker, work is still accepted and waits."""
    from publius.jobs import broker

    report = {"database": _database_answers(), "broker": broker.answers(), "kernels": readiness.is_ready()}
    return JsonResponse(report, status=200 if report["database"] else 503)


@login_not_required
@never_cache
@require_safe
def getting_ready(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"ready": readiness.is_ready()})


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return False
    return True
