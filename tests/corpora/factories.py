import io
import json
import zipfile

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve, reverse

from chains.reading import Text
from publius.corpora.adding import Entry, add_texts
from publius.corpora.editing import create_corpus
from publius.corpora.examples import VOICES
from publius.corpora.models import Corpus


def make_corpus(owner, authors, questioned=(), name="Test corpus"):
    """Rows only, with no jobs. `authors` maps a name to the prose of each work."""
    corpus = create_corpus(owner, name)
    entries = [
        Entry(Text(f"{author}/{number}.txt", prose, author=author, title=f"{author} {number}"))
        for author, works in authors.items()
        for number, prose in enumerate(works, 1)
    ]
    entries += [
        Entry(Text(f"questioned/{number}.txt", prose, title=f"Questioned {number}"), questioned=True)
        for number, prose in enumerate(questioned, 1)
    ]
    add_texts(corpus, entries)
    corpus.settled_version = corpus.version
    corpus.save()
    return corpus


def voice(name):
    """The works of one of the example's voices, by a word of its name."""
    return [path.read_text(encoding="utf-8") for path in sorted(VOICES.glob(f"*{name}*/*.txt"))]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def upload(client, files, corpus=None, **fields):
    """Send files as the page's script does. Returns the corpus that they went to."""
    sent = [
        SimpleUploadedFile("file", data.encode() if isinstance(data, str) else data)
        for data in files.values()
    ]
    address = reverse("corpora:upload", args=[corpus.pk] if corpus else [])
    response = client.post(address, {"files": sent, "paths": json.dumps(list(files)), **fields})
    assert response.status_code == 302
    return Corpus.objects.get(pk=resolve(response.url).kwargs["pk"])


def stored_files():
    return sorted(path.parts[-3] for path in settings.MEDIA_ROOT.rglob("*") if path.is_file())
