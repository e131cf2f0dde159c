"""Kernels compile once, away from the web process, and never inside a request."""

import hashlib
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.signals import request_finished, request_started
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

import chains
from publius.processes import Child
from publius.startup import loading

logger = logging.getLogger(__name__)

# Set unless a web server is preparing: a shell or a test may compile as it goes.
_ready = threading.Event()
_ready.set()
_thread = threading.local()


def is_ready() -> bool:
    return _ready.is_set()


def needs_kernels(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Until the kernels are loaded, answer with a page that sends the same request again once they are.

    What a page cannot send again (a file, a script's request) waits for them instead.
    """

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not is_ready() and request.headers.get("Sec-Fetch-Mode") == "navigate" and not request.FILES:
            fields = [(name, value) for name, values in request.POST.lists() for value in values]
            response = render(request, "getting_ready.html", {"fields": fields}, status=202)
            response["Cache-Control"] = "no-store"
            return response
        _ready.wait()
        return view(request, *args, **kwargs)

    return guarded


def prepare_in_background() -> None:
    _ready.clear()
    request_started.connect(_note_request)
    request_finished.connect(_note_request)
    threading.Thread(target=_prepare, name="kernels", daemon=True).start()


def _prepare() -> None:
    try:
        stamp, fingerprint = settings.HOME / "kernels-compiled", _fingerprint()
        # Compiling holds the interpreter's lock for seconds at a time, so another process fills the cache.
        if not stamp.exists() or stamp.read_text() != fingerprint:
            Child("publius.compiling").process.wait()
        with loading():
            _watch_for_compiling()
            from chains.warmup import warm_up

            warm_up()
        with suppress(OSError):
            stamp.write_text(fingerprint)
    except Exception:
        logger.exception("The kernels could not be prepared, so each will compile on first use")
    finally:
        _ready.set()


def _fingerprint() -> str:
    """Changes whenever numba's cache would go stale."""
    sources = sorted(Path(chains.__file__).parent.rglob("*.py"))
    facts = version("numba"), [(str(source), source.stat().st_mtime_ns) for source in sources]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _note_request(signal: object, **details: object) -> None:
    _thread.in_request = signal is request_started


def _watch_for_compiling() -> None:
    from numba.core import event

    class Watcher(event.Listener):
        def on_start(self, compiling: Any) -> None:
            # Once ready, only a request can be the cause, even when it hands the kernel to a pool's thread.
            if is_ready() or getattr(_thread, "in_request", False):
                name, types = compiling.data["dispatcher"].py_func.__qualname__, compiling.data["args"]
                logger.warning("A kernel compiled inside a request: %s%s", name, types)

        def on_end(self, compiling: Any) -> None:
            pass

    event.register("numba:compile", Watcher())
