import io
import json
import zipfile

import pytest
from django.urls import reverse

from chains import limits
from chains.language.settings import Settings
from publius.corpora import cleaning, editing
from publius.corpora.selection import Selection
from publius.training.recipes import keep
from tests.corpora.factories import upload, zipped


def export(client, corpus, work):
    address = reverse("corpora:export", args=[corpus.pk])
    client.post(address)
    work()
    return client.get(address).getvalue()


def contents(corpus):
    corpus.refresh_from_db()
    texts = [
        (text.name, text.title, text.year, text.tags, text.questioned, str(text.author), text.revision.prose,
         text.extraction.removed, text.original and text.original.read())
        for text in corpus.texts.all()
    ]  # fmt: skip
    chains = sorted(
        (chain.name, chain.settings["order"], chain.stored_bytes) for chain in corpus.chains.all()
    )
    return corpus.name, corpus.filters, list(corpus.authors.values_list("name", "colour")), texts, chains


def test_an_archive_imports_whole(client, corpus, work):
    upload(client, {"Abe_Été_1850.txt": "Préface. Il fait très beau.".encode("utf-16")}, corpus, tags="early")
    work()
    cleaning.trim(corpus.texts.get(year=1850), "Il fait", "before")
    editing.configure(corpus, name='=1+1 ../"x"', leave_out_words=["cat"])
    keep(corpus.authors.get(name="Abe"), Settings(order=1), Selection(year_to=1900, tags=("early",)))
    work()
    archive = export(client, corpus, work)
    copy = upload(client, {"backup.publius": archive})
    work()
    assert contents(copy) == contents(corpus)
    upload(client, {"backup.publius": archive}, copy)
    work()
    assert contents(copy) == contents(corpus)


def test_a_change_withdraws_the_archive(client, corpus, work):
    export(client, corpus, work)
    editing.delete_texts(corpus, corpus.texts.filter(title="Ann 1"))
    assert client.get(reverse("corpora:export", args=[corpus.pk])).status_code == 302


def edited(archive, change):
    with zipfile.ZipFile(io.BytesIO(archive)) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    manifest = json.loads(members["corpus.json"])
    change(manifest, members)
    return zipped(members | {"corpus.json": json.dumps(manifest)})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest, members: manifest.update(version=2), "another version"),
        (lambda manifest, members: members.pop("texts/3.txt"), "damaged"),
        (lambda manifest, members: manifest["texts"][3].update(original=7), "damaged"),
        (lambda manifest, members: manifest["texts"][3].update(year="soon"), "damaged"),
        (lambda manifest, members: members.update(big=bytes(200_000)), "unpacks to more than"),
    ],
)
def test_a_bad_archive_adds_nothing(client, corpus, work, monkeypatch, change, cause):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    copy = upload(client, {"backup.publius": edited(export(client, corpus, work), change)})
    work()
    assert cause in copy.uploads.get().message
    assert not copy.texts.exists()
    assert not copy.authors.exists()
