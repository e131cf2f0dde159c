import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

import chains
from chains.errors import InputError
from publius.comparisons.models import Fit
from publius.corpora import cleaning, editing
from publius.corpora.changes import changed
from publius.corpora.models import Revision
from publius.corpora.removal import consequences
from publius.corpora.revisions import proses
from publius.corpora.selection import Selection
from publius.jobs.queue import cancel_for
from publius.training.cache import open_chain
from publius.training.catalogue import chain_for
from publius.training.models import Chain
from publius.training.tasks import train_later
from publius.training.trainer import ensure_trained
from tests.corpora.factories import make_corpus, stored_files, voice

FORM = {"unit": "word", "split": "sentence", "smoothing": "kneser-ney"}


@pytest.fixture
def ann(corpus):
    return corpus.authors.get(name="Ann")


def ask(client, author, **fields):
    return client.post(reverse("training:new", args=[author.pk]), FORM | fields, follow=True)


def test_a_stored_chain_scores_as_the_library_does(ann):
    direct = chains.train(["The cat sat down. It slept.", "The cat ran off."])
    stored = chain_for(ann)
    assert (
        open_chain(stored).score("The cat slept.").log2_likelihood
        == direct.score("The cat slept.").log2_likelihood
    )
    assert open_chain(stored) is open_chain(stored)
    assert stored.revision_ids() == [text.revision_id for text in ann.texts.order_by("name")]


def test_the_same_request_finds_the_same_chain_and_job(ann, owner):
    first = chain_for(ann, {"unit": "char"})
    assert first == chain_for(ann, {"unit": "char", "order": 4}) != chain_for(ann)
    with pytest.raises(InputError, match="still being trained"):
        open_chain(first)
    assert train_later([first], owner) == train_later([chain_for(ann, {"unit": "char"})], owner) != []
    assert train_later([chain_for(ann)], owner) == []


def test_a_requested_chain_is_retrained_after_a_text_is_deleted(client, corpus, ann, work):
    ask(client, ann, order=1, smoothing="mle")
    work()
    editing.delete_texts(corpus, ann.texts.filter(title="Ann 2"))
    work()
    assert open_chain(chain_for(ann, {"order": 1, "smoothing": "mle"})).probability("sat", ["cat"]) == 1
    client.post(reverse("training:forget", args=[ann.recipes.get().pk]))
    assert ann.chains.count() == 1


def test_a_chain_of_some_years(client, corpus, ann, work):
    editing.update_texts(corpus, ann.texts.filter(title="Ann 2"), year=1900)
    assert "Ann has no works from 1950" in ask(client, ann, year_from=1950).text
    assert ask(client, ann, year_from=1900).context["chain"] == chain_for(ann, None, Selection(1900))
    work()
    assert chain_for(ann, None, Selection(1900)).facts["tokens"] == 5


@pytest.mark.parametrize(
    ("fields", "cause"), [({"order": 9}, "from 0 to 8"), ({"strength": 1}, "applies only")]
)
def test_bad_settings_are_named(client, ann, fields, cause):
    assert cause in ask(client, ann, **fields).text
    assert not ann.recipes.exists()


def test_choose_for_me_plots_its_curve(client, owner, work):
    author = make_corpus(owner, {"Hale": voice("Hale")}).authors.get()
    ask(client, author, choose="1")
    [job] = work()
    page = client.get(job.url)
    choice = chains.choose(voice("Hale"))
    assert open_chain(page.context["chain"]).settings == choice.settings
    assert page.context["best_bits"] == choice.curve[choice.settings.smoothing][choice.settings.order]
    assert "How it was chosen" in page.text


def test_a_failed_choice_names_its_cause(client, corpus, run_jobs):
    ask(client, corpus.authors.get(name="Bob"), choose="1")
    assert "too little text" in run_jobs()[0].message


def test_cancelled_training_can_be_taken_up(client, corpus, ann, work):
    chain = ask(client, ann, order=1).context["chain"]
    cancel_for(corpus.pk)
    assert "has not been trained" in client.get(chain.get_absolute_url()).text
    client.post(reverse("training:train", args=[chain.pk]))
    work()
    assert Chain.objects.get(pk=chain.pk).is_ready


