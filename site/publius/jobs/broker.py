"""Waking the workers. A lost nudge costs only time: supervisors send more while any job waits."""

import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from django.conf import settings
from django.db import transaction
from filelock import FileLock

logger = logging.getLogger(__name__)

QUEUES = {False: "publius", True: "publius-quick"}

# Sent from a thread of their own, so that no page waits on a broker that is slow or down.
_sender = ThreadPoolExecutor(1, thread_name_prefix="nudges")
_prepared = False


def nudge(quick: bool) -> None:
    transaction.on_commit(lambda: _sender.submit(_send, quick))


def answers() -> bool:
    if not settings.REDIS_URL:
        return True
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, retry=None) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def prepare() -> None:
    """Create the embedded broker's tables and queues, which kombu does not do safely from two processes."""
    global _prepared
    if _prepared or settings.REDIS_URL:
        return
    from publius.celery import BROKER_FILE, app

    with FileLock(f"{BROKER_FILE}.lock"):
        _execute("PRAGMA journal_mode=WAL")
        with app.connection_for_write() as connection:
            for name in QUEUES.values():
                connection.default_channel.queue_declare(name)
    _prepared = True


def prune() -> None:
    """Kombu's SQLite transport keeps delivered messages for ever."""
    if not settings.REDIS_URL:
        prepare()
        _execute("DELETE FROM kombu_message WHERE NOT visible")


def _execute(statement: str) -> None:
    from publius.celery import BROKER_FILE

    with closing(sqlite3.connect(BROKER_FILE, timeout=30, isolation_level=None)) as database:
        database.execute(statement)


def _send(quick: bool) -> None:
    from publius.celery import work

    try:
        prepare()
        work.apply_async([quick], queue=QUEUES[quick])
    except Exception as error:
        logger.warning("The broker did not answer, so jobs will wait until it does: %s", error)
