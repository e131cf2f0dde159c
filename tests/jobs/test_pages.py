import json
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from publius.jobs.models import Job
from publius.jobs.scheduling import claim_next

HOME = "/jobs/"


def at(name, job):
    return reverse(f"jobs:{name}", args=[job.pk])


def test_a_job_can_be_followed_cancelled_and_tried_again(client, job_doing, run_jobs):
    assert "No jobs yet" in client.get(HOME).text
    job = job_doing(title="<b>Read</b>")
    client.post(at("cancel", job))
    assert run_jobs() == []
    assert "Try again" in client.get(HOME).text
    client.post(at("retry", job))
    claim_next(quick=False).this_attempt().update(stage="Counting", progress=0.4)
    page = client.get(HOME).text
    assert "Counting · 40%" in page
    assert "1 job is running" in page
    assert "<b>Read" not in page


def test_a_finished_job_leads_to_its_result_and_is_not_run_again(client, job_doing, run_jobs):
    job = job_doing()
    run_jobs()
    assert client.get(at("job", job)).url == "/result/"
    trigger = client.get(at("progress", job) + "?redirect")["HX-Trigger"]
    assert json.loads(trigger) == {"jobs:finished": {"url": "/result/"}}
    client.post(at("retry", job))
    client.post(at("cancel", job))
    assert Job.objects.get().state == "done"


def test_a_failure_stays_beside_its_subject_until_dismissed(client, job_doing):
    job = job_doing()
    Job.objects.update(state="failed", message="It broke.")
    beside = reverse("jobs:subject", query={"subject": job.subject})
    assert "It broke." in client.get(beside).text
    client.post(at("dismiss", job))
    assert "It broke." not in client.get(beside).text


def test_jobs_are_their_owners_alone(sign_in, job_doing):
    ann, eve = sign_in("ann"), sign_in("eve")
    job = job_doing(user=ann.user, title="Private papers")
    assert {eve.get(at(name, job)).status_code for name in ("job", "progress")} == {404}
    assert {eve.post(at(name, job)).status_code for name in ("cancel", "retry", "dismiss")} == {404}
    for address in (HOME, reverse("jobs:subject", query={"subject": job.subject})):
        assert [job.title in one.get(address).text for one in (ann, eve)] == [True, False]
    eve.post(reverse("jobs:cancel-all"))
    assert ann.get(at("cancel", job)).status_code == 405
    assert Job.objects.get().active
    ann.post(reverse("jobs:cancel-all"))
    assert not Job.objects.get().active


def test_the_page_says_when_no_worker_is_taking_jobs(client, job_doing):
    job_doing(number=1)
    job_doing(number=2)
    assert "No worker" not in client.get(HOME).text
    Job.objects.update(created=timezone.now() - timedelta(minutes=1))
    assert "No worker" in client.get(HOME).text
    claim_next(quick=False)
    assert "No worker" not in client.get(HOME).text


def test_queries_do_not_grow_with_the_jobs(client, job_doing):
    def queries(count):
        for number in range(count):
            job_doing(number=number)
        with CaptureQueriesContext(connection) as captured:
            client.get(HOME)
        return len(captured)

    assert queries(2) == queries(40)
