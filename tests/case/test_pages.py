import io
import re

import pytest
from django.urls import reverse
from lxml import html

from chains import case
from publius import files
from publius.case.models import Analysis
from publius.comparisons import asking, fits
from publius.comparisons.models import Comparison, Fit
from publius.comparisons.question import Question
from publius.corpora import archives, changes, uploads
from publius.corpora.editing import create_corpus
from publius.jobs.models import Job
from publius.jobs.queue import cancel
from tests.comparisons.voices import CAPTAIN, DETECTIVE, KNOWN, LADY, UNSEEN
from tests.corpora.factories import make_corpus, stored_files

ODD = "<img src=x> %{y}"


@pytest.fixture
def corpus(owner, run_jobs):
    corpus = make_corpus(owner, {ODD: KNOWN[CAPTAIN], LADY: KNOWN[LADY], DETECTIVE: KNOWN[DETECTIVE]})
    changes.changed(corpus)
    run_jobs()
    corpus.refresh_from_db()
    return corpus


@pytest.fixture
def comparison(owner, corpus):
    return asking.compare(owner, corpus, pasted=UNSEEN[CAPTAIN] + " <b>bold</b>", title="Log")


@pytest.fixture
def visit(client, run_jobs):
    """Opens a page as a browser does: starting its analysis, and waiting for it."""

    def visit(route, subject, query=""):
        address = reverse(f"case:{route}", args=[subject.pk]) + query
        client.post(address)
        assert [job.message for job in run_jobs() if job.state != "done"] == []
        response = client.get(address)
        assert response.status_code == 200
        return b"".join(response.streaming_content).decode() if response.streaming else response.text

    return visit


def test_every_tab_answers_and_keeps_users_words_as_text(visit, comparison):
    for route in ("evidence", "parts", "self_test", "map"):
        page = html.fromstring(visit(route, comparison))
        assert page.xpath("//figure[@class='chart']")
        assert ODD in page.text_content()
        assert not page.xpath("//main//img | //main//b")
        assert not any(
            "<img" in script.text or ODD[-4:] in script.text.replace('"%{y} ', "")
            for script in page.xpath("//figure/script")
        )
    assert visit("evidence", comparison, "?table=views.csv").startswith("\ufeffView,Favours")
    last = visit("evidence", comparison, "?table=tokens.csv").splitlines()[-1]
    first, second = (one["score"] for one in comparison.verdict["candidates"][:2])
    assert float(last.split(",")[-1]) == pytest.approx(first - second, abs=1e-3)


def test_a_token_leads_to_counts_and_to_real_passages(client, visit, comparison):
    visit("evidence", comparison)
    at = comparison.prose.index(" the ") + 2
    page = html.fromstring(visit("token", comparison, f"?at={at}"))
    uses = sum(len(re.findall(r"\bthe\b", work.lower())) for work in KNOWN[CAPTAIN])
    assert page.xpath("//tbody/tr[1]/td[1]/text()") == [str(uses)]
    link = page.xpath("//blockquote/a")[0]
    assert html.fromstring(client.get(link.get("href")).text).get_element_by_id("passage").text == link.text


@pytest.mark.parametrize(
    ("route", "query", "status"),
    [
        ("evidence", "for=Nobody", 400),
        ("parts", "window=7", 400),
        ("self_test", "table=x.csv", 404),
        ("token", "at=1", 400),
    ],
)
def test_bad_queries_are_refused(client, comparison, route, query, status):
    assert client.get(reverse(f"case:{route}", args=[comparison.pk]) + f"?{query}").status_code == status


def test_a_text_with_no_verdict_has_no_evidence(owner, corpus, visit):
    comparison = asking.compare(owner, corpus, pasted="Too few words.")
    assert "no evidence to show" in visit("evidence", comparison)
    assert "no evidence to show" in visit("parts", comparison)


def test_a_long_text_is_a_job_that_stays_cancelled(client, comparison, run_jobs):
    Comparison.objects.update(words=50_000)
    address = reverse("case:parts", args=[comparison.pk])
    client.post(address)
    assert "Cancel" in client.get(address).text
    cancel(Job.objects.active().get())
    client.post(address)
    assert run_jobs() == []
    assert "Try again" in client.get(address).text


def test_analyses_pin_nothing_and_go_with_what_they_are_about(
    visit, corpus, comparison, run_jobs, django_capture_on_commit_callbacks
):
    visit("evidence", comparison)
    assert "9 of 9" in visit("corpus_map", corpus)
    uploads.paste(corpus, UNSEEN[LADY], "More", author=LADY)
    run_jobs()
    with django_capture_on_commit_callbacks(execute=True):
        asking.delete(comparison)
    assert (Fit.objects.count(), Analysis.objects.count()) == (1, 0)
    assert "analyses" not in stored_files()


def test_damaged_files_are_made_again(client, visit, comparison):
    before = visit("evidence", comparison, "?table=tokens.csv")
    for row in Analysis.objects.all():
        files.local_path(row.file_name).unlink()
    files.local_path(comparison.fit.file_name).write_bytes(b"cut short")
    assert "being made again" in client.get(reverse("case:self_test", args=[comparison.pk])).text
    assert visit("evidence", comparison, "?table=tokens.csv") == before


def test_a_corpus_of_one_author_is_told_what_it_needs(owner, visit):
    assert "needs two authors" in visit("corpus_self_test", make_corpus(owner, {LADY: KNOWN[LADY]}))


def test_the_exported_corpus_and_the_case_file_give_the_same_figures(
    client, owner, corpus, run_jobs, tmp_path
):
    from publius.case.making import brief

    def figures(corpus):
        question = Question(priors={str(corpus.authors.get(name=LADY).pk): 3})
        comparison = asking.compare(owner, corpus, question, pasted=KNOWN[LADY][0])
        run_jobs()
        comparison = Comparison.objects.get(pk=comparison.pk)
        sections = case.report(brief(comparison), fits.open_fit(comparison.fit)).sections
        assert sections[0].lead == comparison.verdict["sentence"]
        return comparison, sections

    comparison, first = figures(corpus)
    archives.write_archive(corpus, tmp_path / "corpus.publius")
    imported = create_corpus(owner, "Imported")
    uploads.receive(imported, [("corpus.publius", io.BytesIO((tmp_path / "corpus.publius").read_bytes()))])
    run_jobs()
    imported.refresh_from_db()
    assert figures(imported)[1] == first

    sent = client.get(reverse("case:case_file", args=[comparison.pk]))
    (tmp_path / "case.zip").write_bytes(b"".join(sent.streaming_content))
    assert case.report(case.Brief.load(tmp_path / "case.zip")).sections == first
