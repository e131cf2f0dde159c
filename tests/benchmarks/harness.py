"""What the benchmarks share."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str


# A child's peak memory starts from its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - started
open(sys.argv[1], "w").write(f"{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}")
sys.exit(code)
"""


def data_folder():
    if not os.environ.get("PUBLIUS_TEST_DATA"):
        sys.exit("Set PUBLIUS_TEST_DATA to the folder of real texts; docs/benchmarks.md describes it.")
    return Path(os.environ["PUBLIUS_TEST_DATA"]).resolve()


def timed(function, repeats=3):
    """The best time of several calls, and the last result."""
    seconds = []
    for _ in range(repeats):
        result = None  # Let go of the last one first.
        started = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def run(command, stdin=None):
    """Time a whole process. `stdin` is a path."""
    with tempfile.TemporaryDirectory() as folder, Path(stdin or os.devnull).open("rb") as source:
        report = Path(folder) / "report"
        launch = [sys.executable, "-S", "-c", _LAUNCHER, report, *map(str, command)]
        done = subprocess.run(launch, stdin=source, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
        seconds, peak = report.read_text().split()
    return Run(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024), done.stdout)


def publius(*arguments):
    return [str(Path(sys.executable).with_name("publius")), *map(str, arguments)]


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
