"""A class on one server, the API's request rate, and two workers against one. All on loopback.

python -m tests.benchmarks.load [classroom] [api] [workers] [--accounts N] [--seconds S]
"""

import argparse
import http.client
import json
import os
import random
import tempfile
import threading
import time
import uuid
import zipfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

from tests.api.accounts import make_accounts
from tests.benchmarks.comparing import passages
from tests.benchmarks.harness import data_folder, print_table
from tests.servers import PUBLIUS, Process, Redis, Server, postgresql, program, wait_for

CSRF = "t" * 32
PAUSE = (1, 5)  # seconds that a student looks at a page
CONNECTIONS = 4
ROUNDS = 3


class Person:
    """One account on one connection, through the pages or the API."""

    def __init__(self, server, account):
        self.connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=120)
        self.as_script = {"Authorization": f"Bearer {account['token']}", "Content-Type": "application/json"}
        self.as_browser = {
            "Cookie": f"publius_csrf={CSRF}; publius_session={account['session']}",
            "X-CSRFToken": CSRF,
        }

    def send(self, method, path, body, headers):
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status < 400, f"{response.status} for {method} {path}: {content[-600:]}"
        return response.headers, content

    def api(self, path, body=None, method=None):
        method = method or ("GET" if body is None else "POST")
        sent = None if body is None else json.dumps(body).encode()
        return json.loads(self.send(method, f"/api{path}", sent, self.as_script)[1] or "null")

    def page(self, path):
        headers, content = self.send("GET", path, None, self.as_browser)
        assert "Location" not in headers, f"{path} led to {headers['Location']}"
        return content.decode()

    def submit(self, path, body, content_type="application/x-www-form-urlencoded"):
        return self.send("POST", path, body, self.as_browser | {"Content-Type": content_type})[0]["Location"]

    def upload(self, name, data):
        """Returns the new corpus's id."""
        boundary = uuid.uuid4().hex
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'
        body = head.encode() + data + f"\r\n--{boundary}--\r\n".encode()
        return self.submit("/corpora/upload/", body, f"multipart/form-data; boundary={boundary}").split("/")[
            2
        ]

    def prepare(self, name, data):
        corpus = self.upload(name, data)
        wait_for(lambda: not self.api(f"/corpora/{corpus}?wait=60")["working"], "the corpus", 900)
        return corpus


