"""The `publius` command.

Each module here registers its own commands, and imports the library inside them so that `--help` is quick.
"""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module

import typer

from chains.errors import InputError

app = typer.Typer(
    help="Text synthesis and authorship attribution with Markov chains.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    # Publius spreads its own work over the cores, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and little garbage, and nothing need be collected at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    for output in (sys.stdout, sys.stderr):
        output.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
