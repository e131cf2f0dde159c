"""Against KenLM's own programs."""

import math
import re
import shutil
import subprocess

import pytest

import chains
from tests.language.test_estimators import zipf_lines

pytestmark = pytest.mark.skipif(
    not (shutil.which("lmplz") and shutil.which("query")), reason="KenLM is not on PATH"
)

KNOWN, QUESTIONED = (
    "".join(" ".join(line) + "\n" for line in lines)
    for lines in (zipf_lines(0, 3000, 10**9), zipf_lines(1, 100, 10**9))
)


def kenlm_log2(model, text):
    printed = subprocess.run(
        ["query", "-v", "word", model], input=text, capture_output=True, text=True, check=True
    )
    return [float(found) / math.log10(2) for found in re.findall(r"=\d+ \d+ (\S+)", printed.stdout)]


@pytest.mark.parametrize("smoothing", ["kneser-ney", "interpolated", "backoff"])
@pytest.mark.parametrize("order", [0, 1, 4])
def test_kenlm_loads_an_export_and_scores_the_same(tmp_path, smoothing, order):
    chain = chains.train(KNOWN + "<s> <unk>\n", unit="spaced", split="line", order=order, smoothing=smoothing)
    chain.write_arpa(tmp_path / "a.arpa")
    assert kenlm_log2(tmp_path / "a.arpa", QUESTIONED) == pytest.approx(
        chain.score(QUESTIONED).log2, abs=1e-4
    )


@pytest.mark.parametrize("order", [1, 2])
def test_kneser_ney_is_kenlms(tmp_path, order):
    command = [
        "lmplz",
        "-o",
        str(order + 1),
        "-S",
        "50M",
        "--vocab_estimate",
        "9999",
        "--arpa",
        tmp_path / "a.arpa",
    ]
    subprocess.run(command, input=KNOWN, capture_output=True, text=True, check=True)
    ours = chains.train(KNOWN, unit="spaced", split="line", order=order).score(QUESTIONED).log2
    assert kenlm_log2(tmp_path / "a.arpa", QUESTIONED) == pytest.approx(ours, abs=1e-4)
