from tests.corpora.conftest import _only_training_listens, corpus, work  # noqa: F401
