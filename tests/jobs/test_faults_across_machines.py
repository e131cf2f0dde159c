"""Faults that strike a web server and separate workers, which share PostgreSQL, Redis and a folder."""

import psutil
import pytest
from celery import Celery

from publius.jobs.broker import QUEUES
from tests import servers
from tests.jobs.deployment import Deployment, is_gone, novel, training
from tests.servers import wait_for

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="They rely on Celery's pool of forked processes")

TEXTS = {"Ann.txt": novel(1)}
TWO_AUTHORS = {"Ann.txt": novel(1), "Bob.txt": novel(2, sentences=50)}


@pytest.fixture(scope="module")
def redis():
    server = servers.Redis().start()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def site(tmp_path_factory, postgresql_url, redis):
    shared = {"DATABASE_URL": postgresql_url, "REDIS_URL": redis.url}
    with Deployment(tmp_path_factory.mktemp("shared"), **shared) as site:
        site.add_worker()  # it races the web server to create the tables
        site.serve("--no-worker")
        yield site


def test_redis_down_at_upload_and_then_back_empty(site, redis):
    with site.gate_shut():  # the worker is busy, so it first hears of the loss when it ends its job
        earlier = site.upload(TEXTS)
        site.held()
        redis.stop()
    site.assert_whole(earlier, TEXTS)
    corpus = site.upload(TEXTS)
    assert site.server.health().items() >= {"database": True, "broker": False}.items()
    site.server.wait_to_say("The broker did not answer")
    redis.start()
    site.assert_whole(corpus, TEXTS)
    assert site.server.health()["broker"]


def test_a_corpus_edited_during_its_job(site):
    with site.gate_shut():
        corpus = site.upload({"Ann.txt": "Zzyzx " + novel(1)})
        site.held()
        change = {"name": "Edited", "leave_out_words": "Zzyzx"}
        assert site.visitor.post(f"/corpora/{corpus}/settings/", change).status_code == 302
    site.assert_whole(corpus, TEXTS)


def test_a_corpus_deleted_during_its_job(site):
    before = {path for path in site.files.rglob("*") if path.is_file()}
    with site.gate_shut():
        corpus = site.upload({"Ann.txt": novel(1, sentences=600)})
        site.held()
        assert site.visitor.post(f"/corpora/{corpus}/delete/", {"confirmed": "1"}).status_code == 302
    assert [job.state for job in training(site.ended(corpus))] == ["cancelled"]
    assert {path for path in site.files.rglob("*") if path.is_file()} == before


def test_the_database_drops_every_connection_during_a_job(site):
    with site.gate_shut():
        corpus = site.upload(TEXTS)
        site.held()
        site.sql(
            "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid != pg_backend_pid()"
        )
    site.assert_whole(corpus, TEXTS)


def test_a_job_that_runs_out_of_memory_every_time(site):
    """The kernel's answer to that is SIGKILL, which the test sends in its place."""
    killed = []
    with site.gate_shut():
        corpus = site.upload(TEXTS)
        for _ in range(3):
            killed += site.held(apart_from=killed)
            killed[-1].kill()
        [job] = training(site.ended(corpus))
    assert (job.state, job.attempts) == ("failed", 3)
    assert "lack of memory" in site.visitor.get("/jobs/").text
    site.assert_nothing_is_served(corpus)
    site.retry(job)
    site.assert_whole(corpus, TEXTS)


def test_a_message_delivered_twice(site, redis):
    """The second worker is idle, so it takes the repeats while the first is still on the job."""
    with site.gate_shut(), Celery(broker=redis.url, set_as_current=False) as sender:
        corpus = site.upload(TEXTS)
        site.held()
        with site.add_worker():
            for _ in range(2):
                sender.send_task("publius.work", [False], queue=QUEUES[False])
            unfinished = "SELECT kind FROM jobs_job WHERE state IN ('queued', 'running')"
            wait_for(
                lambda: site.sql(unfinished) == [("training.train",)], "the second worker to do the rest"
            )
            wait_for(lambda: not redis.waiting(QUEUES[False]), "the messages to be delivered")
            assert len(site.held()) == 1
    assert {job.attempts for job in site.assert_whole(corpus, TEXTS)} == {1}


def test_authors_train_on_two_workers_at_once_and_one_takes_over_from_the_other(site):
    doomed = site.add_worker()
    with site.gate_shut():
        corpus = site.upload(TWO_AUTHORS)
        site.held(2)
        family = doomed.descendants()
        doomed.process.kill()
        wait_for(lambda: all(map(is_gone, family)), "the machine to fall silent")
        # A minute passes, for its job alone.
        site.sql(
            "UPDATE jobs_job SET heartbeat = heartbeat - interval '61 seconds' WHERE pid = ANY(:pids)",
            pids=[process.pid for process in family],
        )
    assert sorted(job.attempts for job in training(site.assert_whole(corpus, TWO_AUTHORS))) == [1, 2]
