"""Holding a request until the worker has finished, so that a script needs no loop."""

import threading
from collections.abc import Callable
from time import monotonic, sleep
from typing import Annotated, TypeVar

from pydantic import Field, WithJsonSchema

Found = TypeVar("Found")

USUAL_SECONDS = 30
_DESCRIBED = {"type": "number", "minimum": 0, "maximum": 60, "description": "Seconds to wait for the worker."}
Wait = Annotated[float, Field(ge=0, le=60), WithJsonSchema(_DESCRIBED)]

# A waiting request holds one of the server's threads, and most must stay free for the others.
_places = threading.Semaphore(6)


class Patience:
    """One deadline, for all that a request waits on."""

    def __init__(self, seconds: float) -> None:
        self.deadline = monotonic() + seconds

    def until(self, look: Callable[[], Found], done: Callable[[Found], object]) -> Found:
        """What `look` last found, which is not `done` if time or places ran out."""
        found = look()
        if done(found) or not _places.acquire(blocking=False):
            return found
        try:
            pause = 0.05
            while not done(found) and (left := self.deadline - monotonic()) > 0:
                sleep(min(pause, left))
                found, pause = look(), min(1.5 * pause, 0.5)
            return found
        finally:
            _places.release()
