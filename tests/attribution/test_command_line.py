import csv
import io
import json

import pytest
from typer.testing import CliRunner

from chains.errors import InputError
from publius.cli.attribute import app
from tests.attribution.authors import NAMES, corpus, write


@pytest.fixture
def publius(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in corpus(NAMES[:4], works=3, words=500):
        (tmp_path / "known" / text.author).mkdir(parents=True, exist_ok=True)
        (tmp_path / "known" / text.name).write_text(text.prose)
    (tmp_path / "=1+1.txt").write_text(write("Bram", 500, 9))
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_csv_has_the_promised_columns_and_no_formulas(publius):
    header, row = csv.reader(io.StringIO(publius("attribute", "known", "=1+1.txt", "--format", "csv")))
    assert header[:4] == ["text", "best", "verdict", "probability"]
    assert row[:3] == ["'=1+1.txt", "Bram", "Bram"]


def test_one_text_gets_its_verdict_in_words(publius):
    assert "On held-out passages" in publius("attribute", "known", "=1+1.txt", "--closed")


def test_priors(publius):
    (verdict,) = json.loads(
        publius("attribute", "known", "=1+1.txt", "--prior", "Bram=0", "--format", "json")
    )
    assert verdict["best"] != "Bram"
    with pytest.raises(InputError, match="has no weight"):
        publius("attribute", "known", "=1+1.txt", "--prior", "Bram")


def test_verify_with_the_suspect_among_the_reference_authors(publius):
    (result,) = json.loads(publius("verify", "known/Bram", "known", "=1+1.txt", "--format", "json"))
    assert result["favours"] == "suspect"
