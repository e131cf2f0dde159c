"""Keeps a Celery worker alive for each queue, and keeps the job rows true to what is really running."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil
from django.core.management import call_command
from django.db import close_old_connections

from publius import files
from publius.jobs import broker, recovery
from publius.jobs.scheduling import WORKER_VARIABLE
from publius.processes import Child

logger = logging.getLogger(__name__)


class Supervisor:
    """A context manager. One that reuses a dead supervisor's `name` takes up its jobs at once.

    With no queues it starts no worker, and only does the chores.
    """

    def __init__(self, name: str, queues: list[bool]) -> None:
        self.name = name
        self.queues = queues
        self.workers: dict[bool, Child] = {}
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self._watch, name="supervisor", daemon=True)

    def __enter__(self) -> "Supervisor":
        os.environ[WORKER_VARIABLE] = self.name
        self.thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stopping.set()
        self.thread.join()
        for worker in self.workers.values():
            worker.kill()
        recovery.release(self.name)

    def _watch(self) -> None:
        seconds_between: dict[Callable[[], object], float] = {
            self._check_jobs: 0,
            self._start_missing_workers: 0,
            recovery.revive_silent: 3,
            lambda: recovery.nudge_for_waiting(self.queues): 2,
            broker.prune: 60,
            recovery.forget_old: 3600,
            files.tidy: 3600,
            lambda: call_command("clearsessions"): 3600,
        }
        due = dict.fromkeys(seconds_between, 0.0)
        due[broker.prune] = time.monotonic() + 60  # it loads Celery, which would slow the first page
        while not self.stopping.is_set():
            for chore, seconds in seconds_between.items():
                if time.monotonic() >= due[chore]:
                    due[chore] = time.monotonic() + seconds
                    try:
                        chore()
                    except Exception as error:  # a full disk or an absent database must not end the watch
                        logger.warning("Looking after the jobs failed, and will be tried again: %s", error)
                        close_old_connections()
            self.stopping.wait(0.5)

    def _start_missing_workers(self) -> None:
        for quick in self.queues:
            if worker := self.workers.get(quick):
                if worker.alive:
                    continue
                logger.warning(
                    "A worker stopped with status %s. Starting another.", worker.process.returncode
                )
                self.workers.pop(quick).kill()
            self.workers[quick] = Child("publius.jobs.worker", "quick" if quick else "slow")

    def _living(self) -> set[int]:
        return {pid for worker in self.workers.values() for pid in worker.family()}

    def _check_jobs(self) -> None:
        recovery.vouch_for(self.name, self._living)
        for pid in recovery.fail_overdue(self.name):
            if pid in self._living():
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(pid).kill()
