"""With no sign-in, the guards are all that stands between the texts and other people."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from chains.errors import InputError
from publius.accounts import quotas
from publius.accounts.administrators import appoint
from publius.accounts.models import User
from publius.corpora.models import Corpus
from publius.home import ACCOUNTS_MARKER
from tests.corpora.factories import make_corpus

PASSWORD = "a long walk home"


@pytest.mark.parametrize(
    ("asked", "status"),
    [
        ({}, 200),
        ({"HTTP_HOST": "localhost:8000"}, 200),
        ({"HTTP_HOST": "[::1]:8000", "REMOTE_ADDR": "::1"}, 200),
        ({"HTTP_SEC_FETCH_SITE": "same-origin", "HTTP_ORIGIN": "http://testserver"}, 200),
        ({"REMOTE_ADDR": "192.0.2.7"}, 403),
        ({"REMOTE_ADDR": ""}, 403),
        ({"HTTP_HOST": "rebound.example"}, 400),
        ({"HTTP_HOST": "localhost.rebound.example"}, 400),
        ({"HTTP_X_FORWARDED_FOR": "127.0.0.1"}, 403),
        ({"HTTP_X_FORWARDED_HOST": "localhost"}, 403),
        ({"HTTP_FORWARDED": "for=192.0.2.7"}, 403),
        ({"HTTP_X_REAL_IP": "192.0.2.7"}, 403),
        ({"HTTP_VIA": "1.1 proxy"}, 403),
        ({"HTTP_SEC_FETCH_SITE": "cross-site"}, 403),
        ({"HTTP_SEC_FETCH_SITE": "same-site"}, 403),
        ({"HTTP_ORIGIN": "http://testserver:9000"}, 403),
        ({"HTTP_ORIGIN": "null"}, 403),
    ],
    ids=str,
)
def test_only_the_person_at_this_computer_is_answered(client, owner, asked, status):
    Corpus.objects.create(owner=owner, name="Diaries")
    response = client.get("/", **asked)
    assert (response.status_code, "Diaries" in response.text) == (status, status == 200)


def test_a_form_needs_its_token(client, owner):
    client.handler.enforce_csrf_checks = True
    assert client.post(reverse("corpora:paste"), {"pasted": "Some words."}).status_code == 403
    assert not Corpus.objects.exists()


@pytest.mark.parametrize("page", ["accounts:home", "accounts:sign-in", "accounts:join", "admin:login"])
def test_there_are_no_account_pages(client, owner, page):
    assert client.get(reverse(page)).status_code == 404


def test_there_are_no_quotas(owner, settings):
    settings.STORAGE_QUOTA = settings.JOB_QUOTA = 0
    quotas.check_storage(owner, 1)
    quotas.check_jobs(owner)


def by_django(name, password):
    call_command("createsuperuser", username=name, email="", interactive=False, verbosity=0)


@pytest.mark.parametrize("make", [appoint, by_django])
def test_the_first_administrator_receives_what_was_stored(owner, settings, make):
    make_corpus(owner, {"Ann": ["The cat sat."]})
    make("ada", PASSWORD)
    make("bea", PASSWORD)
    assert Corpus.objects.get().owner.username == "ada"
    assert sorted(User.objects.filter(is_superuser=True).values_list("username")) == [("ada",), ("bea",)]
    assert (settings.HOME / ACCOUNTS_MARKER).exists()


def test_a_server_still_running_without_sign_in_stops_taking_texts(client, owner):
    appoint("ada", PASSWORD)
    response = client.post(reverse("corpora:paste"), {"pasted": "Some words."})
    assert (response.status_code, User.objects.count()) == (503, 1)
    assert "Restart" in response.text


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [("ada", "password", "too common"), ("(owner)", PASSWORD, "valid username"), ("sam", PASSWORD, "exists")],
)
def test_a_refused_administrator_changes_nothing(owner, settings, name, password, cause):
    User.objects.create_user("sam")
    with pytest.raises(InputError, match=cause):
        appoint(name, password)
    assert not User.objects.filter(is_superuser=True).exists()
    assert not (settings.HOME / ACCOUNTS_MARKER).exists()


def test_an_administrator_can_be_given_a_new_password(db):
    assert appoint("ada", PASSWORD)
    assert not appoint("ada", "another long walk")
    assert User.objects.get().check_password("another long walk")
