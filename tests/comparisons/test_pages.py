import re
from html import escape, unescape

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from publius.accounts import sharing
from publius.comparisons import asking
from publius.comparisons.models import Comparison
from publius.corpora import editing
from publius.jobs.queue import cancel, retry
from tests.comparisons.voices import CAPTAIN, DETECTIVE, KNOWN, LADY, UNSEEN
from tests.corpora.factories import make_corpus


def post(client, corpus, **fields):
    return client.post(reverse("comparisons:new", args=[corpus.pk]), fields, follow=True)


def coloured(page):
    return re.search(r'<div class="part".*?</div>', page.text, re.DOTALL)[0]


def test_a_text_posted_alone_opens_with_the_verdict_and_its_record(client, corpus):
    page = post(client, corpus, pasted=UNSEEN[LADY])
    verdict = page.context["verdict"]
    places = [page.text.index(escape(said)) for said in (verdict.sentence, verdict.reliability.sentence)]
    assert places[0] < places[1] < page.text.index("side by side")
    assert verdict.best == LADY
    assert unescape(re.sub("<.*?>", "", coloured(page).replace("</p><p>", "\n\n"))) == UNSEEN[LADY]


def test_the_page_says_what_it_is_waiting_for(client, unfitted, run_jobs):
    page = post(client, unfitted, pasted=KNOWN[LADY][0])
    assert "learning the candidates" in page.text
    comparison = page.context["comparison"]
    cancel(comparison.job)
    assert "Try again" in client.get(comparison.get_absolute_url()).text
    retry(comparison.job)
    run_jobs()
    assert f"{LADY}/1.txt" in client.get(comparison.get_absolute_url()).context["notices"][0]


def test_a_changed_corpus_is_noted_and_the_comparison_can_be_run_again(client, corpus, settle):
    address = post(client, corpus, pasted=UNSEEN[LADY]).context["comparison"].get_absolute_url()
    assert "Run again" not in client.get(address).text
    editing.update_texts(corpus, corpus.texts.filter(name=f"{CAPTAIN}/1.txt"), questioned=True)
    settle(corpus)
    assert "Run again" in client.get(address).text
    again = client.post(f"{address}again/", follow=True)
    assert (again.context["known_works"], again.context["outdated"]) == (8, False)
    assert "Deleted" in client.post(f"{address}delete/", follow=True).text
    assert Comparison.objects.get() == again.context["comparison"]


def test_the_form_gives_the_question(client, corpus):
    lady = corpus.authors.get(name=LADY).pk
    everyone = [author.pk for author in corpus.authors.all()]
    fields = {"choosing": "on", "candidates": everyone, f"prior-{lady}": "0.5", "closed": "on"}
    comparison = post(client, corpus, pasted=UNSEEN[LADY], **fields).context["comparison"]
    assert (comparison.question.candidates, comparison.question.closed) == ((), True)
    assert comparison.priors == {LADY: 0.5}


def test_a_refusal_names_its_cause_and_keeps_the_text(client, unfitted):
    lady = unfitted.authors.get(name=LADY).pk
    for fields, cause in [
        ({"choosing": "on"}, "Tick at least two candidates"),
        ({f"prior-{lady}": "-1"}, f"The prior for {LADY}"),
        ({"year_from": "1900"}, "works from 1900"),
    ]:
        page = post(client, unfitted, pasted="My only copy.", **fields)
        assert (page.status_code, cause in page.text, "My only copy." in page.text) == (400, True, True)
    assert "Paste a text" in post(client, unfitted, pasted=" ").text
    assert not Comparison.objects.exists()


def test_a_quoted_stretch_is_marked_and_its_source_named(client, corpus):
    quote = " ".join(KNOWN[CAPTAIN][1].split()[:45])
    page = post(client, corpus, pasted=f"{UNSEEN[LADY]}\n\n{quote}")
    marked = " ".join(re.findall('<mark class="quoted">(.*?)</mark>', coloured(page)))
    assert " ".join(quote.split()[1:-1]) in unescape(marked)
    assert corpus.texts.get(name=f"{CAPTAIN}/2.txt").get_absolute_url() in page.text


