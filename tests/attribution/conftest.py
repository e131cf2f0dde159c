import pytest

from chains import attribution
from tests.attribution.authors import corpus


@pytest.fixture(scope="session")
def known():
    return corpus()


@pytest.fixture(scope="session")
def fit(known):
    return attribution.fit(known)
