"""The Celery app. A message only says "look at this queue": the job rows are the truth."""

from celery import Celery
from django.conf import settings

BROKER_FILE = settings.HOME / "broker.sqlite3"

app = Celery("publius", fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_enable_prefetch_count_reduction=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_hijack_root_logger=False,
    worker_max_memory_per_child=1_000_000,  # kB: a process gives back what a large job took
    worker_proc_alive_timeout=60,
    worker_lost_wait=1,
)
if settings.REDIS_URL:
    # A busy worker must leave messages for the idle ones.
    app.conf.update(
        broker_url=settings.REDIS_URL,
        # Acknowledgements stay in the worker. One that failed to reach Redis would keep its slot for ever,
        # and a worker with no free slot never listens again.
        broker_transport_options={"ack_emulation": False, "socket_connect_timeout": 2, "max_retries": 0},
        task_acks_late=True,
        worker_prefetch_multiplier=1,
    )
else:
    # There is one worker to a queue, and a prefetch limit would only make it wait between polls.
    app.conf.update(
        broker_url=f"sqla+sqlite:///{BROKER_FILE}",
        broker_transport_options={"connect_args": {"timeout": 30}, "max_retries": 0},
        worker_prefetch_multiplier=0,
    )


@app.task(name="publius.work")
def work(quick: bool) -> None:
    from publius.jobs.running import run_waiting

    run_waiting(quick)
