import pytest
from django.dispatch import Signal

# pytest may load this file before Django is set up, so models are imported within the fixtures.


@pytest.fixture(autouse=True)
def _only_training_listens(monkeypatch):
    """What other apps do once a corpus settles is for their tests."""
    from publius.corpora import changes
    from publius.training.tasks import retrain

    signal = Signal()
    signal.connect(retrain)
    monkeypatch.setattr(changes, "corpus_settled", signal)


@pytest.fixture
def work(run_jobs, django_capture_on_commit_callbacks):
    """Runs the waiting jobs, all of which must succeed."""

    def work():
        with django_capture_on_commit_callbacks(execute=True):
            jobs = run_jobs()
        assert [job.message for job in jobs if job.state != "done"] == []
        return jobs

    return work


@pytest.fixture
def corpus(owner, work):
    """Two authors, with their chains trained."""
    from publius.corpora import changes
    from tests.corpora.factories import make_corpus

    authors = {"Ann": ["The cat sat down. It slept.", "The cat ran off."], "Bob": ["A dog barked at night."]}
    corpus = make_corpus(owner, authors, questioned=["The cat barked."])
    changes.changed(corpus)
    work()
    corpus.refresh_from_db()
    return corpus
