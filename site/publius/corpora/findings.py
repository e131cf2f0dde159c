"""Running the checks on a stored corpus."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from chains.progress import Progress, silent
from publius.corpora.models import Corpus, Finding
from publius.corpora.revisions import proses


class _Work(NamedTuple):
    title: str
    author: str
    prose: str


def current(corpus: Corpus) -> QuerySet[Finding]:
    """None while the checks are behind the corpus."""
    findings = corpus.findings.select_related("revision__text", "other__text")
    return findings if corpus.surveyed_version == corpus.version else findings.none()


def check(corpus: Corpus, progress: Progress = silent) -> None:
    """Replace the corpus's findings, unless it changes meanwhile."""
    from chains.survey import survey

    texts = list(corpus.texts.select_related("author"))
    works = [
        _Work(text.title, text.author.name if text.author and not text.questioned else "", prose)
        for text, prose in zip(texts, proses(text.revision_id for text in texts), strict=True)
    ]
    rows = []
    for found in survey(works, progress):
        one, other = [*(texts[index].revision_id for index in found.works), None, None][:2]
        rows.append(
            Finding(
                corpus=corpus,
                kind=found.kind,
                message=found.message,
                revision_id=one,
                other_id=other,
                spans=found.spans,
            )
        )
    with transaction.atomic():
        unchanged = Corpus.objects.filter(pk=corpus.pk, version=corpus.version)
        if unchanged.update(surveyed_version=corpus.version):
            corpus.findings.all().delete()
            Finding.objects.bulk_create(rows)
