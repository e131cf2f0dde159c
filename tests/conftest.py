import os
import shutil
import tempfile
from pathlib import Path

import django
import pytest
from hypothesis import settings

from tests import servers

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """Django is set up here, not from an ini option, so that it never sees the real data folder."""
    home = tempfile.mkdtemp(prefix="publius-tests-")
    config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))
    for name in ("PUBLIUS_URL", "PUBLIUS_HOSTS", "PUBLIUS_FILES", "PUBLIUS_S3_BUCKET", "EMAIL_URL"):
        os.environ.pop(name, None)
    os.environ.update(PUBLIUS_HOME=home, DJANGO_SETTINGS_MODULE="publius.settings")
    config.addinivalue_line("markers", "database: uses the test database; set on such tests automatically")
    django.setup()
    django.conf.settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix, tmp_path_factory):
    """A file, as in use: SQLite in memory locks differently, so threads could not share it."""
    database = django.conf.settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        database["TEST"]["NAME"] = str(tmp_path_factory.mktemp("database") / "test.sqlite3")
        database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"


@pytest.fixture(scope="session")
def real_data():
    """The folder of real texts and attribution problems, which is not part of the project."""
    if not os.environ.get("PUBLIUS_TEST_DATA"):
        pytest.skip("PUBLIUS_TEST_DATA does not name a folder of real texts")
    return Path(os.environ["PUBLIUS_TEST_DATA"]).resolve()


@pytest.fixture(autouse=True)
def _own_files(request):
    """A test that has a database has its own stored files too."""
    if request.node.get_closest_marker("database"):
        folder = request.getfixturevalue("tmp_path_factory").mktemp("stored")
        site = request.getfixturevalue("settings")
        site.MEDIA_ROOT, site.FILE_CACHE = folder / "files", folder / "cache"
        site.HOME = folder  # making an administrator leaves a mark there


@pytest.fixture
def owner(db):
    """The one owner in personal mode, as whom `client` acts."""
    from publius.accounts.models import User

    return User.personal()


@pytest.fixture
def accounts(db, settings):
    settings.ACCOUNTS = True


@pytest.fixture
def sign_in(accounts):
    """Makes an account, and returns a client that is signed in to it and has it as `.user`."""
    from django.test import Client

    from publius.accounts.models import User

    def sign_in(name, **fields):
        client = Client()
        client.user = User.objects.create_user(name, password="correct horse", **fields)
        client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture
def run_jobs(db):
    """Runs the waiting jobs, and any that they add, in this process. Returns them as they ended."""
    from publius.jobs.models import Job
    from publius.jobs.running import run
    from publius.jobs.scheduling import claim_next

    def run_jobs():
        ended = []
        while job := claim_next(quick=True) or claim_next(quick=False):
            run(job)
            ended.extend(Job.objects.filter(pk=job.pk))
        return ended

    return run_jobs


@pytest.fixture
def redis_server():
    server = servers.Redis().start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def postgresql_url():
    with servers.postgresql() as url:
        yield url
