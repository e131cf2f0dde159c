import json

import pytest
from typer.testing import CliRunner

import publius.cli.lab  # noqa: F401
from chains import InputError
from chains.markov.presets import PRESETS, WEB_LINKS, WEB_WORDS
from publius.cli import app


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False).stdout


def test_lab_gives_a_vector_for_each_closed_class():
    found = json.loads(run("lab", "-", "--format", "json", stdin=",a,b,c\na,1,0,0\nb,1/2,0,1/2\nc,0,0,1"))
    assert (found["states"], found["stationary"]) == (["a", "b", "c"], [[1, 0, 0], [0, 0, 1]])


@pytest.mark.parametrize("name", PRESETS)
def test_lab_describes_every_example(name):
    output = run("lab", "--example", name, "--steps", 3, "--ask", "times", "--ask", "methods")
    assert all(
        words in output for words in ("after 3 steps", "Mean return", "GTH elimination", "Spectral gap")
    )


@pytest.mark.parametrize("shares", ["a: 1, b: 3", "1,3", "0,25 0,75", "a 25%\nb 75%"])
def test_lab_designs_a_chain(shares):
    assert json.loads(run("lab", "--design", shares, "--format", "json"))["stationary"] == [[0.25, 0.75]]


def test_lab_names_the_option_that_mends_a_matrix():
    with pytest.raises(InputError, match="--transpose"):
        run("lab", "-", stdin="0.9,0.5\n0.1,0.5")


def test_pagerank_lists_searches_and_starts_warm(tmp_path):
    (tmp_path / "words").write_text(WEB_WORDS)
    (tmp_path / "ranks").write_text(ranks := run("pagerank", "-", "--format", "csv", stdin=WEB_LINKS))
    assert ranks.startswith("page,rank\n4,0.35042")
    options = "--words", tmp_path / "words", "--search", "book", "--start", tmp_path / "ranks"
    found = json.loads(run("pagerank", "-", "--format", "json", *options, stdin=WEB_LINKS))
    assert found["pages"] == ["5", "2", "1"]
    assert found["sweeps"] <= 2
