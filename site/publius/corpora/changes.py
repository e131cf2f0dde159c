"""What follows any change to a corpus."""

from django.db import transaction
from django.db.models import F

from chains.progress import Progress, silent
from publius.corpora import revisions
from publius.corpora.models import Corpus, Text
from publius.corpora.removal import clear_away
from publius.corpora.signals import clearing_away, corpus_settled
from publius.jobs.models import Job, JobQuerySet
from publius.jobs.queue import enqueue


def start_job(corpus: Corpus, kind: str, title: str, url: str = "", /, **arguments: object) -> Job:
    arguments["corpus"] = str(corpus.pk)
    return enqueue(
        corpus.owner, kind, title, arguments, subject=corpus.pk, url=url or corpus.get_absolute_url()
    )


def unsettle(corpus: Corpus) -> None:
    """Call first in the transaction of a change. It also takes the corpus's row lock, so changes queue."""
    if not Corpus.objects.filter(pk=corpus.pk).update(version=F("version") + 1):
        raise Corpus.DoesNotExist
    corpus.refresh_from_db(fields=["version"])
    corpus.archives.all().delete()


def settle_later(corpus: Corpus) -> Job:
    return start_job(corpus, "corpora.settle", f"Update {corpus.name}")


def changing(corpus: Corpus) -> JobQuerySet:
    """The jobs that are about to alter the corpus's texts."""
    kinds = [f"corpora.{kind}" for kind in ("read", "gutenberg", "reread", "split", "move", "settle")]
    return Job.objects.filter(subject=str(corpus.pk), kind__in=kinds).active()


def changed(corpus: Corpus) -> None:
    """Mark what was computed from the corpus as out of date, and have it redone once this commits."""
    unsettle(corpus)
    settle_later(corpus)


def settle(corpus: Corpus, progress: Progress = silent) -> None:
    """Bring the corpus to the version that it had when loaded. A later change has a job of its own."""
    _apply_filters(corpus, progress)
    Corpus.objects.filter(pk=corpus.pk).update(settled_version=corpus.version)
    corpus.settled_version = corpus.version
    corpus_settled.send(Corpus, corpus=corpus)
    clearing_away.send(Corpus, corpus=corpus)
    clear_away(corpus)
    start_job(corpus, "corpora.survey", f"Check {corpus.name}")


def _apply_filters(corpus: Corpus, progress: Progress) -> None:
    digest = corpus.filters_digest
    texts = list(corpus.texts.exclude(filters_digest=digest).select_related("edited"))
    for done, text in enumerate(texts):
        progress("Applying the filters", done / len(texts))
        filtered = revisions.draft_filtered(corpus, text, text.edited)
        with transaction.atomic():
            unedited = Text.objects.select_for_update().filter(pk=text.pk, edited=text.edited)
            if unedited.exists():
                unedited.update(revision=revisions.stored(filtered), filters_digest=digest)
        del text.edited.prose  # or the whole corpus would gather in memory
