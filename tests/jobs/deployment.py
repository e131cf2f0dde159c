"""A running Publius as the fault tests see it: through its pages, its database and its processes."""

import json
import random
import re
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID

import psutil
import sqlalchemy

import chains
from tests.servers import Process, Server, Visitor, wait_for


def novel(seed, sentences=60):
    draw = random.Random(seed)
    words = ["".join(draw.choices("aeioudlmnrst", k=5)) for _ in range(300)]
    return " ".join(" ".join(draw.choices(words, k=19)).capitalize() + "." for _ in range(sentences))


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


class Deployment:
    def __init__(self, folder, **variables):
        self.folder, self.files, self.gate = folder, folder / "files", folder / "gate"
        self.variables = {
            "PYTHONPATH": Path(__file__).with_name("gate"),
            "TEST_GATE": self.gate,
            "PUBLIUS_FILES": self.files,
            "PUBLIUS_WORKER_PROCESSES": 1,
            **variables,
        }
        url = variables.get("DATABASE_URL", f"sqlite:///{folder}/home/publius.sqlite3?timeout=30")
        url = url.replace("postgres:", "postgresql+psycopg:")
        self.database = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
        self.processes = []

    def serve(self, *arguments):
        self.server = Server(self.folder / "home", *arguments, **self.variables)
        self.processes.append(self.server)
        self.visitor = Visitor(self.server.url)

    def add_worker(self):
        home = self.folder / f"worker-{len(self.processes)}"
        self.processes.append(Process(home, "worker", "--queue", "slow", **self.variables))
        return self.processes[-1]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.stop()

    def sql(self, statement, **values):
        with self.database.begin() as connection:
            rows = connection.execute(sqlalchemy.text(statement), values)
            return rows.all() if rows.returns_rows else None

    def send(self, texts):
        sent = [("files", ("file", prose)) for prose in texts.values()]
        return self.visitor.post("/corpora/upload/", {"paths": json.dumps(list(texts))}, files=sent)

    def upload(self, texts):
        """Returns the id of the new corpus."""
        answer = self.send(texts)
        assert answer.status_code == 302, answer.text
        return re.search("/corpora/(.+)/", answer.headers["Location"])[1]

    def rows(self, table, corpus):
        return self.sql(f"SELECT * FROM {table} WHERE corpus_id = :corpus", corpus=UUID(corpus).hex)

    @contextmanager
    def gate_shut(self):
        for mark in self.folder.glob("held-*"):
            mark.unlink()
        self.gate.touch()
        try:
            yield
        finally:
            self.gate.unlink()

    def held(self, count=1, apart_from=()):
        """The processes at the gate, once there are so many."""

        def arrived():
            pids = {int(mark.name[5:]) for mark in self.folder.glob("held-*")}
            pids -= {process.pid for process in apart_from}
            return len(pids) >= count and [psutil.Process(pid) for pid in pids]

        return wait_for(arrived, "a job to reach the gate")

    def ended(self, corpus):
        """The corpus's jobs, once no process has anything left to do."""
        busy = "SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running') OR pid IS NOT NULL"
        wait_for(lambda: not self.sql(busy), "the jobs to end")
        return self.sql("SELECT * FROM jobs_job WHERE subject = :corpus ORDER BY created", corpus=corpus)

    def download(self, chain):
        return self.visitor.get(f"/chains/{UUID(str(chain.id))}/download/whole/")

    def assert_nothing_is_served(self, corpus):
        assert {self.download(chain).status_code for chain in self.rows("training_chain", corpus)} == {404}

    def assert_whole(self, corpus, texts):
        """Every job is done, each text is there once, and its chain is what the library makes of it."""
        jobs = self.ended(corpus)
        assert [job.message for job in jobs if job.state != "done"] == []
        stored = [
            self.visitor.get(f"/texts/{UUID(str(text.id))}/prose/").content.decode().strip()
            for text in self.rows("corpora_text", corpus)
        ]
        assert sorted(stored) == sorted(texts.values())
        served = []
        for chain in self.rows("training_chain", corpus):
            (path := self.folder / f"{chain.id}.served").write_bytes(self.download(chain).content)
            served.append(chains.load(path, validate=True).ngram_counts)
        assert sorted(served) == sorted(chains.train([prose]).ngram_counts for prose in texts.values())
        return jobs

    def retry(self, job):
        assert self.visitor.post(f"/jobs/{UUID(str(job.id))}/retry/").status_code == 302


def training(jobs):
    return [job for job in jobs if job.kind == "training.train"]
