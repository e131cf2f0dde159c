import pytest

from chains.errors import InputError
from chains.reading import gutenberg_mirror
from chains.reading.gutenberg_mirror import Book, Mirror, MirrorUnreachable
from tests.reading.mirror_server import serve
from tests.reading.samples import PROSE

CATALOGUE = """Text#,Type,Issued,Title,Language,Authors,Subjects,LoCC,Bookshelves
5,Text,2001-01-01,Remembering Marsh,en,"Reed, Zoë",,,
7,Text,2001-01-01,"The Ferry
A Tale",en,"Marsh, Ada, 1860-1930; Pen, Ian [Illustrator]",,,
8,Sound,2001-01-01,The Ferry,en,"Marsh, Ada, 1860-1930",,,
"""
MARKER = "*** {} OF THE PROJECT GUTENBERG EBOOK A ***"
BOOK = f"{MARKER.format('START')}\n{PROSE}\n{MARKER.format('END')}".encode()
FILES = {"cache/epub/feeds/pg_catalog.csv": CATALOGUE.encode(), "cache/epub/7/pg7.txt": BOOK}
FERRY = Book(7, "The Ferry: A Tale", "Ada Marsh", "en")


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(gutenberg_mirror, "RETRY_WAITS", (0, 0))


def test_the_catalogue_is_fetched_once_and_searched(tmp_path, monkeypatch):
    with serve(FILES) as server:
        monkeypatch.setenv("PUBLIUS_GUTENBERG_MIRROR", server.url)
        mirror = Mirror(tmp_path)
        mirror.update_catalogue()
        mirror.update_catalogue()
    assert len(server.requests) == 1
    assert mirror.search("ada FERR") == mirror.search("7") == [mirror.book(7)] == [FERRY]
    assert [book.number for book in mirror.search("marsh")] == [7, 5]
    assert [book.author for book in mirror.search("zoe")] == ["Zoë Reed"]
    assert mirror.search("arsh") == []


@pytest.mark.parametrize("fault", [503, "cut", "cut without length"])
def test_a_failed_download_is_tried_again(tmp_path, fault):
    with serve(FILES, [fault, fault]) as server:
        assert Mirror(tmp_path, server.url).fetch(7) == BOOK


@pytest.mark.parametrize("fault", ["cut", "cut without length"])
def test_a_cut_off_catalogue_is_not_kept(tmp_path, fault):
    with serve(FILES, [fault] * 3) as server, pytest.raises(InputError, match="cut off"):
        Mirror(tmp_path, server.url).update_catalogue()
    assert list(tmp_path.iterdir()) == []


def test_a_missing_book_is_asked_for_once(tmp_path):
    with serve(FILES) as server, pytest.raises(InputError, match="does not have book 9"):
        Mirror(tmp_path, server.url).fetch(9)
    assert len(server.requests) == 1


def test_no_network_is_said_plainly(tmp_path):
    with serve(FILES) as server:
        mirror = Mirror(tmp_path, server.url)
    with pytest.raises(MirrorUnreachable, match="no network"):
        mirror.fetch(7)
