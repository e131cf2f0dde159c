"""What docs/deployment.md tells an administrator to do."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.jobs.deployment import Deployment, novel
from tests.servers import PATIENCE, PUBLIUS, Server, Visitor, environment, free_port, program

TEXTS = {"Ann.txt": novel(1)}
PASSWORD = "a long walk home"


def make_administrator(home, **variables):
    command, env = [*PUBLIUS, "administrator", "ada"], environment(home, **variables)
    subprocess.run(command, input=PASSWORD, text=True, env=env, check=True, timeout=PATIENCE)


def test_a_backup_of_postgresql_and_the_files_restores_everything(tmp_path, postgresql_url):
    def run(name, *arguments):
        found = program(name, *Path("/usr/lib/postgresql").glob("*/bin"))
        subprocess.run([found, *arguments], check=True, timeout=PATIENCE)

    def new_database(name):
        run("createdb", "--maintenance-db", postgresql_url, name)
        return f"{postgresql_url.rpartition('/')[0]}/{name}"

    old, new, dump = new_database("old"), new_database("new"), tmp_path / "publius.dump"
    with Deployment(tmp_path / "old", DATABASE_URL=old) as site:
        site.serve()
        with site.gate_shut():
            corpus = site.upload(TEXTS)
            site.held()
            make_administrator(site.server.home, DATABASE_URL=old)
            run("pg_dump", "--format", "custom", "--file", dump, old)
            shutil.copytree(site.files, tmp_path / "new/files")

    run("pg_restore", "--no-owner", "--dbname", new, dump)
    with Deployment(tmp_path / "new", DATABASE_URL=new) as site:
        site.sql("UPDATE jobs_job SET heartbeat = heartbeat - interval '61 seconds'")  # a minute passes
        site.serve()
        assert site.visitor.get(f"/corpora/{corpus}/").status_code == 302
        site.visitor.post("/account/sign-in/", {"username": "ada", "password": PASSWORD})
        site.assert_whole(corpus, TEXTS)


@pytest.mark.parametrize(("proxy", "status"), [("127.0.0.1", 200), ("192.0.2.7", 301)])
def test_only_the_named_proxy_is_believed(tmp_path, proxy, status):
    port, public = str(free_port()), {"PUBLIUS_URL": "https://publius.example", "PUBLIUS_PROXY": proxy}
    with Server(tmp_path / "home", "--no-worker", "--port", port, **public):
        visitor = Visitor(f"http://127.0.0.1:{port}")
        forwarded = {"Host": "publius.example", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.9"}
        answer = visitor.get("/account/sign-in/", headers=forwarded)
        assert answer.status_code == status
        assert status == 301 or "Secure" in answer.headers["Set-Cookie"]
        assert visitor.get("/health").json()["database"]
