"""Child processes that cannot outlive their parent, however it ends."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil


class Child:
    """Runs a module that calls `become_child`. The pipe to its standard input is its lifeline."""

    def __init__(self, module: str, *arguments: str) -> None:
        self.process = subprocess.Popen(
            # -P keeps a stray `chains.py` in the current folder from being imported.
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            # Not a new session, which Linux would schedule as the web server's equal whatever its niceness.
            process_group=0,
        )

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def family(self) -> set[int]:
        """The ids of the living processes among it and its descendants."""
        living = set()
        with suppress(psutil.NoSuchProcess):
            head = psutil.Process(self.process.pid)
            for member in (head, *head.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    if member.status() != psutil.STATUS_ZOMBIE:
                        living.add(member.pid)
        return living

    def kill(self) -> None:
        _kill_group(self.process.pid)
        self.process.communicate()


def become_child(niceness: int) -> None:
    """Yield the processor to pages, and die with all descendants when the parent's pipe closes."""
    if niceness and sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    elif niceness:
        os.nice(niceness)
    threading.Thread(target=_await_parents_end, args=[os.dup(0)], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)


def _await_parents_end(lifeline: int) -> None:
    os.read(lifeline, 1)
    _kill_group(os.getpid())
    os._exit(1)


def _kill_group(leader: int) -> None:
    with suppress(OSError):  # it has gone already
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)
