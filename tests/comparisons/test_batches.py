import csv
import io

from publius.comparisons import asking, batches
from publius.comparisons.models import Batch
from publius.comparisons.question import Question
from tests.comparisons.voices import CAPTAIN, DETECTIVE, KNOWN, LADY, UNSEEN
from tests.corpora.factories import make_corpus, zipped


def archive(members):
    return io.BytesIO(zipped(members))


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_files_of_any_kind_join_pasted_and_corpus_texts_in_one_table(client, owner, corpus, finish):
    packed = archive({"=1+1.txt": UNSEEN[DETECTIVE].encode("utf-16"), "empty.txt": b""})
    page = io.BytesIO(f"<html><body><p>{UNSEEN[LADY]}</p></body></html>".encode())
    text = corpus.texts.get(name="questioned/1.txt")
    uploads = [("more.zip", packed), ("=letter.html", page)]
    batch = finish(asking.compare(owner, corpus, pasted=UNSEEN[LADY], uploads=uploads, texts=[text]))
    assert [row.best for row in batches.table(batch)] == [CAPTAIN, LADY, DETECTIVE, LADY]
    assert [name for name, _ in batch.refused] == ["more.zip/empty.txt"]
    assert batches.table(batch)[1].verdict == asking.compare(owner, corpus, pasted=UNSEEN[LADY]).verdict

    shown = client.get(batch.get_absolute_url(), {"sort": "-best"})
    assert [row.best for row, *_ in shown.context["rows"]] == [LADY, LADY, DETECTIVE, CAPTAIN]
    assert "more.zip/empty.txt" in shown.text
    rows = rows_of(client.get(f"{batch.get_absolute_url()}csv/"))
    assert list(rows[0])[:4] == ["text", "best", "verdict", "probability"]
    assert (rows[-1]["text"], rows[-1]["best"]) == ("'=letter.html", LADY)

    again = finish(asking.run_again(batch))
    assert [row.verdict for row in batches.table(again)] == [row.verdict for row in batches.table(batch)]


def test_one_file_leads_to_its_own_page_and_is_deleted_with_it(client, owner, corpus, finish):
    uploads = [("one.zip", archive({"a.txt": UNSEEN[LADY]}))]
    batch = finish(asking.compare(owner, corpus, uploads=uploads, title="The letter"))
    only = batch.comparisons.get(title="The letter")
    assert client.get(batch.get_absolute_url()).url == only.get_absolute_url()
    asking.delete(only)
    assert not Batch.objects.exists()


def test_a_text_that_cannot_be_judged_does_not_stop_the_rest(client, owner, finish):
    corpus = make_corpus(owner, KNOWN | {LADY: KNOWN[LADY][:1]}, questioned=[KNOWN[LADY][0], UNSEEN[CAPTAIN]])
    batch = finish(asking.compare(owner, corpus, texts=list(corpus.texts.filter(questioned=True))))
    assert [row.best for row in batches.table(batch)] == ["", CAPTAIN]
    assert "all that is known of" in client.get(batch.get_absolute_url()).text


def test_work_that_is_interrupted_goes_on_without_doubling_a_text(owner, corpus, finish):
    packed = archive({f"{name}.txt": prose for name, prose in UNSEEN.items()})
    batch = asking.compare(owner, corpus, uploads=[("all.zip", packed)])
    batches.work_through(Batch.objects.get(pk=batch.pk))
    batch.save()  # as it was before the worker recorded that the files were read
    assert [row.best for row in batches.table(finish(batch))] == [CAPTAIN, DETECTIVE, LADY]


def test_one_suspect_against_many_texts(client, owner, corpus, finish):
    question = Question(suspect=str(corpus.authors.get(name=LADY).pk))
    batch = finish(asking.compare(owner, corpus, question, texts=list(corpus.texts.filter(questioned=True))))
    assert "Likelihood ratio" in client.get(batch.get_absolute_url()).text
    rows = rows_of(client.get(f"{batch.get_absolute_url()}csv/"))
    assert [float(row["log10_ratio"]) > 0 for row in rows] == [False, True]
