"""Running a job and recording how it ended."""

import json
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.core.serializers.json import DjangoJSONEncoder
from django.db import (
    DatabaseError,
    IntegrityError,
    InterfaceError,
    OperationalError,
    close_old_connections,
    connections,
)
from django.utils import timezone

from chains.errors import InputError
from publius.errors import DISK_FULL, StorageUnavailable, is_disk_full
from publius.jobs.models import Job
from publius.jobs.registry import HANDLERS
from publius.jobs.scheduling import claim_next

logger = logging.getLogger(__name__)

REPORT_EVERY_SECONDS = 0.25
SMALLER = "Try fewer or shorter texts, or a lower order."
# A lost connection, a deadlock, or a row that was deleted under the job.
PASSING_FAULTS = (OperationalError, InterfaceError, IntegrityError, StorageUnavailable)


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
    try:
        result = HANDLERS[job.kind].work(job, Reporter(job))
        json.dumps(result, cls=DjangoJSONEncoder, allow_nan=False)  # what cannot be stored is a failure
        _persist(partial(_end, job, Job.State.DONE, progress=1, result=result))
    except Cancelled:
        pass
    except Exception as error:
        _persist(partial(_fail_or_requeue, job, error))
    _persist(job.let_go)


def _fail_or_requeue(job: Job, error: Exception) -> None:
    if not job.this_attempt().exists():  # it was cancelled, and tripped over what was deleted with it
        return
    if isinstance(error, PASSING_FAULTS) and not is_disk_full(error) and job.attempts < settings.JOB_ATTEMPTS:
        logger.warning("Job %s (%s) will be tried again: %s", job.pk, job.kind, error.__cause__ or error)
        job.this_attempt().update(state=Job.State.QUEUED, stage="", progress=0)
    else:
        # PostgreSQL stores no NUL and SQLite no lone surrogate, and a reason may quote a file's name.
        reason = _reason(job, error).replace("\0", "").encode(errors="replace").decode()
        _end(job, Job.State.FAILED, message=reason)


def _reason(job: Job, error: Exception) -> str:
    if isinstance(error, InputError | StorageUnavailable):
        return str(error)
    if isinstance(error, ObjectDoesNotExist):
        return "What this job was working on has been deleted."
    if isinstance(error, FileNotFoundError):
        logger.error("Job %s (%s) failed: %s", job.pk, job.kind, error)
        return "A file is missing from the file store. Every server and worker must share the same store."
    if isinstance(error, MemoryError):
        return f"There was not enough memory. {SMALLER}"
    if is_disk_full(error):
        return DISK_FULL
    logger.error("Job %s (%s) failed", job.pk, job.kind, exc_info=error)
    return f"Publius met a fault of its own ({type(error).__name__}). The worker's log has the details."


def _end(job: Job, state: str, **outcome: Any) -> None:
    job.this_attempt().update(state=state, stage="", finished=timezone.now(), **outcome)


def _persist(write: Callable[[], None]) -> None:
    """Keep trying while the database is full or away: giving up would leave the job running for ever."""
    while True:
        try:
            return write()
        except (OperationalError, InterfaceError) as error:
            if connections["default"].in_atomic_block:
                raise
            logger.warning("A job has ended, but that cannot be recorded yet: %s", error)
            connections["default"].close()
            time.sleep(2)
