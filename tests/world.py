"""An account that has some of everything, for tests that go over the whole site."""

import io
from types import SimpleNamespace

from publius.accounts import sharing
from publius.accounts.models import ApiToken, Invitation
from publius.comparisons import asking
from publius.comparisons.question import Question
from publius.corpora import archives, changes, uploads
from publius.corpora.models import Finding, Upload
from publius.corpora.selection import Selection
from publius.generation import writing
from publius.jobs.models import Job
from publius.lab.forms import ChainForm, WebForm
from publius.lab.models import SavedChain, Web
from publius.training import catalogue, tasks, transfer
from publius.training.cache import file_of
from tests.comparisons.voices import CAPTAIN, DETECTIVE, KNOWN, LADY, UNSEEN
from tests.corpora.factories import make_corpus


def make_world(user, run_jobs, mark, size=1):
    """Every name and every text holds `mark`. A larger `size` gives more of each kind of row."""
    authors = {f"{name} {mark}": [f"{mark}. {work}" for work in works] for name, works in KNOWN.items()}
    questioned = [f"{mark}. {UNSEEN[name]}" for name in (CAPTAIN, LADY)]
    for number in range(1, size):
        authors[f"Extra {number} {mark}"] = [" ".join(work.split()[::-1][number::2]) for work in KNOWN[LADY]]
        questioned.append(f"{mark} {number}. {UNSEEN[LADY]}")
    corpus = make_corpus(user, authors, questioned, name=f"Corpus {mark}")
    uploads.paste(corpus, f"{mark}. {UNSEEN[DETECTIVE]}", f"Note {mark}", questioned=True)
    for number in range(size):
        make_corpus(user, {f"Lone {mark}": [f"{mark} sat down."]}, name=f"Other {number} {mark}")
        uploads.receive(corpus, [(f"{mark}{number}.csv", io.BytesIO(f"who,what\nAnn,{mark} sat.".encode()))])
        uploads.refuse(corpus, f"{mark}{number}.exe", "It is a program.")
    run_jobs()
    corpus.refresh_from_db()
    author, second, *_ = corpus.authors.all()
    text, doubtful = corpus.texts.get(original__isnull=False), list(corpus.texts.filter(questioned=True))
    chain = catalogue.chain_for(author)
    world = SimpleNamespace(user=user, corpus=corpus, author=author, second=second, text=text, chain=chain)
    for number in range(size):
        world.secret = ApiToken.issue(user, f"Token {mark}")
        Invitation.objects.create(owner=user, note=f"Class {mark}")
        Finding.objects.create(corpus=corpus, kind="short", message=mark, revision=text.revision)
        tasks.train_and_keep(author, catalogue.as_settings({"order": 3 + number}), Selection())
        with file_of(chain).path.open("rb") as file:
            world.uploaded_chain = transfer.receive_chain(user, f"{mark}.chain", file, chain.stored_bytes)
        options = {"seed": number, "start": mark}
        world.sample = writing.save(user, [chain], options, writing.write([chain], options))
        world.comparison = asking.compare(user, corpus, pasted=questioned[0], title=f"Letter {mark}")
        world.batch = asking.compare(user, corpus, texts=doubtful, title=f"Letters {mark}")
        sharing.share(world.sample)
        sharing.share(world.comparison)
        world.lab_chain = _bring(SavedChain(owner=user, kind="sequences"), ChainForm, mark, "sequences")
        world.web = _bring(Web(owner=user), WebForm, mark)
    world.verification = asking.compare(user, corpus, Question(suspect=str(author.pk)), texts=[text])
    transfer.export(chain, "chain")
    archives.export(corpus)
    assert [job.message for job in run_jobs() if job.state != "done"] == []
    world.table = corpus.uploads.filter(state=Upload.State.TABLE).first()
    world.job = changes.start_job(corpus, "corpora.export", f"Failed {mark}")
    Job.objects.filter(pk=world.job.pk).update(state=Job.State.FAILED, message=mark)
    return world


def _bring(row, form_class, mark, *kind):
    data = {"name": mark, "source": f"{mark} b\nb {mark}\nb b", "damping": 0.85, "self_loops": "keep"}
    form = form_class(*kind, data)
    assert form.is_valid()
    form.submit(row)
    return row
