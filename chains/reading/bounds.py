"""Limits on one document, and a way to hold native parsers to them."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from chains import limits
from chains.errors import InputError

MARKUP_BYTES = limits.limit("MARKUP_BYTES", 100_000_000)
MARKUP_TAGS = limits.limit("MARKUP_TAGS", 3_000_000)
TEXT_LINES = limits.limit("TEXT_LINES", 10_000_000)
TABLE_ROWS = limits.limit("TABLE_ROWS", 500_000)
PARSER_BYTES = limits.limit("PARSER_BYTES", 1_000_000_000)
PARSER_SECONDS = limits.limit("PARSER_SECONDS", 120)


def megabytes(size: int) -> str:
    return f"{size / 1e6:,g} MB"


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise InputError(
            f"This is over the limit of {megabytes(limits.UPLOAD_BYTES)} for one file; split it."
        )


def check_lines(content: str) -> None:
    """Cleaning needs memory for each line, however short."""
    if len(content) > TEXT_LINES and content.count("\n") > TEXT_LINES:
        raise InputError(f"This is over the limit of {TEXT_LINES:,} lines for one text; split it.")


def check_markup(size: int, tags: int = 0) -> None:
    if size > MARKUP_BYTES or tags > MARKUP_TAGS:
        limit = megabytes(MARKUP_BYTES) if size > MARKUP_BYTES else f"{MARKUP_TAGS:,} tags"
        raise InputError(f"This is over the limit of {limit} of markup; split it or save it as plain text.")


def isolated(parser: Callable[[bytes], Any], data: bytes) -> Any:
    """`parser(data)` in a child process, where a crash or a bomb costs one file. The result goes as JSON."""
    command = [sys.executable, "-P", "-c", f"import {__name__} as b; b._serve()", parser.__module__]
    finished = threading.Event()
    with subprocess.Popen(
        [*command, parser.__name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        threading.Thread(target=_watch, args=(child, finished), daemon=True).start()
        try:
            output = child.communicate(data)[0]
        finally:
            finished.set()
            child.kill()
    if child.returncode:
        raise InputError(
            f"This is damaged, or needs over {megabytes(PARSER_BYTES)} of memory or {PARSER_SECONDS} seconds "
            "to read; split it or save it in another format."
        )
    result, error = json.loads(output)
    if error:
        raise InputError(error)
    return result


def _watch(child: subprocess.Popen[bytes], finished: threading.Event) -> None:
    import psutil

    deadline = time.monotonic() + PARSER_SECONDS
    with suppress(psutil.Error):
        process = psutil.Process(child.pid)
        while not finished.wait(0.02):
            if time.monotonic() > deadline or process.memory_info().rss > PARSER_BYTES:
                child.kill()


def _serve() -> None:
    parser = getattr(import_module(sys.argv[1]), sys.argv[2])
    try:
        answer = parser(sys.stdin.buffer.read()), ""
    except InputError as error:
        answer = None, str(error)
    sys.stdout.write(json.dumps(answer))
