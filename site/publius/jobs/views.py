from uuid import UUID

from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from publius.accounts.quotas import check_jobs
from publius.jobs import queue, recovery
from publius.jobs.models import Job
from publius.jobs.tags import subject_context
from publius.paging import page_of


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    jobs = Job.objects.of(request.user)
    urgency = Case(When(state=Job.State.RUNNING, then=0), When(state=Job.State.QUEUED, then=1), default=2)
    context = {
        "page": page_of(request, jobs.defer("arguments", "result").order_by(urgency, "-created"), size=30),
        "running": jobs.running().count(),
        "waiting": jobs.waiting().count(),
        "stalled": recovery.is_stalled,
    }
    return render(request, "jobs/home.html", context)


@require_safe
def job(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = _job(request, pk)
    if job.state == Job.State.DONE and job.url:
        return redirect(job.url)
    return render(request, "jobs/job.html", {"job": job})


@require_safe
def progress(request: HttpRequest, pk: UUID) -> HttpResponse:
    job, go_on = _job(request, pk), "redirect" in request.GET
    response = render(request, "jobs/progress.html", {"job": job, "redirect": go_on})
    return _finished(response, job.url if go_on else "") if job.state == Job.State.DONE else response


@require_safe
def subject(request: HttpRequest) -> HttpResponse:
    context = subject_context(request, request.GET.get("subject", "").replace("\0", ""))
    response = render(request, "jobs/subject.html", context)
    return response if context["active"] else _finished(response)


@require_POST
def cancel(request: HttpRequest, pk: UUID) -> HttpResponse:
    queue.cancel(_job(request, pk))
    return _changed(request)


@require_POST
def cancel_all(request: HttpRequest) -> HttpResponse:
    queue.cancel_all(Job.objects.of(request.user))
    return _changed(request)


@require_POST
def retry(request: HttpRequest, pk: UUID) -> HttpResponse:
    job = _job(request, pk)
    check_jobs(request.user)
    queue.retry(job)
    return _changed(request)


@require_POST
def dismiss(request: HttpRequest, pk: UUID) -> HttpResponse:
    Job.objects.filter(pk=_job(request, pk).pk).update(dismissed=True)
    return _changed(request)


def _job(request: HttpRequest, pk: UUID) -> Job:
    return get_object_or_404(Job.objects.of(request.user), pk=pk)


def _finished(response: HttpResponse, url: str = "") -> HttpResponse:
    """publius.js goes to `url`, or reloads the page if that would lose no typing."""
    return trigger_client_event(response, "jobs:finished", {"url": url})


def _changed(request: HttpRequest) -> HttpResponse:
    """Every live part of the page then fetches itself again."""
    if "HX-Request" in request.headers:
        return trigger_client_event(HttpResponse(status=204), "jobs:changed")
    return redirect("jobs:home")
