import re
from collections import Counter

import pytest

from chains.reading import read, split_works
from tests.benchmarks.reading import SAME_WORKS, agreement


def test_no_boilerplate_is_left(real_data):
    for text in read(real_data / "texts/gutenberg"):
        assert not re.search(
            r"(?i)proje[ck]t\s+gutenberg|\betext|small print!|anonymous volunteer", text.prose
        ), text.name
        assert not re.search(r"(?im)^(contents|inhalt\w*|by .{5,25})$", text.prose[:3000]), text.name
        assert len(text.prose) > 0.9 * (len(text.extracted) - 30_000), text.name


@pytest.mark.parametrize("pair", SAME_WORKS[:2])
def test_formats_of_one_work_agree(real_data, pair):
    assert agreement(*(read(real_data / "texts" / name)[0].prose for name in pair)) > 0.99


@pytest.mark.parametrize(
    ("number", "authors"),
    [
        (1404, {"Hamilton": 51, "Madison": 26, "Jay": 5, "Madison, with Hamilton": 3}),
        (18, {"Hamilton": 52, "Madison": 15, "Jay": 5, "Hamilton or Madison": 11, "Hamilton and Madison": 3}),
    ],
)
def test_the_federalist_becomes_its_papers(real_data, number, authors):
    papers = split_works(read(real_data / f"texts/gutenberg/federalist_{number}.txt")[0])
    assert Counter(paper.author for paper in papers) == authors
    assert [paper.title for paper in papers if re.search("PUBLIUS|HAMILTON|MADISON", paper.prose)] == []


@pytest.mark.parametrize("problem", ["federalist", "c50", "novels-de", "novels-ja", "pan19/01"])
def test_passages_come_through_whole(real_data, problem):
    for text in read(real_data / "problems" / problem / "questioned.zip"):
        assert "".join(text.prose.split()) == "".join(text.extracted.split()), text.name
