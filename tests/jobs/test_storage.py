"""Stored files, in a folder and on an S3 server that runs on loopback."""

import os
import time
import uuid

import pytest
from django.db import transaction
from django.urls import reverse

from publius import files
from publius.jobs.models import Job
from publius.training.cache import open_chain
from tests.corpora.factories import upload, voice
from tests.servers import free_port

NAME = "things/one.bin"


@pytest.fixture(scope="module")
def s3_address():
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", free_port(), verbose=False)
    server.start()
    yield "http://{}:{}".format(*server.get_host_and_port())
    server.stop()


@pytest.fixture
def use_s3(db, settings, monkeypatch):
    made_up = {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "DEFAULT_REGION": "us-east-1"}
    for name, value in {**made_up, "EC2_METADATA_DISABLED": "true", "MAX_ATTEMPTS": "1"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def use_s3(address):
        options = {"bucket_name": uuid.uuid4().hex, "endpoint_url": address}
        backend = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": backend}
        return files.default_storage.bucket

    return use_s3


@pytest.fixture
def bucket(use_s3, s3_address):
    bucket = use_s3(s3_address)
    bucket.create()
    return bucket


@pytest.fixture(params=["db", "bucket"], ids=["folder", "s3"])
def _either_store(request, db):
    request.getfixturevalue(request.param)


def forget_copies(settings):
    """As on another machine."""
    for copy in settings.FILE_CACHE.glob("copy-*"):
        copy.unlink()


@pytest.mark.usefixtures("_either_store")
def test_a_file_is_whole_or_absent(settings):
    def write_half():
        with files.writing(NAME) as path:
            path.write_bytes(b"ha")
            assert not files.exists(NAME)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert files.intact(NAME, 2) is None
    files.save(NAME, b"half")
    files.save(NAME, b"whole")
    forget_copies(settings)
    assert files.intact(NAME, 5).path.read_bytes() == b"whole"
    assert files.intact(NAME, 6) is None
    assert not list(settings.MEDIA_ROOT.parent.rglob(".drafts/*"))


@pytest.mark.usefixtures("_either_store")
def test_a_deletion_that_is_rolled_back_keeps_the_file(django_capture_on_commit_callbacks):
    files.save(NAME, b"whole")
    for undone in (True, False):
        with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
            files.delete(NAME)
            transaction.set_rollback(undone)
        assert files.exists(NAME) is bool(files.intact(NAME, 5)) is undone


def test_only_abandoned_drafts_are_tidied_away(db):
    with files.writing(NAME) as path:
        path.write_bytes(b"whole")
        abandoned = path.parent.with_name("abandoned")
        abandoned.mkdir()
        os.utime(abandoned, (0, 0))
        files.tidy()
        assert (path.exists(), abandoned.exists()) == (True, False)


def test_a_corpus_lives_and_dies_on_s3(
    bucket, client, run_jobs, settings, django_capture_on_commit_callbacks
):
    novel = "\n\n".join(voice("Hale") * 20)
    with django_capture_on_commit_callbacks(execute=True):
        corpus = upload(client, {"Log.txt": novel}, author="Hale")
        forget_copies(settings)
        assert {job.state for job in run_jobs()} == {"done"}
    assert sorted(item.key.split("/")[0] for item in bucket.objects.all()) == ["chains", "originals"]
    assert not settings.MEDIA_ROOT.exists()

    forget_copies(settings)
    assert open_chain(corpus.chains.get()).score("The wind rose.").bits_per_token > 0
    assert client.get(reverse("corpora:original", args=[corpus.texts.get().pk])).getvalue() == novel.encode()
    with django_capture_on_commit_callbacks(execute=True):
        client.post(reverse("corpora:delete", args=[corpus.pk]), {"confirmed": "1"})
    assert list(bucket.objects.all()) == list(settings.FILE_CACHE.glob("copy-*")) == []


def test_a_damaged_copy_is_fetched_again(bucket):
    files.save(NAME, b"whole")
    os.truncate(files.local_path(NAME), 2)
    assert files.intact(NAME, 5).path.read_bytes() == b"whole"


def test_the_copies_read_longest_ago_make_room(bucket, settings):
    settings.FILE_CACHE_BYTES = 10
    for name, minutes in (("old", 9), ("newer", 5), ("new", 0)):
        files.save(name, name.encode().ljust(5))
        os.utime(files.local_path(name), (time.time() - 60 * minutes,) * 2)
    assert sorted(copy.read_bytes() for copy in settings.FILE_CACHE.glob("copy-*")) == [b"new  ", b"newer"]
    assert files.local_path("old").read_bytes() == b"old  "


def test_a_store_that_refuses_is_named_and_loses_no_upload(
    bucket, use_s3, s3_address, client, run_jobs, settings
):
    corpus = upload(client, {"a.txt": "The cat sat."})
    forget_copies(settings)
    working = settings.STORAGES
    use_s3(s3_address)  # a bucket that does not exist
    client.raise_request_exception = False
    refused = client.post(reverse("corpora:paste"), {"pasted": "Some words."})
    assert (refused.status_code, "file store" in refused.text) == (503, True)
    assert "missing from the file store" in run_jobs()[0].message

    settings.STORAGES = working
    client.post(reverse("jobs:retry", args=[Job.objects.get(state="failed").pk]))
    run_jobs()
    assert corpus.texts.get().revision.prose == "The cat sat."
