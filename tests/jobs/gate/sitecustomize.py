"""Python runs this at start-up in the processes of the fault tests.

While the gate is shut, it holds a worker that has trained a chain and is about to publish the file. A test
can then strike in mid-job without racing it.
"""

import os
import sys
import time
from pathlib import Path

GATE = Path(os.environ["TEST_GATE"])


def hold(event, arguments):
    if event == "os.rename" and Path(arguments[1]).parent.parent.name == "chains":
        while GATE.exists():
            GATE.with_name(f"held-{os.getpid()}").touch()
            time.sleep(0.05)


sys.addaudithook(hold)