def novels(count):
    """Spread evenly over the collection."""
    with zipfile.ZipFile(data_folder() / "texts/english100.zip") as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".txt"))
        return [(name, archive.read(name)) for name in names[:: len(names) // count][:count]]


def known_authors():
    return "known.zip", (data_folder() / "problems/novels-en/known.zip").read_bytes()


def classroom(home, options):
    """Students write from their own novels, and compare texts with 33 authors that a teacher shares."""
    first, *students = make_accounts(home, 1 + options.accounts)
    questioned, books = passages(data_folder() / "problems/novels-en"), novels(options.accounts)
    times, failures, waits = defaultdict(list), [], []
    together = threading.Barrier(options.accounts)

    def timed(kind, request, *arguments):
        started = time.perf_counter()
        try:
            return request(*arguments)
        finally:
            times[kind].append(time.perf_counter() - started)

    def attend(number):
        student, chance = Person(server, students[number]), random.Random(number)
        together.wait()
        started, waited = time.monotonic(), None
        corpus = timed("Upload", student.upload, *books[number])
        end = time.monotonic() + options.seconds
        timed("Corpus", student.page, f"/corpora/{corpus}/")
        while time.sleep(chance.uniform(*PAUSE)) or time.monotonic() < end:
            if waited is None or chance.random() < 0.75:
                page = timed(
                    "Write", student.page, f"/corpora/{corpus}/write/?seed={chance.randrange(10**6)}"
                )
                if waited is None and "Write another" in page:
                    waits.append(waited := time.monotonic() - started)
                assert waited is None or "Write another" in page, page.partition("<main")[2]
            else:
                body = urlencode({"pasted": chance.choice(questioned)}).encode()
                timed(
                    "Comparison", student.page, timed("Compare", student.submit, f"/compare/{shared}/", body)
                )
        assert waited, f"Student {number} never got a sample"

    with Server(home) as server, ThreadPoolExecutor(options.accounts) as pool:
        teacher = Person(server.wait_for_kernels(), first)
        shared = teacher.prepare(*known_authors())
        teacher.api(f"/corpora/{shared}/readers", {"add": [one["name"] for one in students]}, "PATCH")
        attending = [pool.submit(attend, number) for number in range(options.accounts)]
        failures += filter(None, (one.exception() for one in attending))
        for student in students:
            failures += [job["message"] for job in Person(server, student).api("/jobs?state=failed")["items"]]
    times["All but the uploads"] = [one for kind, some in times.items() if kind != "Upload" for one in some]
    rows = [
        [kind, len(some), *(f"{1000 * one:.0f} ms" for one in np.percentile(some, [50, 95, 100]))]
        for kind, some in times.items()
    ]
    title = (
        f"{options.accounts} accounts for {options.seconds} s, each acting every {PAUSE[0]} to {PAUSE[1]} s"
    )
    print_table(title, ["Request", "Count", "Median", "95th percentile", "Slowest"], rows)
    print(f"\nFailures: {len(failures)}. The target is none, and 95% of pages within 300 ms.")
    print(f"Upload to first sample: median {np.median(waits):.0f} s, slowest {max(waits, default=0):.0f} s.")
    assert not failures, failures[:3]


def api(home, options):
    [account] = make_accounts(home, 1)
    seconds, rows = options.seconds / 6, []

    def ask(body):
        bot, times, end = Person(server, account), [], time.perf_counter() + seconds
        while (started := time.perf_counter()) < end:
            assert bot.api("/generate", body)["samples"][0]["text"]
            times.append(time.perf_counter() - started)
        return times

    with Server(home) as server, ThreadPoolExecutor(CONNECTIONS) as pool:
        bot, web = Person(server.wait_for_kernels(), account), psutil.Process(server.process.pid)
        corpus = bot.prepare(*novels(1)[0])
        by_chain = {"chains": [bot.api("/generate", {"corpus": corpus})["voices"][0]["chain"]]}
        for name, body, connections in [
            ("A chain's id", by_chain, 1),
            ("A chain's id", by_chain, CONNECTIONS),
            ("A corpus", {"corpus": corpus}, CONNECTIONS),
        ]:
            busy = sum(web.cpu_times()[:2])
            times = np.concatenate(list(pool.map(ask, [body] * connections)))
            figures = (np.percentile(times, 95), (sum(web.cpu_times()[:2]) - busy) / len(times))
            rows.append(
                [
                    name,
                    connections,
                    f"{len(times) / seconds:.0f}",
                    *(f"{1000 * one:.1f} ms" for one in figures),
                ]
            )
    header = ["Voice named by", "Connections", "Requests a second", "95th percentile", "Server CPU a request"]
    print_table(
        "One original sentence from a novel's chain, with a token (target: 300 a second)", header, rows
    )


def workers(home, options):
    """On PostgreSQL and Redis, which share the two cores with the workers."""
    with ExitStack() as stack:
        redis = Redis().start()
        stack.callback(redis.stop)
        shared = {"DATABASE_URL": stack.enter_context(postgresql()), "REDIS_URL": redis.url}
        [account] = make_accounts(home, 1, **shared)
        person = Person(
            stack.enter_context(Server(home, "--no-worker", **shared)).wait_for_kernels(), account
        )
        crew, seconds, corpus = [], [], None
        for core in sorted(os.sched_getaffinity(0))[:2]:
            held = [program("taskset"), "-c", str(core), *PUBLIUS]
            crew.append(
                stack.enter_context(Process(home, "worker", "--queue", "slow", command=held, **shared))
            )
            crew[-1].wait_to_say("Waiting for jobs")
            corpus = corpus or person.prepare(*known_authors())
            authors = person.api(f"/corpora/{corpus}/authors")["items"]
            _, _, *warm = (train_all(person, crew, authors) for _ in range(2 + ROUNDS))
            seconds.append(np.median(warm))
    rows = [[count, f"{taken:.2f} s", f"{seconds[0] / taken:.2f}"] for count, taken in enumerate(seconds, 1)]
    title = (
        f"Training {len(authors)} authors, {sum(author['words'] for author in authors):,} words (target: 1.7)"
    )
    print_table(title, ["Workers, a core each", f"Median of {ROUNDS}", "Speed-up"], rows)


def train_all(person, crew, authors):
    """Seconds from the first job's start to the last one's end. The workers are paused until all wait."""
    processes = [process for worker in crew for process in worker.descendants()]
    for process in processes:
        process.suspend()
    try:
        # The default settings but for case, since the default chains are already trained.
        chains = [person.api("/chains", {"author": author["id"], "lowercase": True}) for author in authors]
    finally:
        for process in processes:
            process.resume()
    wait_for(lambda: time.sleep(1) or not person.api("/account")["unfinished_jobs"], "the chains", 600)
    jobs = [person.api(f"/jobs/{chain['job']['id']}") for chain in chains]
    assert {job["state"] for job in jobs} == {"done"}
    for chain in chains:
        person.api(f"/chains/{chain['id']}", method="DELETE")
    moments = [datetime.fromisoformat(job[moment]) for job in jobs for moment in ("started", "finished")]
    return (max(moments) - min(moments)).total_seconds()


def main():
    parts = {part.__name__: part for part in (classroom, api, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--accounts", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder) / "home", options)


if __name__ == "__main__":
    main()
