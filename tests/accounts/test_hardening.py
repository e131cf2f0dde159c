"""The settings, as a new process reads them, and the headers of every page."""

import os
import re
import runpy
import subprocess
import sys

import pytest
from django.core.management import call_command
from django.urls import reverse

from chains.errors import InputError
from publius import hosts
from publius.corpora.editing import create_corpus
from publius.home import ACCOUNTS_MARKER
from tests.servers import ROOT, environment


@pytest.fixture
def read_settings(monkeypatch, tmp_path):
    def read_settings(**variables):
        for name, value in {"PUBLIUS_HOME": str(tmp_path / "home"), **variables}.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(ROOT / "site/publius/settings.py"))

    return read_settings


@pytest.mark.parametrize(
    ("variables", "accounts"),
    [
        ({}, False),
        ({"PUBLIUS_URL": "http://localhost:9000/"}, False),
        ({"PUBLIUS_HOSTS": "127.0.0.2,::1"}, False),
        ({"PUBLIUS_URL": "https://publius.example"}, True),
        ({"PUBLIUS_HOSTS": "localhost, lab-pc"}, True),
        ({"PUBLIUS_HOSTS": "*"}, True),
        ({"PUBLIUS_HOSTS": ".localhost"}, True),
        *(({"PUBLIUS_HOSTS": ",".join(hosts.names_reaching(bind))}, True) for bind in ("0.0.0.0", "::")),
    ],
)
def test_any_name_beyond_this_computer_turns_accounts_on(read_settings, variables, accounts):
    assert read_settings(**variables)["ACCOUNTS"] is accounts


def test_accounts_stay_on_once_there_is_an_administrator(read_settings):
    (read_settings()["HOME"] / ACCOUNTS_MARKER).touch()
    assert read_settings()["ACCOUNTS"]


def test_the_defaults_are_private(read_settings):
    first = read_settings()
    assert not first["DEBUG"]
    assert first["SECRET_KEY"] == read_settings()["SECRET_KEY"]
    assert os.name == "nt" or first["HOME"].stat().st_mode & 0o777 == 0o700
    assert first["SECRET_KEY"] != read_settings(PUBLIUS_HOME=str(first["HOME"] / "other"))["SECRET_KEY"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PUBLIUS_URL", "publius.example"),
        ("PUBLIUS_URL", "https://example.org/publius"),
        ("PUBLIUS_URL", "https://example.org:port"),
        ("PUBLIUS_QUOTA_BYTES", "2GB"),
        ("PUBLIUS_WORKER_PROCESSES", "0"),
        ("DATABASE_URL", "mysql://localhost/publius"),
        ("REDIS_URL", "localhost:6379"),
    ],
)
def test_a_bad_value_is_refused_by_name(read_settings, name, value):
    with pytest.raises(InputError, match=name):
        read_settings(**{name: value})


def test_every_variable_is_in_the_manual():
    source = "".join(
        path.read_text(encoding="utf-8") for top in ("site", "chains") for path in (ROOT / top).rglob("*.py")
    )
    names = set(re.findall(r'"(PUBLIUS_\w+|(?:DATABASE|REDIS|EMAIL)_URL)"', source)) - {"PUBLIUS_SUPERVISOR"}
    names |= {f"PUBLIUS_MAX_{name}" for name in re.findall(r'limit\("(\w+)"', source)}
    manual = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert {name for name in names if f"`{name}`" not in manual} == set()


def test_djangos_deployment_check_is_clean(tmp_path):
    check = subprocess.run(
        [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "DEBUG"],
        env=environment(tmp_path, PUBLIUS_URL="https://publius.example"),
        capture_output=True,
        text=True,
    )
    assert "no issues (0 silenced)" in check.stdout, check.stderr


def test_no_migration_is_missing(db):
    call_command("makemigrations", check=True, dry_run=True)


@pytest.mark.parametrize("address", ["/", "/account/", "/admin/", "/nowhere", "/health"])
def test_the_policy_allows_only_the_sites_own_script(sign_in, address):
    response = sign_in("head", is_staff=True).get(address)
    policy = dict(rule.split(" ", 1) for rule in response["Content-Security-Policy"].split("; "))
    assert policy["script-src"] == policy["default-src"] == "'self'"
    assert policy["frame-ancestors"] == policy["object-src"] == policy["base-uri"] == "'none'"
    assert "private" in response["Cache-Control"]


def test_a_null_character_is_never_a_server_error(client, owner):
    texts = reverse("corpora:texts", args=[create_corpus(owner).pk])
    assert client.get(texts, {"q": "a\0b", "tag": "a\0b"}).status_code < 500


def test_no_template_has_script_that_the_policy_would_block():
    blocked = re.compile(r"<script(?![^>]*(src=\"{%|application/json))|\s(on[a-z]+|hx-on\S*)=\"|javascript:")
    templates = (ROOT / "templates").rglob("*.html")
    assert [path for path in templates if blocked.search(path.read_text(encoding="utf-8"))] == []