def test_gibberish_gets_no_verdict_and_no_probabilities(client, corpus):
    page = post(client, corpus, pasted=" ".join(f"zq{word[::-1]}x" for word in UNSEEN[LADY].split()))
    assert page.context["comparison"].outcome == "Unlike the known texts"
    assert 'class="chance"' not in page.text


def test_an_impossible_transition_is_named(client, owner, run_jobs):
    corpus = make_corpus(owner, KNOWN)
    opening = KNOWN[LADY][0].split()[0]
    comparison = asking.compare(owner, corpus, pasted=f"{opening} zebra.")
    run_jobs()
    fields = {"unit": "word", "order": 1, "smoothing": "mle", "split": "sentence"}
    address = client.post(f"{comparison.get_absolute_url()}likelihoods/", fields).url
    assert "Waiting for a worker" in client.get(address).text
    run_jobs()
    page = client.get(address)
    assert f"{opening} → zebra" in page.text
    assert "probability zero" in page.text
    assert client.post(address, fields | {"order": 99}).status_code == 400


def test_names_and_prose_stay_text(client, owner, settle):
    name = '<script>alert("x")</script>'
    corpus = settle(make_corpus(owner, {name: KNOWN[LADY], "Bob": KNOWN[CAPTAIN]}, name=name))
    page = post(client, corpus, pasted=f"{UNSEEN[LADY]} <img src=x>", title=name)
    plain = f"{page.context['comparison'].get_absolute_url()}likelihoods/"
    for shown in (page, *map(client.get, (plain, "/compare/", f"/compare/{corpus.pk}/"))):
        assert escape(name) in shown.text
        assert not re.search("<script>alert|<img src=x", shown.text)


def test_queries_do_not_grow_with_what_is_saved(client, owner, corpus, finish):
    def queries():
        batch = finish(asking.compare(owner, corpus, texts=list(corpus.texts.filter(questioned=True))))
        asking.compare(owner, corpus, pasted=UNSEEN[DETECTIVE])
        with CaptureQueriesContext(connection) as captured:
            for address in ("/compare/", f"/compare/{corpus.pk}/", batch.get_absolute_url()):
                client.get(address)
        return len(captured)

    assert queries() == queries()


def test_a_share_link_shows_the_result_and_no_way_in(sign_in, settle):
    ann = sign_in("ann")
    corpus = settle(make_corpus(ann.user, KNOWN, name="Private matter"))
    quote = " ".join(KNOWN[CAPTAIN][1].split()[:45])
    comparison = asking.compare(ann.user, corpus, pasted=f"{UNSEEN[LADY]}\n\n{quote}")
    address = sharing.share(comparison).get_absolute_url()
    page = Client().get(address)
    assert escape(comparison.verdict["sentence"]) in page.text
    assert not re.search(r"Private matter|[0-9a-f]{8}-[0-9a-f]{4}-|/2\.txt", page.text)
    assert set(re.findall('<a [^>]*href="(.*?)"', page.text)) == {"/", "#main"}
    ann.post(reverse("accounts:share", args=["comparisons.comparison", comparison.pk]), {"revoke": 1})
    assert Client().get(address).status_code == 404


def test_a_reader_compares_for_themselves_while_the_corpus_is_shared(sign_in, settle):
    ann, bob = sign_in("ann"), sign_in("bob")
    corpus = settle(make_corpus(ann.user, KNOWN))
    assert post(bob, corpus, pasted=UNSEEN[LADY]).status_code == 404
    editing.share(corpus, "bob")
    comparison = post(bob, corpus, pasted=UNSEEN[LADY]).context["comparison"]
    address, link = comparison.get_absolute_url(), sharing.share(comparison).get_absolute_url()
    assert {ann.get(address + tail).status_code for tail in ("", "likelihoods/", "csv/")} == {404}
    assert {ann.post(address + tail).status_code for tail in ("again/", "delete/")} == {404}
    editing.unshare(corpus, "bob")
    assert (bob.get(address).status_code, Client().get(link).status_code) == (404, 404)
