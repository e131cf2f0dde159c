import pytest
from django.urls import reverse

from publius.corpora import editing
from publius.corpora.models import Prose, Revision
from publius.corpora.selection import Selection, known_texts
from publius.training.catalogue import chain_for, is_current
from publius.training.models import Chain
from tests.corpora.factories import make_corpus, stored_files, upload


def bulk(client, corpus, titles, query="", **fields):
    ids = list(corpus.texts.filter(title__in=titles).values_list("pk", flat=True))
    return client.post(reverse("corpora:texts", args=[corpus.pk]) + query, {"texts": ids, **fields})


def authorship(corpus):
    return {author.name: sorted(text.title for text in author.texts.all()) for author in corpus.authors.all()}


def test_correcting_authors_keeps_colours_and_drops_the_emptied(client, corpus):
    bulk(client, corpus, ["Ann 1", "Ann 2"], action="author", author=" Cy ")
    assert authorship(corpus) == {"Bob": ["Bob 1"], "Cy": ["Ann 1", "Ann 2"]}
    assert dict(corpus.authors.values_list("name", "colour")) == {"Bob": 1, "Cy": 2}


def test_all_means_all_that_match_the_search(client, corpus):
    bulk(client, corpus, [], "?q=ann", action="year", year=1811, all="on")
    assert sorted(text.title for text in corpus.texts.filter(year=1811)) == ["Ann 1", "Ann 2"]


@pytest.mark.parametrize(
    ("titles", "fields", "message"),
    [([], {"action": "known"}, "Tick some texts"), (["Ann 1"], {"action": "author"}, "Name the author")],
)
def test_an_incomplete_request_changes_nothing(client, corpus, titles, fields, message):
    before = authorship(corpus)
    assert message in bulk(client, corpus, titles, **fields).text
    assert authorship(corpus) == before


def test_works_are_chosen_by_year_and_tags(client, corpus):
    bulk(client, corpus, ["Ann 1"], action="year", year=1800)
    bulk(client, corpus, ["Ann 2", "Bob 1"], action="year", year=1820)
    bulk(client, corpus, ["Ann 2", "Bob 1"], action="tag", tags="Late, letters")
    bulk(client, corpus, ["Bob 1"], action="untag", tags="LETTERS")

    def chosen(**selection):
        return [text.title for text in known_texts(corpus, Selection(**selection))]

    assert chosen() == ["Ann 1", "Ann 2", "Bob 1"]
    assert chosen(year_to=1800) == ["Ann 1"]
    assert chosen(year_from=1820, tags=("late",)) == ["Ann 2", "Bob 1"]
    assert chosen(tags=("late", "letters")) == ["Ann 2"]


def test_a_change_retrains_only_the_author_it_touches(client, corpus, work):
    ann, bob = (chain_for(author) for author in corpus.authors.all())
    bulk(client, corpus, ["Ann 2"], action="questioned")
    assert (is_current(ann), is_current(bob)) == (False, True)
    assert "Ready" not in client.get(corpus.get_absolute_url()).text
    assert "out of date" in client.get(ann.get_absolute_url()).text
    work()
    fresh = chain_for(ann.author)
    assert (fresh.is_ready, fresh.words) == (True, 6)
    assert set(Chain.objects.all()) == {fresh, bob}
    assert stored_files() == ["chains", "chains"]


def test_renaming_retrains_nothing_and_refuses_a_taken_name(client, corpus, work):
    ann = corpus.authors.get(name="Ann")
    assert "merge them" in client.post(ann.get_absolute_url(), {"name": "bob"}).text
    client.post(ann.get_absolute_url(), {"name": "Anne"})
    assert "training.train" not in [job.kind for job in work()]
    assert ann.chains.get().name == "Anne"


def test_merging(client, corpus, work):
    ann, bob = corpus.authors.all()
    client.post(ann.get_absolute_url(), {"into": bob.pk})
    work()
    assert authorship(corpus) == {"Bob": ["Ann 1", "Ann 2", "Bob 1"]}
    assert Chain.objects.get().words == 15


def test_deleting_says_what_will_go_and_then_takes_it(
    client, corpus, work, django_capture_on_commit_callbacks
):
    upload(client, {"Bob_Long.txt": "A secret word. " * 10_000}, corpus)
    work()
    assert stored_files() == ["chains", "chains", "originals"]
    assert bulk(client, corpus, ["Long"], action="delete").context["derived"] == ["1 chain"]
    assert corpus.texts.filter(title="Long").exists()
    with django_capture_on_commit_callbacks(execute=True):
        bulk(client, corpus, ["Long"], action="delete", confirmed="1")
    assert stored_files() == ["chains"]
    assert not Prose.objects.filter(content__contains="secret").exists()
    work()
    assert chain_for(corpus.authors.get(name="Bob")).is_ready


def test_deleting_an_author(client, corpus):
    address = reverse("corpora:delete_author", args=[corpus.authors.get(name="Ann").pk])
    assert client.post(address).context["count"] == 2
    client.post(address, {"confirmed": "1"})
    assert authorship(corpus) == {"Bob": ["Bob 1"]}
    assert [chain.name for chain in Chain.objects.all()] == ["Bob"]


def test_deleting_a_corpus_leaves_nothing(client, corpus, django_capture_on_commit_callbacks):
    address = reverse("corpora:delete", args=[corpus.pk])
    assert "2 chains" in client.get(address).text
    with django_capture_on_commit_callbacks(execute=True):
        client.post(address, {"confirmed": "1"})
    assert (Revision.objects.count(), Prose.objects.count(), stored_files()) == (0, 0, [])


def test_moving_to_another_corpus(client, owner, corpus, work):
    other = make_corpus(owner, {"Cy": ["A bird sang."]})
    bulk(client, corpus, ["Bob 1"], action="move", to=other.pk, confirmed="1")
    work()
    assert authorship(other) == {"Bob": ["Bob 1"], "Cy": ["Cy 1"]}
    assert list(authorship(corpus)) == ["Ann"]
    assert other.texts.get(title="Bob 1").revision.prose == "A dog barked at night."


def test_filters_apply_to_every_text_and_can_be_turned_off(client, corpus, work):
    before = chain_for(corpus.authors.get(name="Ann"))
    address = reverse("corpora:settings", args=[corpus.pk])
    client.post(address, {"name": corpus.name, "leave_out_words": "cat"})
    assert not is_current(Chain.objects.get(pk=before.pk))
    work()
    assert not any("cat" in text.revision.prose for text in corpus.texts.all())
    editing.configure(corpus, leave_out_words=[])
    work()
    assert chain_for(before.author).key == before.key
    assert Revision.objects.count() == corpus.texts.count()


def test_findings_follow_the_corpus(client, corpus, work):
    upload(client, {"Bob_Copy.txt": "The cat sat down.\nIt slept!"}, corpus)
    work()
    assert "has the same words as" in client.get(corpus.get_absolute_url()).text
    bulk(client, corpus, ["Copy"], action="year", year=1900)
    assert "yet to be checked" in client.get(corpus.get_absolute_url()).text
