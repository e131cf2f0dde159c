import json
import subprocess
import sys

from tests.reading.samples import PROSE


def run(*arguments):
    command = [sys.executable, "-c", "from publius.cli import main; main()", "text", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_prose_goes_to_standard_output_and_refusals_to_standard_error(tmp_path):
    (tmp_path / "a.txt").write_text(f"By Ada Marsh\n\n{PROSE}", encoding="cp1252")
    (tmp_path / "b.txt").write_text("")
    result = run(tmp_path)
    assert (result.returncode, result.stdout) == (0, PROSE + "\n")
    assert result.stderr.startswith("Skipped b.txt: This file is empty")
    result = run(tmp_path / "b.txt")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_options_choose_columns_and_filter(tmp_path):
    (tmp_path / "a.csv").write_text("who,said\nAda,Hold the rope tight.\n")
    result = run(tmp_path / "a.csv", "--author-column", "who", "--leave-out", "the,tight", "--format", "json")
    assert [(work["author"], work["prose"]) for work in json.loads(result.stdout)] == [("Ada", "Hold rope.")]
