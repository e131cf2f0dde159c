"""Live progress, for any page."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.template import Context

from publius.jobs.models import Job

register = template.Library()

SHOWN = 6


@register.inclusion_tag("jobs/progress.html")
def job_progress(job: Job, redirect: bool = False) -> dict[str, Any]:
    return {"job": job, "redirect": redirect}


@register.inclusion_tag("jobs/subject.html", takes_context=True)
def subject_progress(context: Context, subject: object) -> dict[str, Any]:
    return subject_context(context["request"], str(subject))


def subject_context(request: HttpRequest, subject: str) -> dict[str, Any]:
    jobs = Job.objects.of(request.user).filter(subject=subject)
    active = jobs.active().order_by("-state", "created")
    return {
        "subject": subject,
        "active": list(active[:SHOWN]),
        "more": max(0, active.count() - SHOWN),
        "failed": jobs.needing_attention()[:SHOWN],
    }
