"""Getting a process ready to serve or to work."""

import errno
import gc
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from chains.errors import InputError
from publius.environment import needs_shared_extra
from publius.home import ACCOUNTS_MARKER, data_folder

MIGRATION_LOCK = int.from_bytes(b"publius")


def set_up_django() -> None:
    """Load the site, and bring the database up to date if it is not."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "publius.settings"
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import call_command
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    try:
        django.setup()
    except ImproperlyConfigured as error:
        missing = isinstance(error.__context__, ImportError) and "psycopg" in str(error)
        raise InputError(needs_shared_extra("DATABASE_URL") if missing else str(error)) from None
    try:
        with _one_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", interactive=False, verbosity=0)
            _keep_accounts_on()
    except OperationalError as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(f"The database cannot be used ({cause}): check DATABASE_URL and the disk.") from None


@contextmanager
def loading() -> Iterator[None]:
    """What imports create lasts as long as the process, so the garbage collector need never look at it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _keep_accounts_on() -> None:
    """A restored or shared database can have an administrator of whom this data folder has not heard."""
    from django.conf import settings

    from publius.accounts.models import User

    if not settings.ACCOUNTS and User.objects.filter(is_superuser=True).exists():
        (settings.HOME / ACCOUNTS_MARKER).touch()
        settings.ACCOUNTS = True


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Web servers and workers often start together, and only one may migrate."""
    from django.db import connection

    with FileLock(data_folder() / "migrate.lock"):
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            connection.close()  # which frees the advisory lock


@contextmanager
def sole_server() -> Iterator[None]:
    """Hold the data folder. The system frees the lock however this process ends."""
    folder = data_folder()
    lock = FileLock(folder / "serve.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        address = folder / "address"
        where = f" at {address.read_text()}" if address.exists() else ""
        raise InputError(
            f"Publius is already running{where} on the data in {folder}: "
            "use that one, stop it, or set PUBLIUS_HOME to another folder."
        ) from None
    try:
        yield
    finally:
        lock.release()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use by another program: choose another with --port."
            ) from None
        raise InputError(
            f"Cannot listen on {host} port {port} ({error.strerror}): check --host and --port."
        ) from None


def allow_many_open_files() -> None:
    """Django holds every file of an upload open, and the usual allowance is 1,024 or fewer."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl-C and SIGTERM both end the block in good order."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
