from chains.progress import Progress
from publius.corpora import (
    archives,
    changes,
    cleaning,
    editing,
    findings,
    gutenberg,
    splitting,
    uploads,
)
from publius.corpora.models import Corpus, Text
from publius.jobs.models import Job
from publius.jobs.registry import handler


def _corpus(job: Job) -> Corpus:
    return Corpus.objects.get(pk=job.arguments["corpus"])


@handler("corpora.read")
def read(job: Job, progress: Progress) -> None:
    if upload := _corpus(job).uploads.filter(pk=job.arguments["upload"]).first():
        uploads.read_upload(upload, progress)


@handler("corpora.settle")
def settle(job: Job, progress: Progress) -> None:
    changes.settle(_corpus(job), progress)


@handler("corpora.survey")
def survey(job: Job, progress: Progress) -> None:
    corpus = _corpus(job)
    if corpus.is_settled and corpus.surveyed_version != corpus.version:
        findings.check(corpus, progress)


@handler("corpora.reread", quick=True)
def reread(job: Job, progress: Progress) -> None:
    cleaning.reread(Text.objects.get(pk=job.arguments["text"]), job.arguments["encoding"])


@handler("corpora.split")
def split(job: Job, progress: Progress) -> None:
    text = Text.objects.get(pk=job.arguments["text"])
    splitting.split(text, splitting.parts(text, job.arguments["pattern"], job.arguments["regex"]))


@handler("corpora.move")
def move(job: Job, progress: Progress) -> None:
    corpus = _corpus(job)
    editing.move_texts(
        corpus, corpus.texts.filter(pk__in=job.arguments["texts"]), Corpus.objects.get(pk=job.arguments["to"])
    )


@handler("corpora.export")
def export(job: Job, progress: Progress) -> None:
    archives.export(_corpus(job), progress)


@handler("corpora.catalogue")
def catalogue(job: Job, progress: Progress) -> None:
    gutenberg.mirror().update_catalogue(progress)


@handler("corpora.gutenberg")
def import_books(job: Job, progress: Progress) -> None:
    gutenberg.import_books(_corpus(job), job.arguments["numbers"], progress, job.arguments["heading"])
