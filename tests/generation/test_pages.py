import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.urls import reverse

from publius.accounts.sharing import share
from publius.corpora.removal import remove
from publius.generation.models import Sample
from publius.jobs.models import Job
from tests.corpora.factories import make_corpus
from tests.synthesis.corpora import dialogue, words_of

NAME = '<script>"=1+1'


def texts(response):
    found = re.findall(r'id="sample-[\d-]+">(.*?)</p>', response.text, re.S)
    return [html.unescape(re.sub("<[^>]+>", "", sample)) for sample in found]


@pytest.fixture
def corpus(owner):
    return make_corpus(
        owner, {"Ann": [dialogue(1, 80), dialogue(2, 80)], NAME: [dialogue(3, 80, ["fox", "hen"])]}
    )


@pytest.fixture
def ask(client, corpus, run_jobs):
    def ask(*names, route="write", **query):
        query["author"] = [corpus.authors.get(name=name).pk for name in names or ["Ann"]]
        client.get(reverse("generation:write", args=[corpus.pk]), query)
        run_jobs()
        return client.get(reverse(f"generation:{route}", args=[corpus.pk]), query)

    return ask


def test_the_page_waits_for_its_chain_and_then_writes_at_once(client, corpus, run_jobs):
    address = reverse("generation:write", args=[corpus.pk])
    assert "Learning the voice" in client.get(address).text
    run_jobs()
    assert len(texts(client.get(address))) == 1


def test_a_failed_training_is_reported_and_not_started_over(client, corpus):
    address = reverse("generation:write", args=[corpus.pk])
    client.get(address)
    Job.objects.update(state=Job.State.FAILED, message="The disk is full.")
    assert "The disk is full." in client.get(address).text
    assert Job.objects.count() == 1


def test_the_address_and_the_download_reproduce_the_sample(ask, client):
    page = ask(measure="words", length=40, contain="otter, clock", never="widow", count=2)
    assert [len(words_of(text)) for text in texts(page)] == [40, 40]
    assert texts(client.get(page["HX-Replace-Url"])) == texts(page)
    query = parse_qs(urlsplit(page["HX-Replace-Url"]).query)
    del query["author"]
    assert ask(route="text", **query).getvalue().decode().splitlines() == texts(page)


def test_a_link_from_before_a_change_says_so(ask):
    assert "corpus has changed" in ask(version=999).text


def test_a_blend_is_coloured_and_names_stay_text(ask):
    page = ask("Ann", NAME, length=12, seed=1)
    assert {"author-0", "author-1"} == set(re.findall(r"tint level-2 (author-\d)", page.text))
    assert "<script>&" not in page.text
    assert NAME not in page.text


def test_side_by_side_names_the_voice_that_lacks_a_word(ask):
    page = ask("Ann", NAME, mode="apart", contain="otter")
    assert len(texts(page)) == 1
    assert "“otter” is not in the texts" in page.text


def test_a_higher_order_trains_another_chain(ask, corpus):
    assert texts(ask(order=4, seed=1))
    assert sorted(chain.settings["order"] for chain in corpus.chains.all()) == [5]


def test_a_copied_run_leads_to_its_passage(ask, client):
    address, words = re.search(
        r'<a class="copied" href="([^"]+)"[^>]*>([^<]+)', ask(seed=1, length=6).text
    ).groups()
    (marked,) = re.findall("<mark[^>]*>(.*?)</mark>", client.get(address, follow=True).text, re.S)
    assert words_of(html.unescape(marked)) == words_of(html.unescape(words))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"length": "many"}, "Length: Enter a whole number"),
        ({"measure": "words", "length": 2_000_000}, "at most 1,000,000 tokens"),
        ({"measure": "words", "length": 50_000}, "can be downloaded"),
        ({"unit": "syllable", "order": "nan"}, "Order: Enter a number"),
        ({"contain": "zebra"}, "is not in the texts"),
    ],
)
def test_a_bad_request_is_explained_on_the_page(ask, query, message):
    page = ask(**query)
    assert page.status_code == 200
    assert message in page.text


def test_a_saved_sample_outlasts_its_address_but_not_its_texts(ask, client, corpus):
    page = ask(seed=5)
    keep = page["HX-Replace-Url"].replace("?", "keep/?")
    assert texts(client.post(keep, follow=True)) == texts(page)
    remove(corpus.texts.filter(author__name="Ann"))
    assert not Sample.objects.exists()


def test_a_shared_sample_shows_its_text_and_nothing_else(sign_in, run_jobs, client):
    ann, bob = sign_in("ann"), sign_in("bob")
    address = reverse("generation:write", args=[make_corpus(ann.user, {"Ann": [dialogue(1, 80)]}).pk])
    ann.get(address)
    run_jobs()
    saved = ann.post(f"{address}keep/?seed=1&length=6", follow=True)
    sample = Sample.objects.get()
    assert bob.get(address).status_code == bob.get(sample.get_absolute_url()).status_code == 404
    shared = client.get(share(sample).get_absolute_url())
    assert texts(shared) == texts(saved)
    assert "From Ann 1" in saved.text
    assert not re.search("Ann 1|/chains/|/corpora/", shared.text)
