from typing import get_args

import networkx
import pytest

from chains.markov.answers import QUESTIONS
from publius.api.routes.lab import LabQuestion


def shares(answer):
    return {row["state"]: row["share"]["exact"] for row in answer["classes"][0]["shares"]}


def test_a_matrix_answers_every_question(api):
    chain = api.post("/lab/chains", 201, states=["sun", "rain"], matrix=[[0.8, 0.2], ["1/3", "2/3"]])["id"]
    answers = f"/lab/chains/{chain}/answers"
    assert shares(api.post(answers, question="long_run")) == {"sun": "5/8", "rain": "3/8"}
    assert set(get_args(LabQuestion.model_fields["question"].annotation)) == set(QUESTIONS)
    for question in QUESTIONS.keys() - {"estimates"}:
        assert api.post(answers, question=question, start="sun", sequence="sun rain")["sentence"]
    assert api.faults(answers, question="times", start="sun", target="snow") == ["target"]
    assert api.get(f"/lab/chains/{chain}/export").startswith(b",sun,rain")
    example = api.get("/lab/examples")["items"][0]["id"]
    assert api.post(f"/lab/chains/{example}/answers", question="structure")["sentence"]


def test_a_bad_matrix_is_refused_until_it_is_mended(api):
    assert api.faults("/lab/chains", matrix=[[1], [0, 1]]) == ["matrix.0"]
    assert api.faults("/lab/chains", matrix=[[0.5, 0.2], [0.1, 0.1]]) == ["matrix"]
    assert api.get("/lab/chains")["count"] == 0
    assert api.post("/lab/chains", matrix=[[0.5, 0.2], [0.1, 0.1]], normalise=True)["size"] == 2


def test_a_large_chain_is_read_and_answered_by_the_worker(api):
    ring = "\n".join(f"s{state},s{(state + 1) % 1_000}" for state in range(1_000))
    chain = api.upload("/lab/chains/uploads", {"ring.csv": ring}, "file", kind="edges")
    assert (chain["name"], chain["size"], chain["job"]["state"]) == ("ring", 1_000, "done")
    answers, asked = f"/lab/chains/{chain['id']}/answers", {"question": "long_run", "rows": 1_000}
    api.post(f"{answers}?wait=0", 409, **asked)
    found = api.post(answers, **asked)["classes"][0]["shares"]
    assert [row["share"]["value"] for row in found] == pytest.approx([0.001] * 1_000)


def test_pagerank_agrees_with_networkx(api):
    links = [("a", "b"), ("b", "c"), ("c", "a"), ("a", "c"), ("c", "d")]
    source = "\n".join(map(",".join, links))
    web = api.post("/lab/webs", links=source, damping=0.7, words="a: fish\nd: fish and chips")
    expected = networkx.pagerank(networkx.DiGraph(links), 0.7, tol=1e-12)
    assert {row["page"]: row["rank"] for row in web["top"]} == pytest.approx(expected)
    assert api.get(f"/lab/webs/{web['id']}/ranks?offset=1&limit=2")["items"] == web["top"][1:3]
    assert [row["page"] for row in api.get(f"/lab/webs/{web['id']}/ranks?q=chips")["items"]] == ["d"]
    assert api.upload("/lab/webs/uploads", {"links.csv": source}, "file", damping=0.7)["top"] == web["top"]
    assert api.faults("/lab/webs", links=" ") == ["links"]
