import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from chains import limits
from publius.corpora import uploads
from publius.corpora.editing import delete_corpus
from publius.corpora.models import Corpus, Upload
from publius.jobs.models import Job
from publius.jobs.queue import cancel_for
from tests.corpora.factories import stored_files, upload, voice, zipped

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(200)
TABLE = (
    "who,body\nAnn,The cat sat down on the mat.\nBob,A dog barked at the moon.\nAnn,The cat ran away again.\n"
)


def works(corpus):
    return sorted(
        (text.author.name if text.author else "", text.revision.prose) for text in corpus.texts.all()
    )


def test_a_folder_becomes_authors_with_trained_chains(client, work):
    corpus = upload(client, {"my_books/Ann/one.txt": "The cat sat.", "my_books/Bob/two.txt": "A dog ran."})
    assert not corpus.texts.exists()
    work()
    assert corpus.name == "my books"
    assert works(corpus) == [("Ann", "The cat sat."), ("Bob", "A dog ran.")]
    assert [chain.is_ready for chain in corpus.chains.all()] == [True, True]
    assert stored_files() == ["chains", "chains"]


def test_bad_files_are_listed_and_the_rest_go_in(client, work):
    files = {"Ann/good.txt": "The cat sat.", "Ann/empty.txt": "", "Bob/photo.png": PICTURE}
    corpus = upload(client, {"all.zip": zipped(files), "broken.zip": b"PK\x03\x04 no more"})
    work()
    assert works(corpus) == [("Ann", "The cat sat.")]
    refused = client.get(corpus.get_absolute_url()).context["refused"]
    causes = {row.name: row.message for row in refused}
    assert causes.keys() == {"all.zip/Ann/empty.txt", "all.zip/Bob/photo.png", "broken.zip"}
    assert "empty" in causes["all.zip/Ann/empty.txt"]
    client.post(reverse("corpora:discard", args=[corpus.pk]))
    assert not corpus.uploads.exists()


@pytest.mark.parametrize("repeats", [1, 5_000])
def test_the_original_is_kept_untouched(client, work, repeats):
    data = ("Ça a été très créé.\r\n" * repeats).encode("utf-16")
    corpus = upload(client, {"Ann_Été.txt": data})
    work()
    text = corpus.texts.get()
    assert text.revision.prose.startswith("Ça a été très créé.")
    assert client.get(reverse("corpora:original", args=[text.pk])).getvalue() == data


def test_the_same_file_is_not_added_twice(client, work):
    corpus = upload(client, {"Ann_One.txt": "The cat sat."})
    work()
    upload(client, {"Ann_One.txt": "The cat sat.", "ann_Two.txt": "It ran."}, corpus)
    work()
    assert works(corpus) == [("Ann", "It ran."), ("Ann", "The cat sat.")]
    assert corpus.uploads.get().message == "It is already in this corpus."


def test_loose_files_are_a_voice_each_until_there_are_authors(client, work):
    corpus = upload(client, {"austen.txt": "The cat sat.", "dickens.txt": "A dog ran."})
    work()
    upload(client, {"mystery.txt": "A cat ran."}, corpus)
    work()
    assert [author.casefold() for author, _ in works(corpus)] == ["", "austen", "dickens"]
    assert "1 text has no author" in client.get(corpus.get_absolute_url()).text


def test_a_folder_called_disputed_is_no_author(client, work):
    corpus = upload(client, {"Ann/one.txt": "The cat sat.", "Disputed/two.txt": "A dog ran."})
    work()
    assert [author.name for author in corpus.authors.all()] == ["Ann"]
    assert corpus.texts.get(questioned=True).revision.prose == "A dog ran."


def test_a_zip_called_questioned_holds_questioned_texts_in_natural_order(client, corpus, work):
    upload(client, {"questioned.zip": zipped({"no_10.txt": "Ten.", "no_9.txt": "Nine."})}, corpus)
    work()
    added = corpus.texts.filter(name__startswith="no_", questioned=True, author=None)
    assert [text.name for text in added] == ["no_9.txt", "no_10.txt"]


def test_options_overrule_the_files(client, corpus, work):
    upload(client, {"Zed_One.txt": "A new work."}, corpus, author="bob", tags="late, letters")
    work()
    text = corpus.texts.get(name="Zed_One.txt")
    assert (text.author.name, text.tags) == ("Bob", ["late", "letters"])