def test_a_text_deleted_during_training_leaves_no_file(corpus, ann, django_capture_on_commit_callbacks):
    chain = chain_for(ann, {"order": 1})
    with django_capture_on_commit_callbacks(execute=True), pytest.raises(Chain.DoesNotExist):
        ensure_trained(
            chain, lambda stage, done: editing.delete_texts(corpus, corpus.texts.filter(title="Ann 1"))
        )
    assert stored_files() == ["chains"]


def test_what_nothing_pins_is_cleared_away(corpus, ann, work):
    old, text = chain_for(ann), ann.texts.get(title="Ann 1")
    revision = text.revision_id
    cleaning.trim(text, "It slept.", "these")
    work()
    assert not Chain.objects.filter(pk=old.pk).exists()
    assert not Revision.objects.filter(pk=revision).exists()


def test_what_a_result_pins_outlives_a_change_but_not_a_deletion(corpus, ann, work):
    old, text = chain_for(ann), ann.texts.get(title="Ann 1")
    result = Fit.objects.create(owner=corpus.owner, corpus=corpus, candidates={})
    result.chains.add(old)
    cleaning.trim(text, "It slept.", "these")
    work()
    assert proses(old.revision_ids())[0] == "The cat sat down. It slept."
    assert open_chain(old).probability("slept", ["It"]) > open_chain(chain_for(ann)).probability(
        "slept", ["It"]
    )
    doomed = ann.texts.filter(pk=text.pk)
    assert sorted(consequences(doomed)) == ["1 attribution fit", "2 chains"]
    editing.delete_texts(corpus, doomed)
    assert not Fit.objects.exists()


def test_a_failed_chain_does_not_stop_the_others(sign_in, run_jobs):
    user = sign_in("ann").user
    corpus = make_corpus(user, {"Big": voice("Hale"), "Small": ["Go on."]})
    user.storage_quota = 30_000
    user.save()
    changed(corpus)
    run_jobs()
    assert "quota" in corpus.chains.get(name="Big").failure
    assert corpus.chains.get(name="Small").is_ready


def fetch(client, chain, form, work):
    address = reverse("training:download", args=[chain.pk, form])
    client.post(address)
    work()
    return client.get(address).getvalue()


def test_downloads_leave_the_texts_out_unless_asked(client, ann, work, tmp_path):
    for form, has_source in [("chain", False), ("whole", True)]:
        (tmp_path / form).write_bytes(fetch(client, chain_for(ann), form, work))
        assert chains.load(tmp_path / form, validate=True).has_source == has_source
    assert b"\\3-grams:" in fetch(client, chain_for(ann), "arpa", work)


def send(client, data):
    client.post(reverse("training:upload"), {"file": SimpleUploadedFile("Mine.chain", data)})
    return Chain.objects.get(corpus=None)


def test_an_uploaded_chain_is_ready_only_once_checked(client, ann, work):
    chain = send(client, fetch(client, chain_for(ann), "chain", work))
    assert not chain.is_ready
    work()
    chain.refresh_from_db()
    assert open_chain(chain).probability("cat", ["The"]) == open_chain(chain_for(ann)).probability(
        "cat", ["The"]
    )
    assert "from an uploaded file" in client.get(chain.get_absolute_url()).text
    client.post(reverse("training:delete", args=[chain.pk]))
    assert not Chain.objects.filter(corpus=None).exists()


@pytest.mark.parametrize("spoil", [lambda data: b"Not a chain.", lambda data: data[:-300] + b"\x7f" * 300])
def test_a_damaged_chain_file_is_refused(client, ann, work, run_jobs, settings, spoil):
    chain = send(client, spoil(fetch(client, chain_for(ann), "whole", work)))
    run_jobs()
    chain.refresh_from_db()
    assert not chain.is_ready
    assert chain.failure.startswith("Mine")
    assert str(settings.MEDIA_ROOT) not in client.get(chain.get_absolute_url()).text
