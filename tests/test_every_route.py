"""What must hold on every route. A new one is covered, or fails for want of a row to open it."""

from contextlib import contextmanager

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.test import Client

from tests.routes import Call, Map, routes, send
from tests.world import make_world

MARK = "Quetzalwick"
# Opened by a secret that the owner hands out, or by an administrator. Here they are tried with ids.
BY_OTHER_RIGHT = ("accounts:shared", "accounts:invited", "accounts:reset", "admin:")


@pytest.fixture
def settle_in(sign_in, run_jobs):
    def settle_in(name, mark, size=1):
        client = sign_in(name)
        client.world = make_world(client.user, run_jobs, mark, size)
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {client.world.secret}"
        client.map = Map(client.world, client)
        return client

    return settle_in


def address_of(route, client):
    if route.name.startswith(BY_OTHER_RIGHT):
        return client.map.guess(route)
    address = client.map.address(route)
    assert address, f"Nothing opens {route}: add a row to tests/world.py, or a word to tests/routes.py"
    return address


def all_rows(written=None):
    """Of every table, or of those that the statements in `written` name."""
    tables = apps.get_models(include_auto_created=True)
    return {
        model.__name__: set(map(repr, model._base_manager.values_list()))
        for model in tables
        if written is None or f'"{model._meta.db_table}"' in written
    }


def all_files():
    return {(path, path.read_bytes()) for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}


@contextmanager
def statements():
    seen = []
    with connection.execute_wrapper(lambda run, sql, *rest: seen.append(sql) or run(sql, *rest)):
        yield seen


def is_turned_away(response):
    return response.status_code in (401, 403, 404, 405) or (
        response.status_code == 302 and ("/sign-in/" in response.url or "/login/" in response.url)
    )


def test_no_one_else_finds_or_changes_anything_of_the_owners(settle_in):
    ann = settle_in("ann", MARK)
    anns_rows, anns_files = all_rows(), all_files()
    bob, stranger = settle_in("bob", "Plain"), Client()
    before, ids = all_rows(), [str(pk) for pk in ann.map.ids]
    owners_saw = set()

    def intrude(client, call):
        def look_for_changes():
            written = " ".join(sql for sql in seen if not sql.startswith("SELECT"))
            for table, rows in all_rows(written).items():
                assert anns_rows[table] <= rows, call
                # An id that was typed as a name is harmless. A job's arguments hold real ones as text.
                secrets = [MARK, *map(repr, ids if table == "Job" else ann.map.ids)]
                assert not [row for row in rows - before[table] for one in secrets if one in row], call

        with statements() as seen:
            response = send(client, call, look_for_changes)
        assert response.status_code < 500, call
        shown = f"{response.headers} {response.cookies} {response.body.decode(errors='replace')}"
        assert MARK.lower() not in shown.lower(), call
        assert not [pk for pk in ids if pk in shown and pk not in str(call)], call
        return response

    for route in routes():
        address = address_of(route, ann)
        # A wrong link to reset a password gets a page that says so.
        is_anns = any(pk in address for pk in ids) and route.name != "accounts:reset"
        for call in ann.map.calls(route, address, ann.world, ann.world):
            if call.method == "GET" or not call.is_form or route.name.startswith("api:"):
                own = send(ann, call)
                owners_saw |= {route.name} if MARK.encode() in own.body else set()
                # Or a refusal of the others would prove nothing.
                if route.name.removeprefix("api:") in ann.map.operations and call.method != "DELETE":
                    assert own.status_code < 300, (call, own.body)
            for client in (stranger, bob):
                response = intrude(client, call)
                assert is_turned_away(response) or not is_anns, call
        if not route.name.startswith(BY_OTHER_RIGHT):
            for call in bob.map.calls(route, address_of(route, bob), bob.world, ann.world):
                if any(pk in str(call) for pk in ids):
                    intrude(bob, call)

    assert anns_files <= all_files()
    assert {"corpora:text", "comparisons:comparison", "lab:web", "jobs:home", "api:get_prose"} <= owners_saw


def test_queries_do_not_grow_with_the_data_and_looking_changes_nothing(settle_in):
    small, large = settle_in("ann", "Small"), settle_in("bob", "Large", size=2)

    def count(client, route):
        call = Call("GET", address_of(route, client))
        send(client, call)  # fills the caches
        with statements() as seen:
            send(client, call)
        assert not [sql for sql in seen if sql.startswith(("INSERT", "DELETE"))], call
        return len(seen)

    writing = {f"api:{name}" for name, (method, _) in small.map.operations.items() if method != "GET"}
    counts = {
        route.name: (count(small, route), count(large, route))
        for route in routes()
        if not route.name.startswith("admin:") and route.name not in writing
    }
    assert {name: pair for name, pair in counts.items() if pair[1] > pair[0]} == {}
