import pytest


@pytest.fixture
def job_doing(owner, monkeypatch):
    """Queues a job whose handler is `work(job, progress)`."""
    from publius.jobs.queue import enqueue
    from publius.jobs.registry import HANDLERS, Handler

    def job_doing(work=lambda job, progress: None, user=owner, title="Work", quick=False, **arguments):
        kind = f"test.{id(work)}.{quick}"
        monkeypatch.setitem(HANDLERS, kind, Handler(work, quick))
        return enqueue(user, kind, title, arguments, subject="a subject", url="/result/")

    return job_doing
