import pytest

# Django is not yet set up when this file is loaded, so the fixtures import what they need.


@pytest.fixture
def unfitted(owner):
    from tests.comparisons.voices import CAPTAIN, KNOWN, LADY, UNSEEN
    from tests.corpora.factories import make_corpus

    return make_corpus(owner, KNOWN, questioned=[UNSEEN[CAPTAIN], UNSEEN[LADY]])


@pytest.fixture
def settle(run_jobs):
    from publius.corpora.changes import changed

    def settle(corpus):
        changed(corpus)
        assert {job.state for job in run_jobs()} <= {"done"}
        corpus.refresh_from_db()
        return corpus

    return settle


@pytest.fixture
def corpus(unfitted, settle):
    return settle(unfitted)


@pytest.fixture
def finish(run_jobs):
    """Runs the jobs, and returns the comparison or batch as it then is."""

    def finish(inquiry):
        assert [job.message for job in run_jobs() if job.state != "done"] == []
        return type(inquiry).objects.get(pk=inquiry.pk)

    return finish