def test_pasted_text(client, work):
    client.post(
        reverse("corpora:paste"), {"pasted": "Я дома.\r\n\r\nOn y va.", "author": "Ann", "year": 1900}
    )
    work()
    corpus = Corpus.objects.get()
    assert works(corpus) == [("Ann", "Я дома.\n\nOn y va.")]
    assert corpus.texts.get().year == 1900


@pytest.mark.parametrize(
    ("pasted", "cause"), [(" \n ", "Paste some text"), ("word " * 30, "Upload this as a file")]
)
def test_a_refused_paste_leaves_no_corpus(client, owner, monkeypatch, pasted, cause):
    monkeypatch.setattr(limits, "PASTED_BYTES", 100)
    page = client.post(reverse("corpora:paste"), {"pasted": pasted}).text
    assert cause in page
    assert pasted in page
    assert not Corpus.objects.exists()


def test_a_table_waits_for_its_columns(client, work):
    corpus = upload(client, {"posts.csv": TABLE})
    work()
    assert not corpus.texts.exists()
    address = reverse("corpora:columns", args=[corpus.uploads.get().pk])
    assert client.get(address).context["form"].initial["text"] == "body"
    assert "same column" in client.post(address, {"text": "body", "author": "body"}).text
    client.post(address, {"text": "body", "author": "who"})
    work()
    assert [author for author, _ in works(corpus)] == ["Ann", "Ann", "Bob"]
    assert (corpus.originals.count(), corpus.uploads.count()) == (1, 0)


def test_an_upload_past_a_limit_is_refused_and_not_kept(client, work, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_FILES", 2)
    corpus = upload(client, {"many.zip": zipped({f"{number}.txt": "A text." for number in range(3)})})
    work()
    assert "limit of 2 files" in corpus.uploads.get().message
    assert stored_files() == []


def test_many_files_need_one_descriptor(client, work):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = {f"Ann/{number}.txt": f"Work {number}." + " " * 7_000 for number in range(400)}
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        corpus = upload(client, files)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
    work()
    assert {prose for _, prose in works(corpus)} == {prose.strip() for prose in files.values()}


def test_an_upload_needs_the_token(owner):
    sent = {"files": SimpleUploadedFile("a.txt", b"The cat sat.")}
    assert Client(enforce_csrf_checks=True).post(reverse("corpora:upload"), sent).status_code == 403


def test_interrupted_reading_carries_on_without_doubling(client, work, monkeypatch):
    monkeypatch.setattr(uploads, "_BATCH_TEXTS", 1)
    corpus = upload(client, {f"Ann/{number}.txt": f"Work {number}." for number in range(3)})
    cancel_for(corpus.pk)

    def stop_at_the_end(stage, done):
        if done == 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        uploads.read_upload(Upload.objects.get(), stop_at_the_end)
    work()
    assert "did not finish" in client.get(corpus.get_absolute_url()).text
    client.post(reverse("corpora:resume", args=[corpus.pk]))
    work()
    assert corpus.texts.count() == 3
    assert not corpus.uploads.exists()


def test_a_corpus_deleted_while_it_is_read_leaves_nothing(client, owner, django_capture_on_commit_callbacks):
    corpus = upload(client, {"Ann/long.txt": "The cat sat. " * 10_000})

    def delete_it(stage, done):
        if done == 1:
            delete_corpus(corpus)

    with django_capture_on_commit_callbacks(execute=True), pytest.raises(Corpus.DoesNotExist):
        uploads.read_upload(Upload.objects.get(), delete_it)
    assert stored_files() == []
    assert not Job.objects.active().exists()


def test_an_upload_past_the_quota_is_refused(sign_in):
    ann = sign_in("ann", storage_quota=10)
    sent = {"files": io.BytesIO(b"The cat sat down.")}
    response = ann.post(reverse("corpora:upload"), sent, headers={"Accept": "application/json"})
    assert "quota" in response.json()["error"]
    assert not Corpus.objects.exists()
    assert not Job.objects.exists()


def test_the_example_works_offline_and_passes_the_checks(client, work):
    client.post(reverse("corpora:example", args=["voices"]))
    work()
    corpus = Corpus.objects.get()
    assert [(chain.is_ready, chain.words > 1_500) for chain in corpus.chains.all()] == [(True, True)] * 3
    assert corpus.texts.get(questioned=True).revision.prose == voice("Questioned")[0].strip()
    assert corpus.surveyed_version == corpus.version
    assert not corpus.findings.exists()
