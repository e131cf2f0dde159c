import json
import math
import sys

import pytest

import chains
from publius.cli import main
from tests.synthesis.corpora import dialogue


@pytest.fixture
def publius(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tale.txt").write_text(dialogue(0, 200), encoding="utf-8")

    def run(line):
        """What was printed, or the message of a failure."""
        monkeypatch.setattr(sys, "argv", ["publius", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr().out
        return stopped.value.code or printed

    return run


def test_the_command_line_gives_the_librarys_figures_and_samples(publius):
    assert publius("train tale.txt -o tale.chain") == ""
    chain = chains.train(chains.read("tale.txt"))
    assert (
        json.loads(publius("score tale.chain tale.txt --format json"))
        == chain.score(chains.read("tale.txt")).as_dict()
    )
    samples = chains.generate(chain, count=3, seed=4, contain="otter")
    assert publius("generate tale.chain --count 3 --seed 4 --contain otter").splitlines() == list(
        map(str, samples)
    )
    (blend,) = json.loads(publius("generate tale.chain tale.chain --words 30 --format json"))
    assert blend["words"] == 30
    assert json.loads(publius("generate tale.chain --start she --odds --format json")) == [
        {"token": "said", "probability": 1}
    ]


def test_probability_zero_is_null_and_names_the_transition(publius, tmp_path):
    (tmp_path / "odd.txt").write_text("The near")
    publius("train tale.txt -o a --order 1 --smoothing mle")
    score = json.loads(publius("score a odd.txt --format json"))
    assert (score["log2_likelihood"], score["perplexity"], score["impossible"]) == (None, None, "The → near")


def test_tokenised_lines_are_taken_uncleaned(publius, tmp_path):
    (tmp_path / "lines.txt").write_text("CONTENTS\n[Illustration] a_\n")
    publius("train lines.txt -o a --unit spaced --split line --order 0 --smoothing mle")
    score = json.loads(publius("score a lines.txt --format json"))
    assert (score["tokens"], score["log2_likelihood"]) == (5, pytest.approx(math.log2(4 / 5**5)))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train empty.txt -o a", "empty.txt"),
        ("train missing.txt -o a", "missing.txt"),
        ("train tale.txt -o tale.txt", "is one of the texts"),
        ("train tale.txt -o nowhere/a", "nowhere/a: No such file"),
        ("train tale.txt -o a --order 9", "from 0 to 8"),
        ("train tale.txt -o a --smoothing dirichlet --arpa b", "ARPA cannot hold"),
        ("score tale.txt tale.txt", "not a Publius chain file"),
    ],
)
def test_bad_input_gets_one_sentence(publius, tmp_path, line, message):
    (tmp_path / "empty.txt").touch()
    assert message in publius(line)
