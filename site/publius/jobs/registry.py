"""The kinds of job. Each app registers its own in its `tasks.py`."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from chains.progress import Progress
from publius.jobs.models import Job

Work = TypeVar("Work", bound=Callable[[Job, Progress], Any])


class Handler(NamedTuple):
    work: Callable[[Job, Progress], Any]
    quick: bool


HANDLERS: dict[str, Handler] = {}


def handler(kind: str, *, quick: bool = False) -> Callable[[Work], Work]:
    """Register work under a name. It is run again if its worker dies, so it must be safe to repeat.

    `quick` work takes a few seconds while someone waits, and has its own queue.
    """

    def register(work: Work) -> Work:
        HANDLERS[kind] = Handler(work, quick)
        return work

    return register
