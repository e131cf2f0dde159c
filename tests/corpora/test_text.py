import pytest
from django.urls import reverse

from publius.corpora.views import text as views
from tests.corpora.factories import make_corpus, upload, voice

BOOK = """The Project Gutenberg eBook of Cats

Title: Cats

Author: Ann Lee

*** START OF THE PROJECT GUTENBERG EBOOK CATS ***

The editor thanks the other editors for their patience.

The cat sat
down. The dog ran off.

It was the end of the day.

*** END OF THE PROJECT GUTENBERG EBOOK CATS ***

The full licence follows here.
"""
BYLINES = ["Hamilton", "Madison", "Hamilton or Madison", "Hamilton"]
PAPERS = "\n\n".join(
    f"FEDERALIST No. {number}\n\nBy {byline}\n\n{prose}"
    for number, (byline, prose) in enumerate(zip(BYLINES, voice("Hale"), strict=True), 1)
)


@pytest.fixture
def text(client, work):
    corpus = upload(client, {"cats.txt": BOOK})
    work()
    return corpus.texts.get()


def act(client, text, action, **fields):
    response = client.post(reverse(f"corpora:{action}", args=[text.pk]), fields)
    text.refresh_from_db()
    return response


def test_what_was_removed_is_shown_and_can_be_put_back(client, text):
    first = text.revision
    removed = client.get(text.get_absolute_url()).context["removed"]
    [reason] = [group.reason for group in removed if "full licence" in "".join(group.examples)]
    assert "full licence" not in first.prose
    act(client, text, "restore", reason=reason)
    assert "full licence" in text.revision.prose
    act(client, text, "restore", reason=reason, again="1")
    assert text.revision == first


@pytest.mark.parametrize(
    ("words", "part", "expected"),
    [
        ("cat sat down", "before", "cat sat down. The dog ran off. It was the end of the day."),
        ("patience.", "after", "The editor thanks the other editors for their patience."),
        ("the", "these", "The editor thanks other editors for their patience. The cat sat down."),
    ],
)
def test_trimming_and_undoing_it(client, text, words, part, expected):
    first = text.revision
    act(client, text, "trim", words=words, part=part)
    prose = " ".join(text.revision.prose.split())
    assert prose.startswith(expected) if part == "these" else prose == expected
    act(client, text, "restore", reason="Trimmed by you")
    assert text.revision == first


@pytest.mark.parametrize(("words", "cause"), [("The", "occur 3 times"), ("full licence", "not in the text")])
def test_a_doubtful_trim_is_refused(client, text, words, cause):
    first = text.revision
    assert cause in act(client, text, "trim", words=words, part="before").text
    assert text.revision == first


def test_naming_another_encoding(client, work):
    corpus = upload(client, {"Ann_One.txt": "Un café, s'il vous plaît."})
    work()
    text = corpus.texts.get()
    act(client, text, "reread", encoding="cp1252")
    work()
    assert "cafÃ©" in corpus.texts.get().revision.prose


def test_a_passage_is_shown_in_context_even_after_a_change(client, owner):
    text = make_corpus(owner, {"Ann": ["Go 😀 <b>on</b> to the end. " * 200 + "Fin."]}).texts.get()
    address = text.revision.passage_url(5 + 27 * 100, 14 + 27 * 100)
    assert '😀 <mark id="passage">&lt;b&gt;on&lt;/b&gt;</mark> to the end' in client.get(address).text
    act(client, text, "trim", words="Fin.", part="these")
    assert "changed since" in client.get(address).text


@pytest.mark.parametrize(("query", "status"), [("start=-5&end=99999999999999999999", 200), ("start=x", 404)])
def test_a_passage_out_of_range(client, text, query, status):
    assert client.get(reverse("corpora:passage", args=[text.revision_id]) + "?" + query).status_code == status


def test_the_pages_of_a_text_hold_each_word_once(client, owner, monkeypatch):
    monkeypatch.setattr(views, "PAGE_CHARACTERS", 2_000)
    prose = "\n\n".join(voice("Ashcombe"))
    address = make_corpus(owner, {"Ann": [prose]}).texts.get().get_absolute_url()
    pages = [
        client.get(address, {"page": page + 1}).context["prose"] for page in range(len(prose) // 2_000 + 1)
    ]
    assert " ".join(pages).split() == prose.split()


def test_a_split_is_previewed_and_takes_authors_from_bylines(client, work):
    corpus = upload(client, {"papers.txt": PAPERS})
    work()
    address = reverse("corpora:split", args=[corpus.texts.get().pk])
    assert "Split into 4 works" in client.get(address).text
    assert client.get(address, {"pattern": "(", "regex": "on"}).context["form"].errors
    assert corpus.texts.count() == 1
    client.post(address, {"pattern": "FEDERALIST No. #"})
    work()
    assert [text.author and text.author.name for text in corpus.texts.all()] == [
        "Hamilton",
        "Madison",
        None,
        "Hamilton",
    ]
    assert "Hamilton or Madison".casefold() in corpus.texts.get(questioned=True).title.casefold()
    assert sorted(chain.name for chain in corpus.chains.all()) == ["Hamilton", "Madison"]
    assert corpus.originals.get().read() == PAPERS.encode()
