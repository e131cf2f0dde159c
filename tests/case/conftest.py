import pytest

from chains import attribution, case
from tests.attribution.authors import NAMES, corpus


@pytest.fixture(scope="session")
def known():
    return corpus(NAMES[:4], works=3, words=1200)


@pytest.fixture(scope="session")
def fit(known):
    return attribution.fit(known)


@pytest.fixture(scope="session")
def concordance(known):
    return case.Concordance.of(known)
