"""A child process: the Celery worker for one queue."""

import os
import sys
import warnings

from publius.processes import become_child
from publius.startup import loading


def main(quick: bool) -> None:
    become_child(niceness=5 if quick else 10)
    import django

    with loading():
        django.setup()
    from celery.exceptions import SecurityWarning
    from django.conf import settings

    from publius.celery import app
    from publius.jobs import broker
    from publius.jobs.scheduling import pool_size

    # Celery warns about root, and about any member of `sudo`, with advice that `publius` has no option for.
    warnings.simplefilter("ignore", SecurityWarning)
    if not settings.REDIS_URL:
        from kombu.transport.sqlalchemy import Channel, Transport

        Transport.polling_interval = 0.1 if quick else 0.25
        broker.prepare()
        # SQLite connections must not cross a fork, and the pool's processes send nudges too.
        os.register_at_fork(after_in_child=Channel._engines.clear)
    app.Worker(
        hostname=f"{broker.QUEUES[quick]}-{os.getpid()}",
        queues=[broker.QUEUES[quick]],
        concurrency=pool_size(),
        pool_cls="prefork" if sys.platform == "linux" else "threads",
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


if __name__ == "__main__":
    main(quick=sys.argv[1] == "quick")
