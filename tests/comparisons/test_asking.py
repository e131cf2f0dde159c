import io
import json
from dataclasses import asdict

import pytest

import chains
from chains import attribution
from chains.errors import InputError
from chains.language.settings import Settings
from chains.reading import Text
from publius import files
from publius.comparisons import asking, fits, likelihoods
from publius.comparisons.models import Comparison, Fit
from publius.comparisons.question import Question
from publius.corpora import editing, uploads
from publius.corpora.adding import Entry, add_texts
from publius.corpora.authors import rename_author
from publius.corpora.selection import Selection
from publius.jobs.models import Job
from tests.comparisons.voices import CAPTAIN, DETECTIVE, KNOWN, LADY, UNSEEN
from tests.corpora.factories import make_corpus

TEXTS = [
    Text(f"{author}/{number}.txt", prose, author)
    for author, works in KNOWN.items()
    for number, prose in enumerate(works, 1)
]


def ids(corpus):
    return {author.name: str(author.pk) for author in corpus.authors.all()}


def as_stored(answer):
    return json.loads(json.dumps(asdict(answer)))


def add_work(corpus, settle):
    add_texts(corpus, [Entry(Text("new.txt", UNSEEN[DETECTIVE], DETECTIVE, "New"))])
    return settle(corpus)


def test_with_the_fit_stored_a_short_text_gets_the_librarys_verdict_at_once(owner, corpus):
    question = Question(priors={ids(corpus)[DETECTIVE]: 5})
    comparison = asking.compare(owner, corpus, question, pasted=UNSEEN[LADY])
    expected = attribution.attribute(TEXTS, Text("Pasted text", UNSEEN[LADY]), priors={DETECTIVE: 5})
    assert comparison.verdict == as_stored(expected)
    assert comparison.best == LADY
    assert not Job.objects.active()


def test_a_comparison_waits_for_its_fit(owner, unfitted, finish):
    first, second = (asking.compare(owner, unfitted, pasted=UNSEEN[name]) for name in (LADY, CAPTAIN))
    assert first.job == second.job
    assert (finish(first).best, finish(second).best) == (LADY, CAPTAIN)


def test_a_long_text_is_a_job(owner, corpus, finish):
    comparison = asking.compare(owner, corpus, pasted="\n\n".join([UNSEEN[LADY]] * 25))
    assert not comparison.finished
    assert finish(comparison).best == LADY


@pytest.mark.parametrize("chosen", [Settings(), Settings("char", 3, smoothing="backoff")])
def test_plain_likelihoods_are_the_librarys_and_ignore_later_changes(owner, corpus, settle, finish, chosen):
    comparison = asking.compare(owner, corpus, pasted=UNSEEN[LADY])
    add_work(corpus, settle)
    likelihoods.ask(comparison, chosen)
    scores = likelihoods.look_up(finish(comparison), chosen).scores
    trained = {name: chains.train(works, **asdict(chosen)) for name, works in KNOWN.items()}
    expected = chains.compare(trained, UNSEEN[LADY]).scores
    assert {score["name"]: score["log2_likelihood"] for score in scores} == pytest.approx(
        {name: score.log2_likelihood for name, score in expected.items()}
    )


def test_a_known_work_is_left_out_of_the_fit_and_of_the_plain_chains(owner, corpus, finish):
    comparison = asking.compare(owner, corpus, pasted=KNOWN[LADY][0])
    assert comparison.job.active
    comparison = finish(comparison)
    assert comparison.left_out == [f"{LADY}/1.txt"]
    assert comparison.verdict == as_stored(attribution.attribute(TEXTS, Text("Pasted text", KNOWN[LADY][0])))
    rest = {name: chains.train(works) for name, works in (KNOWN | {LADY: KNOWN[LADY][1:]}).items()}
    scores = {score["name"]: score["perplexity"] for score in likelihoods.look_up(comparison).scores}
    assert scores[LADY] == pytest.approx(chains.compare(rest, KNOWN[LADY][0]).scores[LADY].perplexity)


def test_an_authors_only_work_is_not_pinned_on_another(owner, run_jobs):
    corpus = make_corpus(owner, KNOWN | {LADY: KNOWN[LADY][:1]})
    comparison = asking.compare(owner, corpus, pasted=KNOWN[LADY][0])
    assert f"all that is known of {LADY}" in run_jobs()[-1].message
    assert not Comparison.objects.get(pk=comparison.pk).verdict


