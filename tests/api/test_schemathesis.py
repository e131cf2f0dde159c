"""Generated requests, good and bad, against an account that has some of everything.

PUBLIUS_FUZZ_EXAMPLES gives the number for each operation in a longer run, which is then random.
"""

import os
import threading
from contextlib import suppress
from uuid import UUID

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from publius.accounts.models import ApiToken
from tests.world import make_world

LONG_RUN = int(os.environ.get("PUBLIUS_FUZZ_EXAMPLES", 0))


@pytest.fixture
def one_connection():
    """As under Django's own test client, so that requests see the test's transaction."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def real_ids(world):
    """Random ids would get no further than 404."""
    rows = vars(world) | {"upload": world.table, "token": ApiToken.objects.first()}
    ids = {name: str(row.pk) for name, row in rows.items() if hasattr(row, "pk")}
    return {
        **{f"{name}{ending}": pk for name, pk in ids.items() for ending in ("_id", "_ids")},
        **{name: ids[name] for name in ("corpus", "author", "chain")},
        "chains": ids["chain"],
    }


def with_ids(value, ids, name=""):
    if isinstance(value, dict):
        return {key: with_ids(item, ids, key) for key, item in value.items()}
    if isinstance(value, list):
        return [with_ids(item, ids, name) for item in value]
    with suppress(ValueError):
        if isinstance(value, str) and name in ids and UUID(value):
            return ids[name]
    return value


def test_no_request_finds_a_server_error(sign_in, run_jobs, one_connection, monkeypatch, settings, subtests):
    settings.ALLOWED_HOSTS = ["localhost"]
    monkeypatch.setattr("publius.api.waiting._places", threading.Semaphore(0))
    monkeypatch.setattr("publius.corpora.gutenberg.import_books", lambda *_: None)  # it would download
    world = make_world(sign_in("ann").user, run_jobs, "Fuzz")
    ids, answered = real_ids(world), set()
    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", WSGIHandler())
    operations = [result.ok() for result in schema.get_all_operations()]

    def attempt(case):
        case.path_parameters = {name: ids.get(name, str(world.lab_chain.pk)) for name in case.path_parameters}
        case.query, case.body = with_ids(case.query, ids), with_ids(case.body, ids)
        with transaction.atomic():
            response = case.call(headers={"Authorization": f"Bearer {world.secret}"})
            case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
            if response.status_code < 300:
                answered.add(case.operation.label)
            if LONG_RUN:
                assert not [job.kind for job in run_jobs() if "fault of its own" in job.message]
            transaction.set_rollback(True)

    limits = hypothesis.settings(
        max_examples=LONG_RUN or 5,
        derandomize=not LONG_RUN,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    for operation in operations:
        good, bad = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)
        with subtests.test(operation.label):
            limits(hypothesis.given(good | bad)(attempt))()
    assert len(answered) > len(operations) * 2 / 3
