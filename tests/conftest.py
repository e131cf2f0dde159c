import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real texts and attribution problems, which is not part of the project."""
    if not os.environ.get("PUBLIUS_TEST_DATA"):
        pytest.skip("PUBLIUS_TEST_DATA does not name a folder of real texts")
    return Path(os.environ["PUBLIUS_TEST_DATA"]).resolve()
