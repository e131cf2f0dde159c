"""Running a job and recording how it ended."""

import json
import logging
import threading
import time
from contextlib import suppress
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.core.serializers.json import DjangoJSONEncoder
from django.db import DatabaseError, close_old_connections, connections
from django.utils import timezone

from chains.errors import InputError
from publius.errors import DISK_FULL, is_disk_full
from publius.jobs.models import Job
from publius.jobs.registry import HANDLERS
from publius.jobs.scheduling import claim_next

logger = logging.getLogger(__name__)

REPORT_EVERY_SECONDS = 0.25
SMALLER = "Try fewer or shorter texts, or a lower order."


class Cancelled(Exception):
    """The job was cancelled, deleted or given to another worker."""


class Reporter:
    """The `Progress` that a handler is given."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.due = 0.0
        self.cancelled = False
        self.thread = threading.current_thread()
        self.connection = connections["default"]

    def __call__(self, stage: str, done: float) -> None:
        # Another thread's write would wait on the handler's transaction, which in turn waits on that thread.
        blocked = self.connection.in_atomic_block and threading.current_thread() is not self.thread
        if not self.cancelled and not blocked and time.monotonic() >= self.due:
            self.due = time.monotonic() + REPORT_EVERY_SECONDS
            with suppress(DatabaseError):  # a missed report is no reason to lose the work
                share = min(1.0, max(0.0, float(done)))
                self.cancelled = not self.job.this_attempt().update(stage=stage, progress=share)
        if self.cancelled:
            raise Cancelled


def run_waiting(quick: bool) -> None:
    """What a worker does when nudged: run jobs until the queue is empty."""
    while True:
        close_old_connections()
        if (job := claim_next(quick)) is None:
            return
        run(job)


def run(job: Job) -> None:
    outcome: dict[str, Any]
    try:
        result = HANDLERS[job.kind].work(job, Reporter(job))
        json.dumps(result, cls=DjangoJSONEncoder, allow_nan=False)  # what cannot be stored is a failure
        outcome = {"state": Job.State.DONE, "progress": 1, "result": result}
    except Cancelled:
        return
    except Exception as error:
        outcome = {"state": Job.State.FAILED, "message": _reason(job, error)}
    _record(job, outcome)


def _reason(job: Job, error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, ObjectDoesNotExist):
        return "What this job was working on has been deleted."
    if isinstance(error, MemoryError):
        return f"There was not enough memory. {SMALLER}"
    if is_disk_full(error):
        return DISK_FULL
    logger.error("Job %s (%s) failed", job.pk, job.kind, exc_info=error)
    return f"Publius met a fault of its own ({type(error).__name__}). The worker's log has the details."


def _record(job: Job, outcome: dict[str, Any]) -> None:
    """Keep trying while the database is full or away: giving up would leave the job running for ever."""
    while True:
        try:
            job.this_attempt().update(**outcome, stage="", finished=timezone.now())
            return
        except DatabaseError as error:
            if connections["default"].in_atomic_block:
                raise
            logger.warning("Job %s has ended, but that cannot be recorded yet: %s", job.pk, error)
            connections["default"].close()
            time.sleep(2)
