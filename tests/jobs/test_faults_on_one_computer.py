"""Faults that strike `publius serve`, with SQLite as its database and its broker."""

import os
import subprocess
from contextlib import contextmanager, suppress
from uuid import UUID

import psutil
import pytest

from tests.jobs.deployment import Deployment, is_gone, novel, training
from tests.servers import PATIENCE, PUBLIUS, environment, wait_for

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="They rely on Linux's process limits and fork")

TEXTS = {"Ann.txt": novel(1)}


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("personal")) as deployment:
        yield deployment


@pytest.fixture
def site(deployment):
    """The tests share a server until one of them stops it."""
    if not deployment.processes or deployment.server.process.poll() is not None:
        deployment.serve("--host", "127.0.0.2")  # a name that it must learn from the option
    return deployment


def test_the_start_is_quiet_and_forwarded_requests_are_refused(site):
    site.assert_whole(site.upload(TEXTS), TEXTS)
    assert len(site.server.log().splitlines()) == 2, site.server.log()
    assert site.visitor.get("/", headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 403
    assert site.visitor.get("/", headers={"Host": "rebound.example"}).status_code == 400


@pytest.mark.parametrize("victim", ["the process that trains", "the whole worker"])
def test_a_worker_killed_in_mid_training(site, victim):
    with site.gate_shut():
        corpus = site.upload(TEXTS)
        [trainer] = site.held()
        (trainer if victim == "the process that trains" else trainer.parent()).kill()
        wait_for(lambda: is_gone(trainer), "the worker's processes to end")
        site.assert_nothing_is_served(corpus)
    assert [job.attempts for job in training(site.assert_whole(corpus, TEXTS))] == [2]


def test_a_second_serve_is_turned_away(site):
    with site.gate_shut():
        corpus = site.upload(TEXTS)
        site.held()
        second = subprocess.run(
            [*PUBLIUS, "serve", "--port", "0", "--no-browser"],
            env=environment(site.server.home),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert f"already running at {site.server.url}" in second.stderr
    assert [job.attempts for job in training(site.assert_whole(corpus, TEXTS))] == [1]


@pytest.mark.parametrize("damage", [lambda path: os.truncate(path, 100), os.unlink], ids=["cut", "missing"])
def test_a_damaged_chain_file_is_trained_again(site, damage):
    corpus = site.upload(TEXTS)
    site.ended(corpus)
    [chain] = site.rows("training_chain", corpus)
    [path] = site.files.rglob(f"{UUID(chain.id)}.chain")
    write = f"/corpora/{corpus}/write/text/?seed=1"
    before = site.visitor.get(write)  # the web server now has the file mapped
    assert before.status_code == 200
    with site.gate_shut():
        damage(path)
        assert "damaged" in site.visitor.get(write).text
        site.assert_nothing_is_served(corpus)
    site.assert_whole(corpus, TEXTS)
    assert site.visitor.get(write).text == before.text

    damage(path)
    assert not site.download(chain).content.startswith(b"PUBCHAIN")
    site.assert_whole(corpus, TEXTS)


@contextmanager
def no_file_may_pass(size, site):
    """The kernel then refuses writes, as it does on a full disk."""

    def limit(size):
        for process in (psutil.Process(site.server.process.pid), *site.server.descendants()):
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    limit(size)
    try:
        yield
    finally:
        limit(psutil.RLIM_INFINITY)


def test_a_disk_too_full_for_a_chain(site):
    corpus = site.upload({"Ann.txt": novel(2, sentences=2500)})
    site.ended(corpus)
    [author] = site.rows("corpora_author", corpus)
    before = set(site.files.rglob("*"))
    settings = {"unit": "char", "order": 16, "split": "sentence", "smoothing": "kneser-ney"}
    with no_file_may_pass(12_000_000, site):
        assert site.visitor.post(f"/authors/{UUID(author.id)}/train/", settings).status_code == 302
        job = site.ended(corpus)[-1]
    assert (job.state, "disk is full" in job.message) == ("failed", True)
    assert set(site.files.rglob("*")) == before
    site.retry(job)
    assert {job.state for job in site.ended(corpus)} == {"done"}


def test_a_disk_too_full_for_the_database(site):
    with site.gate_shut():
        corpus = site.upload(TEXTS)
        site.held()
        corpora = site.sql("SELECT id FROM corpora_corpus")
        with no_file_may_pass(0, site):
            for prose in ("Some words.", "Too many for memory. " * 50_000):
                refused = site.send({"Bob.txt": prose})
                assert (refused.status_code, "disk is full" in refused.text) == (507, True)
            assert site.visitor.get(f"/corpora/{corpus}/").status_code == 200
    site.assert_whole(corpus, TEXTS)
    assert site.sql("SELECT id FROM corpora_corpus") == corpora


def test_the_whole_app_killed_and_restarted_and_then_stopped(site):
    with site.gate_shut():
        interrupted = site.upload(TEXTS)
        first = site.held()
        unread = site.upload(TEXTS)
        family = site.server.descendants()
        site.server.process.kill()
        wait_for(lambda: all(map(is_gone, family)), "the workers to follow the server")
        assert site.rows("corpora_text", unread) == []

        site.serve()
        site.held(apart_from=first)
        site.assert_nothing_is_served(interrupted)
    site.assert_whole(interrupted, TEXTS)
    site.assert_whole(unread, TEXTS)

    with site.gate_shut():
        site.upload(TEXTS)
        site.held()
        family = site.server.descendants()
        site.server.stop()
        wait_for(lambda: all(map(is_gone, family)), "the workers to stop")
    assert site.server.process.returncode == 0
    unfinished = site.sql("SELECT DISTINCT state, attempts, pid FROM jobs_job WHERE state != 'done'")
    assert unfinished == [("queued", 0, None)]
