import errno
import threading

import pytest
from django.test import Client

from publius.api import waiting
from publius.corpora.models import Corpus
from tests.api.conftest import Caller

PROSE = "The cat sat down. The dog sat up."


def test_a_token_works_until_it_is_revoked(account):
    ann = account("ann")
    assert ann.get("/account")["name"] == "ann"
    [token] = ann.get("/tokens")["items"]
    assert set(token) == {"id", "created", "name", "last_used"}
    ann("delete", f"/tokens/{token['id']}")
    assert "Bearer" in ann.get("/account", 401)["detail"]


def test_a_session_is_no_token(sign_in):
    response = sign_in("ann").post("/api/corpora", {}, content_type="application/json")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://testserver:8001"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Referer": "http://testserver.elsewhere.example/"},
    ],
)
def test_personal_mode_refuses_other_sites(db, headers):
    client = Client(headers=headers)
    assert client.post("/api/corpora", "{}", content_type="text/plain").status_code == 403
    assert client.get("/api/corpora").status_code == 403
    assert not Corpus.objects.exists()


def test_personal_mode_answers_its_own_docs_page(db):
    own = {
        "Origin": "http://testserver",
        "Sec-Fetch-Site": "same-origin",
        "Referer": "http://testserver/api/docs",
    }
    Caller(Client(enforce_csrf_checks=True, headers=own)).post("/corpora", 201)


def test_quotas_are_stated_and_kept(account):
    ann = account("ann", job_quota=1, storage_quota=1_000)
    assert "storage quota" in ann.post("/texts", 429, text=PROSE * 100)["detail"]
    assert ann.get("/corpora")["count"] == 0
    ann.post("/texts", text=PROSE)
    assert "unfinished jobs" in ann.post("/texts", 429, text=PROSE)["detail"]
    used = {"stored_bytes": len(PROSE), "storage_quota": 1_000, "unfinished_jobs": 1, "job_quota": 1}
    assert ann.get("/account") == {"name": "ann", **used}


def test_a_reader_writes_but_changes_nothing(account):
    ann, bob = account("ann"), account("bob")
    corpus = ann.post("/texts", text=PROSE, author="Ann")["corpus"]
    readers = f"/corpora/{corpus}/readers"
    assert ann("patch", readers, {"add": ["bob", "eve"]}, 422)["errors"][0]["field"] == "add"
    assert ann("patch", readers, {"add": ["bob"]})["readers"] == ["bob"]
    chain = bob.post("/generate", corpus=corpus)["voices"][0]["chain"]
    assert bob.post("/generate", chains=[chain])["samples"]
    assert bob.get(f"/chains/{chain}")["job"] is None
    assert bob.get(f"/corpora/{corpus}")["readers"] == []
    assert bob.faults("/texts", corpus=corpus, text=PROSE) == ["corpus"]
    for address in (f"/corpora/{corpus}", f"/chains/{chain}"):
        bob("delete", address, status=404)
    ann("patch", readers, {"remove": ["bob"]})
    assert bob.faults("/generate", chains=[chain]) == ["chains"]
    assert bob.faults("/generate", corpus=corpus) == ["corpus"]


def test_pages_of_a_list_lead_to_one_another(api):
    made = [api.post("/corpora", name=str(number))["name"] for number in range(5)]
    address, seen = "/corpora?limit=2", []
    while address:
        page = api.get(address)
        assert page["count"] == 5
        address, seen = page["next"], seen + [corpus["name"] for corpus in page["items"]]
    assert seen == made[::-1]
    assert api.get("/corpora?limit=0", 422)["errors"][0]["field"] == "limit"
    for wait in ("61", "nan"):
        assert api.get(f"/corpora/{page['items'][0]['id']}?wait={wait}", 422)["errors"][0]["field"] == "wait"


def test_every_refusal_is_json(api, monkeypatch):
    assert "not JSON" in api("post", "/corpora", '{"name": "\\ud800"}', 400)["detail"]
    assert "JSON object" in api("post", "/corpora", "[1]", 422)["detail"]
    assert api.faults("/corpora", nmae="A", name="\0") == ["name", "nmae"]
    assert "last slash" in api.get("/corpora/", 404)["detail"]
    assert "POST" in api.get("/generate", 405)["detail"]

    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr("publius.files._publish", fill_the_disk)
    assert "disk is full" in api.post("/texts", 507, text=PROSE)["detail"]


def test_a_request_that_may_not_wait_is_told_to_come_back(api, voices, monkeypatch):
    api.post("/generate?wait=0", 409, corpus=voices)
    monkeypatch.setattr(waiting, "_places", threading.Semaphore(0))
    response = api.client.post("/api/generate", {"corpus": voices}, content_type="application/json")
    assert (response.status_code, response["Retry-After"]) == (409, "1")