def test_candidates_and_works_can_be_chosen(owner, corpus, settle, finish):
    editing.update_texts(corpus, corpus.texts.exclude(name__endswith="/3.txt"), year=1800)
    question = Question((ids(corpus)[LADY], ids(corpus)[CAPTAIN]), Selection(year_to=1850), closed=True)
    comparison = finish(asking.compare(owner, settle(corpus), question, pasted=UNSEEN[LADY]))
    assert {work.name for work in fits.open_fit(comparison.fit).works} == {
        f"{name}/{number}.txt" for name in (LADY, CAPTAIN) for number in (1, 2)
    }
    assert (comparison.verdict["verdict"], comparison.verdict["someone_else"]) == (LADY, 0)


def test_one_suspect_gets_the_librarys_ratio(owner, corpus):
    question = Question(suspect=ids(corpus)[LADY])
    own, other = (asking.compare(owner, corpus, question, pasted=UNSEEN[name]) for name in (LADY, CAPTAIN))
    assert own.verification == as_stored(
        attribution.fit(TEXTS).verify(UNSEEN[LADY], LADY, name="Pasted text")
    )
    assert own.log10_ratio > 0 > other.log10_ratio


def test_a_change_leaves_the_figures_and_running_again_uses_the_new_texts(owner, corpus, settle):
    before = asking.compare(owner, corpus, pasted=UNSEEN[LADY])
    settle(corpus)
    assert not asking.is_outdated(Comparison.objects.get(pk=before.pk))
    add_work(corpus, settle)
    kept = Comparison.objects.get(pk=before.pk)
    assert asking.is_outdated(kept)
    assert kept.verdict == before.verdict
    assert len(attribution.load(files.local_path(kept.fit.file_name)).works) == 9
    again = asking.run_again(kept)
    assert again.fit.works.count() == 10
    assert not asking.is_outdated(again)


def test_running_again_applies_the_filters_as_they_now_are(owner, corpus, settle):
    editing.configure(corpus, leave_out_words=["the"])
    filtered = asking.compare(owner, settle(corpus), pasted=UNSEEN[LADY])
    assert " the " not in filtered.prose
    editing.configure(corpus, leave_out_words=[])
    settle(corpus)
    assert asking.run_again(Comparison.objects.get(pk=filtered.pk)).prose == UNSEEN[LADY]


def test_a_fit_goes_once_nothing_needs_it(owner, corpus, settle, django_capture_on_commit_callbacks):
    comparison = asking.compare(owner, corpus, pasted=UNSEEN[LADY])
    stored = comparison.fit.file_name
    rename_author(corpus.authors.get(name=LADY), "Imogen")
    settle(corpus)
    add_work(corpus, settle)
    assert set(Fit.objects.all()) == {comparison.fit, fits.look_up(corpus)}
    with django_capture_on_commit_callbacks(execute=True):
        asking.delete(comparison)
    assert Fit.objects.get() == fits.look_up(corpus)
    assert not files.exists(stored)


def test_deleting_a_known_text_deletes_what_was_derived_from_it(owner, corpus):
    asking.compare(owner, corpus, pasted=UNSEEN[LADY])
    editing.delete_texts(corpus, corpus.texts.filter(name=f"{CAPTAIN}/1.txt"))
    assert (Comparison.objects.count(), Fit.objects.count()) == (0, 0)


def test_no_verdict_comes_from_half_an_upload(owner, corpus):
    uploads.receive(corpus, [("Ann/more.txt", io.BytesIO(b"More to come."))])
    with pytest.raises(InputError, match="still taking in"):
        asking.compare(owner, corpus, pasted=UNSEEN[LADY])


def test_a_corpus_too_small_to_fit_shows_no_failed_job_until_someone_asks(owner, settle, run_jobs):
    corpus = settle(make_corpus(owner, {"Ann": ["Hello."], "Bob": ["Goodbye."]}))
    cause = fits.look_up(corpus).failure
    asking.compare(owner, corpus, pasted="Hello again.")
    assert [(job.state, job.message) for job in run_jobs()] == [("failed", cause)]


def test_bad_questions_are_refused_and_leave_nothing(owner, unfitted):
    authors = ids(unfitted)
    for question, cause in [
        (Question(candidates=(authors[LADY],)), "two candidates"),
        (Question(selection=Selection(tags=("verse",))), "tagged verse"),
        (Question(priors=dict.fromkeys(authors.values(), 0)), "not all 0"),
        (Question(priors={authors[LADY]: float("nan")}), "from 0 up"),
        (Question((authors[LADY], authors[CAPTAIN]), suspect=authors[LADY]), "two other authors"),
    ]:
        with pytest.raises(InputError, match=cause):
            asking.compare(owner, unfitted, question, pasted="Some words.")
    assert (Comparison.objects.count(), Fit.objects.count(), Job.objects.count()) == (0, 0, 0)
