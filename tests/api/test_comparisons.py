import pytest

from publius.comparisons import asking
from publius.corpora.models import Corpus
from tests.comparisons.voices import CAPTAIN, DETECTIVE, KNOWN, LADY, UNSEEN
from tests.corpora.factories import zipped


@pytest.fixture
def corpus(api):
    files = {
        f"{name}/{number}.txt": work for name, works in KNOWN.items() for number, work in enumerate(works)
    }
    return api.upload("/uploads", {"known.zip": zipped(files | {"questioned/note.txt": UNSEEN[LADY]})})[
        "corpus"
    ]


def test_a_text_is_attributed_and_a_suspect_tested(api, owner, corpus):
    asked = {"corpus": corpus, "text": UNSEEN[CAPTAIN]}
    found = api.post("/comparisons", 201, **asked)
    assert (found["finished"], found["best"], found["likelihoods"][0]["name"]) == (True, CAPTAIN, CAPTAIN)
    assert found["attribution"] == asking.compare(owner, Corpus.objects.get(), pasted=UNSEEN[CAPTAIN]).verdict
    assert found["sentence"] == found["attribution"]["sentence"]

    barred = api.post("/comparisons", **asked, closed=True, priors={CAPTAIN: 0})
    assert barred["verdict"] in (DETECTIVE, LADY)
    ratios = [api.post("/comparisons", **asked, suspect=name)["log10_ratio"] for name in (CAPTAIN, LADY)]
    assert ratios[0] > 0 > ratios[1]

    for field, more in [
        ("text", {"text": " "}),
        ("candidates", {"candidates": [LADY]}),
        ("candidates", {"candidates": [LADY, "Nobody"]}),
        ("priors", {"priors": {"Nobody": 2}}),
        ("suspect", {"suspect": LADY, "closed": True}),
    ]:
        assert api.faults("/comparisons", **asked | more) == [field]

    api.post("/texts", corpus=corpus, text=UNSEEN[DETECTIVE], author=DETECTIVE)
    again = api.post(f"/comparisons/{found['id']}/again")
    assert (again["best"], again["outdated"]) == (CAPTAIN, False)
    assert api.get(f"/comparisons/{found['id']}")["outdated"]


def test_batches_of_files_and_of_the_questioned_texts(api, corpus):
    files = {"a.txt": UNSEEN[CAPTAIN], "b.txt": UNSEEN[DETECTIVE], "c.txt": ""}
    batch = api.upload("/batches/uploads", files, corpus=corpus, closed=True)
    assert [refused["name"] for refused in batch["refused"]] == ["c.txt"]
    rows = api.get(f"/batches/{batch['id']}/comparisons?sort=-best")["items"]
    assert [(row["name"], row["verdict"]) for row in rows] == [("b.txt", DETECTIVE), ("a.txt", CAPTAIN)]
    assert api.get(f"/batches/{batch['id']}/csv").startswith(b"text,best,verdict,probability")

    lone = api.post("/batches", corpus=corpus)
    assert [row["best"] for row in api.get(f"/batches/{lone['id']}/comparisons")["items"]] == [LADY]
    api("delete", f"/batches/{batch['id']}")
    assert [row["id"] for row in api.get("/batches")["items"]] == [lone["id"]]
