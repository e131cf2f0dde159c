import pytest
from django.urls import reverse

from publius.corpora.models import Corpus
from tests.corpora.test_text import BOOK, PAPERS
from tests.reading.mirror_server import serve

CATALOGUE = """Text#,Type,Issued,Title,Language,Authors,Subjects,LoCC,Bookshelves
7,Text,2001-01-01,Cats,en,"Lee, Ann Mary, 1775-1817",,,
8,Text,2001-01-01,More Cats,en,"Lee, Ann Mary, 1775-1817",,,
9,Text,2001-01-01,Dogs,en,"Ray, Bob",,,
"""
START, END = (f"*** {edge} OF THE PROJECT GUTENBERG EBOOK THE PAPERS ***" for edge in ("START", "END"))


@pytest.fixture
def mirror(owner, settings, tmp_path, monkeypatch):
    settings.HOME = tmp_path
    files = {
        "cache/epub/feeds/pg_catalog.csv": CATALOGUE,
        "cache/epub/7/pg7.txt": BOOK,
        "cache/epub/18/pg18.txt": f"{START}\n\n{PAPERS}\n\n{END}\n",
    }
    with serve({path: body.encode() for path, body in files.items()}) as server:
        monkeypatch.setenv("PUBLIUS_GUTENBERG_MIRROR", server.url)
        yield server


def test_search_tick_and_import(client, mirror, work):
    address = reverse("corpora:gutenberg")
    client.get(address, {"q": "lee"})
    assert (work(), mirror.requests) == ([], [])
    client.post(address, {"q": "lee"})
    [job] = work()
    assert sorted(book.number for book in client.get(job.url).context["books"]) == [7, 8]
    client.post(address, {"q": "lee", "import": "1", "books": [8, 7]})
    work()
    corpus = Corpus.objects.get()
    text = corpus.texts.get()
    assert (text.title, text.author.name) == ("Cats", "Ann Mary Lee")
    assert "Gutenberg" not in text.revision.prose
    assert corpus.uploads.get().name == "pg8.txt"
    assert corpus.chains.get().is_ready


def test_ticking_nothing_makes_no_corpus(client, mirror):
    assert "Tick between" in client.post(reverse("corpora:gutenberg"), {"import": "1"}).text
    assert not Corpus.objects.exists()


def test_the_federalist_example_is_split_into_papers(client, mirror, work):
    client.post(reverse("corpora:example", args=["federalist"]))
    work()
    corpus = Corpus.objects.get()
    assert [author.name for author in corpus.authors.all()] == ["Hamilton", "Madison"]
    assert (corpus.texts.count(), corpus.texts.filter(questioned=True).count()) == (4, 1)


@pytest.mark.parametrize("edition", ["federalist_18.txt", "federalist_1404.txt"])
def test_the_real_federalist(client, mirror, work, real_data, edition):
    mirror.files["cache/epub/18/pg18.txt"] = (real_data / "texts/gutenberg" / edition).read_bytes()
    client.post(reverse("corpora:example", args=["federalist"]))
    work()
    corpus = Corpus.objects.get()
    works = {author.name: author.texts.count() for author in corpus.authors.all()}
    assert works.keys() == {"Hamilton", "Jay", "Madison"}
    assert works["Jay"] == 5
    assert 85 <= corpus.texts.count() <= 86
