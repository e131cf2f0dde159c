import io
import unicodedata
import zipfile

import pytest

from chains import limits
from chains.errors import InputError
from chains.reading import intake, read, read_bytes
from chains.reading.authors import propose
from tests.reading import samples
from tests.reading.samples import PROSE, zipped


def members(files):
    return list(intake([("upload.zip", zipped(files))]))


def test_bad_files_are_named_and_the_rest_go_in():
    files = {
        "empty.txt": b"",
        "good.txt": PROSE.encode(),
        "inner.zip": zipped({"a.txt": PROSE}),
        "locked.pdf": samples.locked_pdf(),
        "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(40),
        "scan.pdf": samples.pdf([[], []]),
    }
    found = members(files)
    assert {member.name: member.data for member in found} == files
    assert [len(member.texts) for member in found] == [0, 1, 0, 0, 0, 0]
    for member, cause in zip(
        found, ["empty", "", "inside an archive", "password", "picture", "scan"], strict=True
    ):
        assert cause in member.error


def test_read_raises_or_reports(tmp_path):
    (tmp_path / "bad.txt").write_text("")
    (tmp_path / "good.txt").write_text("Words.")
    with pytest.raises(InputError, match=r"bad\.txt: This file is empty"):
        read(tmp_path)
    errors = []
    assert [text.name for text in read(tmp_path, on_error=errors.append)] == ["good.txt"]
    assert len(errors) == 1


def test_a_folder_its_zip_and_an_upload_read_alike(tmp_path):
    files = {"Marsh/ferry_1901.txt": PROSE.encode(), "Reed/tides.txt": samples.VERSE.encode()}
    for name, data in files.items():
        (tmp_path / "c" / name).parent.mkdir(parents=True)
        (tmp_path / "c" / name).write_bytes(data)
    (tmp_path / "c.zip").write_bytes(zipped(files))
    uploaded = intake((name, lambda data=data: io.BytesIO(data)) for name, data in files.items())
    texts = read(tmp_path / "c")
    assert texts == read(tmp_path / "c.zip") == [member.texts[0] for member in uploaded]
    assert [(t.author, t.title, t.year) for t in texts] == [("Marsh", "ferry", 1901), ("Reed", "tides", None)]


@pytest.mark.parametrize(
    "spelling", ["Brontë".encode(), unicodedata.normalize("NFD", "Brontë").encode(), "Brontë".encode("cp437")]
)
def test_names_as_macos_and_windows_write_them(spelling):
    stand_in = "X" * len(spelling)
    junk = {"__MACOSX/top/._a.txt": "x", "top/.DS_Store": "x", "top/Reed/Thumbs.db": "x", "top/Reed/": ""}
    data = zipped({f"top\\{stand_in}\\a.txt": PROSE, "top/Reed/b.txt": PROSE, **junk})
    found = intake([("a.zip", data.replace(stand_in.encode(), spelling))])
    assert [(m.name, m.texts[0].author) for m in found] == [
        ("top/Brontë/a.txt", "Brontë"),
        ("top/Reed/b.txt", "Reed"),
    ]


def test_archives_among_other_files():
    files = {
        "Cy/1.txt": b"Hi.",
        "club.zip": zipped({"top/Ann/1.txt": PROSE, "top/Bob/1.txt": PROSE}),
        "Dee.zip": zipped({"1.txt": PROSE}),
    }
    assert [member.texts[0].author for member in intake(files.items())] == ["Cy", "Ann", "Bob", "Dee"]


def test_names_cannot_point_outside():
    assert [member.name for member in members({"../../a.txt": PROSE, "/b.txt": PROSE})] == ["a.txt", "b.txt"]


@pytest.mark.parametrize(
    ("paths", "authors"),
    [
        ("novels/Marsh_Ferry_1901.txt novels/Reed_Tides_1899.txt", "Marsh Reed"),
        ("set100/Marsh_Ferry.txt set100/Reed_Tides.txt", "Marsh Reed"),
        ("z/top/Marsh/early/a.txt z/top/Reed/b.txt", "Marsh Reed"),
        ("z/Marsh/paper_01.txt z/Reed/paper_02.txt", "Marsh Reed"),
        ("Marsh/paper_01.txt Marsh/paper_02.txt", "Marsh Marsh"),
        ("Marsh/north_landing.txt Marsh/far_shore.txt", "Marsh Marsh"),
        ("Marsh/novels/a.txt Marsh/letters/b.txt", "Marsh Marsh"),
        ("c/primary_set/Marsh_A.txt c/secondary_set/Reed_B.txt", "Marsh Reed"),
        ("z/README.txt z/top/Marsh/a.txt z/top/Reed/b.txt", "- Marsh Reed"),
        ("questioned/q1.txt questioned/q2.txt", "- -"),
        ("the_ferry.txt fog_and_ice.txt 01_fog.txt", "- - -"),
    ],
)
def test_authors_are_proposed(paths, authors):
    assert [proposal.author or "-" for proposal in propose(paths.split())] == authors.split()


@pytest.mark.parametrize(("name", "author"), [("Marsh_Ferry", "Marsh"), ("ferry_18", "Ada Marsh")])
def test_a_name_is_weighed_against_metadata(name, author):
    assert read_bytes(f"{name}.epub", samples.epub({"a.xhtml": samples.HTML}))[0].author == author


@pytest.mark.parametrize(("limit", "value"), [("UPLOAD_FILES", 2), ("UNPACKED_BYTES", 2000)])
def test_an_upload_past_a_limit_is_refused_before_any_file(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="over the limit"):
        next(intake([("a.zip", zipped(dict.fromkeys("abc", PROSE)))]))


def test_a_member_that_lies_about_its_size_is_not_unpacked():
    size = 5_000_000
    data = zipped({"a.txt": "a" * size}).replace(size.to_bytes(4, "little"), (9).to_bytes(4, "little"))
    (member,) = intake([("a.zip", data)])
    assert member.data == b""
    assert "damaged" in member.error


def test_broken_archives_do_not_sink_an_upload():
    files = {
        "cut.zip": zipped({"a": PROSE})[:99],
        "odd.zip": zipped({"a": PROSE}, zipfile.ZIP_BZIP2),
        "b.txt": b"Hi.",
    }
    cut, odd, good = intake(files.items())
    assert "cut off" in cut.error
    assert "unusual method" in odd.error
    assert good.texts[0].prose == "Hi."


def test_progress_rises_to_the_whole():
    shares = []
    files = [(f"{number}.txt", b"Some words.") for number in range(450)]
    assert len(list(intake(files, progress=lambda _, done: shares.append(done)))) == 450
    assert shares == sorted(shares)
    assert len(shares) > 2
    assert shares[-1] == 1
