from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router

from publius.accounts.quotas import check_jobs
from publius.api.paging import paged
from publius.api.schemas import JobOut
from publius.api.waiting import Patience, Wait
from publius.jobs import queue
from publius.jobs.models import Job

router = Router(tags=["Jobs"])


@router.get("/jobs", response=list[JobOut])
@paged
def list_jobs(request: HttpRequest, state: Job.State | None = None, corpus: UUID | None = None) -> Any:
    """The newest first."""
    jobs = Job.objects.of(request.user).defer("arguments")
    jobs = jobs.filter(state=state) if state else jobs
    return jobs.filter(subject=str(corpus)) if corpus else jobs


@router.get("/jobs/{uuid:job_id}", response=JobOut)
def get_job(request: HttpRequest, job_id: UUID, wait: Wait = 0) -> Job:
    return Patience(wait).until(lambda: _job(request, job_id), lambda job: not job.active)


@router.post("/jobs/{uuid:job_id}/cancel", response=JobOut)
def cancel_job(request: HttpRequest, job_id: UUID) -> Job:
    queue.cancel(job := _job(request, job_id))
    return job


@router.post("/jobs/{uuid:job_id}/retry", response=JobOut)
def retry_job(request: HttpRequest, job_id: UUID) -> Job:
    """Only a failed or cancelled job starts again."""
    job = _job(request, job_id)
    check_jobs(request.user)
    queue.retry(job)
    return job


def _job(request: HttpRequest, pk: UUID) -> Job:
    return get_object_or_404(Job.objects.of(request.user), pk=pk)
