"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the stage's name and the share of the whole that is done. It may raise to cancel the work."""


def silent(stage: str, done: float) -> None:
    """The default: report to no one."""


def portion(progress: Progress, start: float, stop: float) -> Progress:
    """Report a step that takes the whole from `start` to `stop`."""
    return lambda stage, done: progress(stage, start + done * (stop - start))
