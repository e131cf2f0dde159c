from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from publius.accounts.models import User
from publius.jobs.models import Job
from publius.jobs.running import run
from publius.jobs.scheduling import WORKER_VARIABLE, claim_next, pool_size


@pytest.fixture
def people(db):
    return [User.objects.create_user(name) for name in ("ann", "bob", "cy")]


def test_owners_take_turns_however_long_ones_queue(job_doing, run_jobs, people):
    for user, count in zip(people, (4, 2, 1), strict=True):
        for number in range(count):
            job_doing(user=user, title=f"{user}{number}", number=number)
    assert [job.title for job in run_jobs()] == ["ann0", "bob0", "cy0", "ann1", "bob1", "ann2", "ann3"]


def test_no_owner_fills_a_worker_but_each_can_use_them_all(
    job_doing, people, accounts, settings, monkeypatch
):
    settings.WORKER_PROCESSES = 2
    ann, bob, _ = people
    for number in range(4):
        job_doing(user=ann, number=number)
    assert [bool(claim_next(quick=False)) for _ in range(pool_size())] == [True, True, False]
    job_doing(user=bob)
    assert claim_next(quick=False).owner == bob
    monkeypatch.setenv(WORKER_VARIABLE, "another machine")
    assert claim_next(quick=False).owner == ann


def test_quick_jobs_do_not_wait_behind_slow_ones(job_doing, settings):
    settings.WORKER_PROCESSES = 1
    job_doing(number=1)
    job_doing(number=2)
    quick = job_doing(quick=True)
    claim_next(quick=False)
    assert claim_next(quick=True) == quick


def test_identical_work_waits_once_and_never_runs_side_by_side(job_doing, settings):
    settings.WORKER_PROCESSES = 2
    assert job_doing(number=1) == job_doing(number=1)
    running = claim_next(quick=False)
    again = job_doing(number=1)
    assert again != running
    assert claim_next(quick=False) is None
    run(running)
    assert claim_next(quick=False) == again


def test_rivals_claim_each_job_once(job_doing, transactional_db, settings):
    settings.WORKER_PROCESSES = 10
    for number in range(12):
        job_doing(number=number)

    def claim_all(_):
        try:
            return list(iter(lambda: claim_next(quick=False), None))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as rivals:
        claimed = [job.pk for jobs in rivals.map(claim_all, range(4)) for job in jobs]
    assert len(claimed) == len(set(claimed)) == Job.objects.filter(attempts=1).count() == 10
