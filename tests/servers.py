"""Real processes for tests: `publius serve` and `worker`, Redis and PostgreSQL, all on loopback."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import redis
import requests

ROOT = Path(__file__).parent.parent
PUBLIUS = [sys.executable, "-c", "from publius.cli import main; main()"]
PATIENCE = 120


def wait_for(condition, what, seconds=PATIENCE):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name, *more_folders):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, more_folders)]))
    return found or pytest.skip(f"{name} is not installed")


def environment(home, **variables):
    """A process's own data folder, and none of the database or broker of the tests that start it."""
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")
    }
    return inherited | {"PUBLIUS_HOME": str(home), **{name: str(value) for name, value in variables.items()}}


class Process:
    """A `publius` command running in the background."""

    def __init__(self, home, *arguments, command=PUBLIUS, **variables):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(".log", dir=self.home.parent)
        self.log_file = Path(name)
        self.process = subprocess.Popen(
            [*command, *arguments],
            env=environment(home, **variables),
            stdin=subprocess.DEVNULL,
            stdout=descriptor,
            stderr=descriptor,
        )
        os.close(descriptor)

    def log(self):
        return self.log_file.read_text(encoding="utf-8", errors="replace")

    def wait_to_say(self, pattern):
        def said():
            assert self.process.poll() is None, self.log()
            return re.search(pattern, self.log())

        return wait_for(said, pattern)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()


class Server(Process):
    def __init__(self, home, *arguments, **options):
        super().__init__(home, "serve", "--port", "0", "--no-browser", *arguments, **options)
        try:
            self.url = self.wait_to_say(r"Publius is at (\S+)/\n")[1]
        except BaseException:
            self.stop()
            raise

    def health(self):
        return Visitor(self.url).get("/health").json()

    def wait_for_kernels(self):
        wait_for(lambda: self.health()["kernels"] or time.sleep(0.3), "the kernels", seconds=600)
        return self


class Visitor:
    """Asks a server for pages and sends its forms, without a browser. It follows no redirect."""

    def __init__(self, url):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False

    def get(self, path, **options):
        return self.session.get(self.url + path, allow_redirects=False, timeout=PATIENCE, **options)

    def post(self, path, form=None, **options):
        token = self.session.cookies.get("publius_csrf") or self.session.get(self.url).cookies["publius_csrf"]
        options |= {"headers": {"X-CSRFToken": token}, "allow_redirects": False, "timeout": PATIENCE}
        return self.session.post(self.url + path, form, **options)


class Redis:
    """Keeps nothing, so it comes back empty."""

    def __init__(self):
        self.program = program("redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        self.process = subprocess.Popen(
            [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""],
            stdout=subprocess.DEVNULL,
        )
        wait_for(self._answers, "Redis")
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()

    def waiting(self, queue):
        return redis.Redis.from_url(self.url).llen(queue)

    def _answers(self):
        try:
            return redis.Redis.from_url(self.url).ping()
        except redis.ConnectionError:
            return False


@contextmanager
def postgresql():
    """A new cluster. Yields the URL of its `postgres` database."""
    pytest.importorskip("psycopg")
    initdb = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve()
    user = "nobody" if hasattr(os, "getuid") and os.getuid() == 0 else None  # it refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        control = [initdb.with_name("pg_ctl"), "-D", "data", "-w"]
        run(initdb, "-D", "data", "-U", "publius", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        run(*control, "-l", "log", "-o", f"-F -h 127.0.0.1 -p {port} -k {folder}", "start")
        try:
            yield f"postgres://publius@127.0.0.1:{port}/postgres"
        finally:
            run(*control, "-m", "immediate", "stop")
