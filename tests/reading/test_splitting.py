import pytest

from chains.errors import InputError
from chains.reading import Text, assemble, propose_headings, split_works, splitting
from tests.reading.samples import PROSE

BYLINES = ["MARSH", "REED", "MARSH", "MARSH AND REED", "REED", "MARSH"]


def collection(heads, closing=""):
    return Text("all.txt", "\n\n".join(f"{head}\n\n{PROSE}{closing}" for head in heads), author="Various")


def test_papers_are_split_at_the_proposed_heading_with_their_bylines():
    heads = [
        f"OBSERVER{'.' * (n == 1)} No. {n}\n\nOn Tides\n\n{by}\n\nSirs:" for n, by in enumerate(BYLINES, 1)
    ]
    text = collection(heads, "\n\nCATO")
    assert propose_headings(text.prose)[0][:2] == ("OBSERVER No. #", 6)
    works = split_works(text)
    assert [work.author for work in works] == ["Marsh", "Reed", "Marsh", "Marsh and Reed", "Reed", "Marsh"]
    assert (
        {work.prose for work in works}
        == {assemble(work.extracted, work.removed) for work in works}
        == {PROSE}
    )


def test_titles_in_capitals_are_not_authors():
    works = split_works(collection(["Chapter I\n\nTHE LANDING", "Chapter II\n\nTHE SHORE"]), "chapter #")
    assert [(work.title, work.author) for work in works] == [
        ("Chapter I", "Various"),
        ("Chapter II", "Various"),
    ]


def test_what_comes_before_the_first_heading_is_kept():
    works = split_works(
        collection(["A word first.", "Story: Fog\n\nby Ada Marsh"]), r"Story: \w+", regex=True
    )
    assert [(work.title, work.author) for work in works] == [
        ("Before the first heading", "Various"),
        ("Story: Fog", "Ada Marsh"),
    ]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("Canto", "No line starts"),
        ("(", "not a regular"),
        ("(a|aa)+$", "too long"),
        ("(a{999}){999}", "too many"),
    ],
)
def test_bad_patterns_are_refused(monkeypatch, pattern, cause):
    monkeypatch.setattr(splitting, "_PATTERN_SECONDS", 0.1)
    with pytest.raises(InputError, match=cause):
        split_works(collection(["a" * 100 + "!"]), pattern, regex=True)
