"""Every address of the two apps, as its owner, a reader and a stranger."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from publius.corpora import urls as corpus_urls
from publius.corpora.changes import changed
from publius.corpora.models import Upload
from publius.training import urls as chain_urls
from tests.corpora.factories import make_corpus, upload

READABLE = {"corpus", "texts", "author", "text", "original", "prose", "passage", "chain", "download"}
HOSTILE = '<script>alert(1)</script>"=1+1'


@pytest.fixture
def ann(sign_in, work):
    ann = sign_in("ann")
    ann.corpus = upload(
        ann, {"a.txt": HOSTILE + " Go on.", "t.csv": "a,b\nx,y z\n"}, author=HOSTILE, tags=HOSTILE
    )
    work()
    ann.corpus.texts.update(title=HOSTILE)
    ann.corpus.authors.get().recipes.create(owner=ann.user, settings={"order": 1})
    return ann


def addresses(corpus):
    text = corpus.texts.get()
    rows = {
        "corpora": corpus,
        "tables": Upload.objects.get(),
        "authors": text.author,
        "texts": text,
        "passages": text.revision,
        "chains": corpus.chains.get(),
        "recipes": text.author.recipes.get(),
    }
    for module in (corpus_urls, chain_urls):
        for route in module.urlpatterns:
            if "pk" in route.pattern.converters:
                given = {
                    "pk": rows[str(route.pattern).split("/")[0]].pk,
                    "upload": rows["tables"].pk,
                    "form": "whole",
                }
                kwargs = {name: given[name] for name in route.pattern.converters}
                yield route.name, reverse(f"{module.app_name}:{route.name}", kwargs=kwargs)


def test_a_stranger_reaches_nothing(ann, sign_in):
    eve = sign_in("eve")
    for _, address in addresses(ann.corpus):
        assert eve.get(address).status_code in (404, 405), address
        assert eve.post(address, {"confirmed": "1"}).status_code == 404, address
    assert not eve.get("/").context["page"]


def test_a_reader_sees_but_changes_nothing(ann, sign_in):
    bob = sign_in("bob")
    share = reverse("corpora:share", args=[ann.corpus.pk])
    assert "no account named" in ann.post(share, {"username": "bob, nobody"}, follow=True).text
    assert not ann.corpus.readers.exists()
    sign_in("carla")
    ann.post(share, {"username": "Bob, carla ann"})
    assert sorted(reader.username for reader in ann.corpus.readers.all()) == ["bob", "carla"]
    assert "shared by ann" in bob.get("/").text
    for name, address in addresses(ann.corpus):
        assert (bob.get(address).status_code == 200) == (name in READABLE), address
        if name not in {"corpus", "original", "prose", "passage", "chain", "download", "train"}:
            assert bob.post(address, {"confirmed": "1"}).status_code == 404, address
    ann.post(share, {"username": "bob", "stop": "1"})
    assert bob.get(ann.corpus.get_absolute_url()).status_code == 404


def test_names_stay_text_on_every_page(ann):
    for _, address in addresses(ann.corpus):
        response = ann.get(address, follow=True)
        assert response.status_code in (200, 405), address
        assert response.streaming or "<script>alert" not in response.text, address


@pytest.mark.parametrize("page", ["corpus", "texts"])
def test_queries_do_not_grow_with_the_corpus(client, owner, work, page):
    def queries(size):
        corpus = make_corpus(
            owner, {f"A{n}": [f"Work {n}.", f"Work {n}."] for n in range(size)}, ["Why?"] * size
        )
        changed(corpus)
        work()
        with CaptureQueriesContext(connection) as captured:
            client.get(reverse(f"corpora:{page}", args=[corpus.pk]))
        return len(captured)

    assert queries(8) <= queries(2)
