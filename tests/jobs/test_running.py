"""How a job ends, and what becomes of one whose worker has gone."""

import os
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.db.models import F

from chains.errors import InputError
from publius.jobs import queue, recovery
from publius.jobs.models import Job
from publius.jobs.running import run
from publius.jobs.scheduling import claim_next


def raising(error):
    def work(job, progress):
        raise error

    return work


def age(field, seconds):
    Job.objects.update(**{field: F(field) - timedelta(seconds=seconds)})


def state_of(job):
    job.refresh_from_db()
    return job.state


def test_progress_and_the_result_are_recorded(job_doing, run_jobs):
    def work(job, progress):
        progress("Counting", 0.5)
        return list(Job.objects.values_list("state", "stage", "progress").get())

    job_doing(work)
    [job] = run_jobs()
    assert (job.state, job.progress, job.result, job.pid) == ("done", 1, ["running", "Counting", 0.5], None)


@pytest.mark.parametrize(
    ("work", "reason"),
    [
        (raising(InputError("a\0\udc80.txt is empty.")), "a?.txt is empty."),
        (raising(Job.DoesNotExist()), "has been deleted"),
        (lambda job, progress: bytearray(2**60), "not enough memory"),
        (raising(KeyError("private words")), "a fault of its own (KeyError)"),
        (lambda job, progress: float("nan"), "a fault of its own (ValueError)"),
    ],
    ids=["input", "deleted", "memory", "bug", "result"],
)
def test_a_failure_has_a_reason(job_doing, run_jobs, work, reason):
    job_doing(work)
    [job] = run_jobs()
    assert (job.state, job.attempts, job.pid) == ("failed", 1, None)
    assert reason in job.message
    assert "private" not in job.message


def test_a_result_that_the_database_refuses_does_not_hang_the_worker(job_doing, run_jobs, transactional_db):
    job_doing(lambda job, progress: "PostgreSQL has no \0")
    assert not run_jobs()[0].active


def test_a_lost_connection_is_worth_three_tries(job_doing, run_jobs):
    job_doing(raising(OperationalError("the connection is closed")))
    assert [job.state for job in run_jobs()] == ["queued", "queued", "failed"]


def test_a_cancelled_job_stops_at_its_next_report(job_doing, run_jobs):
    def work(job, progress):
        queue.cancel(job)
        progress("Counting", 0.5)
        pytest.fail("It went on")

    job_doing(work)
    assert [(job.state, job.pid) for job in run_jobs()] == [("cancelled", None)]


def test_a_retry_waits_until_the_cancelled_attempt_has_stopped(job_doing, run_jobs):
    job = job_doing()
    attempt = claim_next(quick=False)
    queue.cancel(job)
    queue.retry(job)
    assert claim_next(quick=False) is None
    run(attempt)
    assert state_of(job) == "queued"
    assert [job.state for job in run_jobs()] == ["done"]


def test_a_silent_workers_job_goes_to_another_and_its_late_answer_is_ignored(job_doing):
    job = job_doing()
    late = claim_next(quick=False)
    age("heartbeat", 40)
    recovery.revive_silent()
    assert state_of(job) == "running"
    age("heartbeat", 40)
    recovery.revive_silent()
    assert claim_next(quick=False).attempts == 2
    run(late)
    assert (state_of(job), job.pid) == ("running", os.getpid())


def test_the_supervisor_keeps_a_living_processs_job_from_going_silent(job_doing):
    job = job_doing()
    claim_next(quick=False)
    age("heartbeat", 80)
    recovery.vouch_for("", lambda: {os.getpid()})
    recovery.revive_silent()
    assert state_of(job) == "running"
    recovery.vouch_for("another worker", set)
    assert state_of(job) == "running"
    recovery.vouch_for("", set)
    assert state_of(job) == "queued"


def test_a_job_past_the_time_limit_fails_and_names_its_process(job_doing, settings):
    job = job_doing()
    claim_next(quick=False)
    assert recovery.fail_overdue("") == []
    age("started", settings.JOB_SECONDS + 1)
    assert recovery.fail_overdue("") == [os.getpid()]
    assert state_of(job) == "failed"
    assert "PUBLIUS_JOB_SECONDS" in job.message


def test_an_orderly_stop_costs_no_attempt(job_doing):
    job_doing()
    claim_next(quick=False)
    recovery.release("")
    assert claim_next(quick=False).attempts == 1


def test_finished_jobs_are_forgotten_after_a_month(job_doing, run_jobs):
    job_doing()
    run_jobs()
    waiting = job_doing()
    age("finished", 29 * 86400)
    recovery.forget_old()
    assert Job.objects.count() == 2
    age("finished", 2 * 86400)
    recovery.forget_old()
    assert Job.objects.get() == waiting
