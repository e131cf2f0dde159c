"""The commands that need the database."""

import sys
import time
import uuid
from enum import StrEnum
from typing import Annotated

import typer

from publius.cli import app
from publius.cli.console import notice


class Queue(StrEnum):
    BOTH = "both"
    QUICK = "quick"
    SLOW = "slow"


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback turns accounts on.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    browser: Annotated[bool, typer.Option(help="Open the address in a browser.")] = True,
    worker: Annotated[bool, typer.Option(help="Run a worker beside the web server.")] = True,
) -> None:
    """Start the web app and its worker."""
    from publius import server

    server.serve(host.strip("[]") or "0.0.0.0", port, browser=browser, worker=worker)


@app.command()
def worker(queue: Annotated[Queue, typer.Option(help="Which jobs to take.")] = Queue.BOTH) -> None:
    """Run jobs for a web app that shares this database, broker and storage."""
    from publius import startup

    with startup.until_stopped():
        startup.set_up_django()
        from publius.jobs.supervisor import Supervisor

        queues = [False, True] if queue is Queue.BOTH else [queue is Queue.QUICK]
        with Supervisor(uuid.uuid4().hex, queues):
            notice("Waiting for jobs. Press Ctrl-C to stop.")
            while True:
                time.sleep(3600)


@app.command()
def administrator(
    name: Annotated[str, typer.Argument(help="The name to sign in with.")],
    email: Annotated[str, typer.Option(help="Where to send a link if the password is forgotten.")] = "",
) -> None:
    """Create an administrator and turn accounts on. The first one receives all that is already stored.

    Given the name of an administrator who exists, set a new password.
    """
    from publius import startup

    startup.set_up_django()
    from publius.accounts.administrators import appoint

    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    if appoint(name, password, email):
        notice(f"{name} is an administrator. If Publius is running without sign-in, restart it.")
    else:
        notice(f"{name} has a new password.")
