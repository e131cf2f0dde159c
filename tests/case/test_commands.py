import base64
import csv
import hashlib
import io
import json
import re
from importlib.metadata import version
from pathlib import Path

import pytest
from lxml import etree, html
from typer.testing import CliRunner

import publius
from chains.case.drawing import PALETTE
from chains.errors import InputError
from publius.cli.case import app
from tests.attribution.authors import write

ODD = "=<script>$x^$"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for author in ("Ada", ODD):
        Path("known", author).mkdir(parents=True)
        for number in range(3):
            Path("known", author, f"{number}.txt").write_text(write(author, 700, number))
    Path("q.txt").write_text(write("Ada", 600, 9))
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def test_evaluate_prints_every_table(run):
    said = run("evaluate known")
    assert all(f"[{key}]" in said for key in ("accuracy", "confusion", "reliability", "misattributed"))
    header, *rows = csv.reader(io.StringIO(run("evaluate known --table confusion --format csv")))
    assert header == ["True author", f"'{ODD}", "Ada"]
    assert int(rows[1][2]) > int(rows[1][1])
    with pytest.raises(InputError, match="choose from accuracy"):
        run("evaluate known --table nothing")


def test_evidence_parts_and_map(run):
    tables = json.loads(run("evidence known q.txt --against Ada --format json"))["tables"]
    _, favoured, other, own = tables["views"]["rows"][-1]
    assert favoured == "Ada"
    assert tables["tokens"]["rows"][-1][-1] == pytest.approx(other - own, abs=1e-3)
    assert "[passages]" in run("evidence known q.txt --phrase ba")
    assert run("parts known known/Ada/0.txt").startswith("No hand-over was found")
    assert "fits the chain of Ada best" in run("map known q.txt")
    Path("short.txt").write_text("Ba be.")
    with pytest.raises(InputError, match="too short"):
        run("evidence known short.txt")


def test_the_report_stands_alone_and_its_case_file_gives_it_again(run):
    assert run("report known q.txt -o a.html --prior Ada=2 --case-file case.zip").startswith("Ada ")
    run("rerun case.zip -o b.html")
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()
    page = html.parse("a.html").getroot()
    assert not page.xpath("//script | //link | //*[@src]")
    assert all(link.startswith(("data:", "#")) for link in page.xpath("//@href"))
    for fact in (
        ODD,
        "Ada 2",
        f"Publius {version('publius')}",
        hashlib.sha256(Path("q.txt").read_bytes()).hexdigest(),
    ):
        assert fact in page.text_content()
    files = {
        a.get("download"): base64.b64decode(a.get("href").split(",")[1]) for a in page.xpath("//a[@download]")
    }
    assert ODD in "".join(etree.fromstring(files["confusion.svg"]).itertext())
    assert files["rolling.png"].startswith(b"\x89PNG")
    assert json.loads(files["candidates.json"])["rows"][0][0] == "Ada"
    with pytest.raises(InputError, match="no case file"):
        run("rerun q.txt -o c.html")


def test_export_writes_each_exhibit_in_both_its_formats(run):
    run("parts known q.txt --export out")
    names = "rolling.csv rolling.json rolling.png rolling.svg stretches.csv stretches.json".split()
    assert sorted(path.name for path in Path("out").iterdir()) == names


def test_files_use_the_colours_of_the_pages():
    theme = Path(publius.__file__).with_name("static").joinpath("theme.css").read_text()
    assert re.findall(r"--author-\d+: light-dark\((#\w+)", theme) == PALETTE
