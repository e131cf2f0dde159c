"""Starting, repeating and deleting comparisons. Pages and the API call these."""

import io
import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any, TypeVar

from django.db import transaction

from chains import limits
from chains.errors import InputError
from publius import files
from publius.accounts.quotas import check_jobs, check_storage
from publius.comparisons import fits
from publius.comparisons.answering import answer_later, answer_now
from publius.comparisons.models import Batch, Comparison, Prose
from publius.comparisons.question import ANYONE, Question
from publius.corpora.changes import settle_later
from publius.corpora.models import NAME_LENGTH, Corpus, Text
from publius.corpora.removal import remove
from publius.jobs.models import Job
from publius.jobs.queue import cancel_for

Files = Sequence[tuple[str, IO[bytes]]]
Kind = TypeVar("Kind", Comparison, Batch)
_QUICK_FILE_BYTES = 80_000


@dataclass(frozen=True)
class Outside:
    """A questioned text that is not one of the corpus's: clean prose, before the corpus's filters."""

    name: str
    title: str
    prose: str


def compare(
    user: Any,
    corpus: Corpus,
    question: Question = ANYONE,
    *,
    pasted: str = "",
    uploads: Files = (),
    texts: Sequence[Text] = (),
    title: str = "",
    as_batch: bool = False,
) -> Comparison | Batch:
    """Ask who wrote pasted prose, named files and texts of the corpus. Until `finished`, see the `job`."""
    given: list[Outside | Text] = [*texts]
    if pasted.strip():
        from chains.reading import read_pasted

        prose = read_pasted(pasted).prose
        given.append(Outside(title or "Pasted text", title or _opening(prose), prose))
    if len(uploads) == 1 and not given and not as_batch and (small := _read_if_small(*uploads[0])):
        given, uploads = [small], ()
    if not given and not uploads:
        raise InputError("Paste a text, choose a file, or tick one of the corpus's texts.")
    if len(given) == 1 and not uploads and not as_batch:
        return _compare_one(user, corpus, question, given[0], title)
    count = len(given) + len(uploads)
    title = title or (f"{count:,} texts" if count > 1 else uploads[0][0] if uploads else given[0].title)
    return _compare_many(user, corpus, question, given, uploads, title)


def run_again(inquiry: Comparison | Batch) -> Comparison | Batch:
    """Ask the same of the corpus as it now stands. The earlier result stays as it is."""
    user, corpus, question = inquiry.owner, inquiry.corpus, inquiry.question
    if isinstance(inquiry, Comparison):
        return _compare_one(user, corpus, question, source_of(inquiry), inquiry.title)
    if not inquiry.finished:
        raise InputError("These texts are still being compared. Wait for them first.")
    texts = list(corpus.texts.filter(revisions__comparisons__batch=inquiry).select_related("revision"))
    return _compare_many(user, corpus, question, texts, (), inquiry.title, repeats=inquiry)


def source_of(comparison: Comparison) -> Outside | Text:
    if comparison.revision:
        return comparison.revision.text
    prose = Prose.objects.get(comparison=comparison)
    return Outside(comparison.name, comparison.title, prose.unfiltered or prose.content)


def is_outdated(inquiry: Comparison | Batch) -> bool:
    """Whether asking again would start from other texts than this did."""
    corpus = inquiry.corpus
    if corpus.version == inquiry.corpus_version:
        return False
    scope = {"batch": inquiry.pk} if isinstance(inquiry, Batch) else {"pk": inquiry.pk}
    judged = Comparison.objects.filter(revision__isnull=False, **scope)
    return (
        corpus.filters_digest != inquiry.filters_digest
        or judged.exclude(revision__in=corpus.texts.values("revision")).exists()
        or fits.key_of(fits.plan(corpus, inquiry.question)) != inquiry.basis
    )


@transaction.atomic
def delete(inquiry: Comparison | Batch) -> None:
    if isinstance(inquiry, Comparison) and inquiry.batch and inquiry.batch.is_single:
        inquiry = inquiry.batch
    cancel_for(inquiry.pk)
    remove(type(inquiry).objects.filter(pk=inquiry.pk))
    fits.clear_away(inquiry.corpus)


def _opening(prose: str) -> str:
    opening = " ".join(prose[:60].split()[:7])
    return opening if len(opening) == len(prose) else f"{opening}…"


def _read_if_small(name: str, file: IO[bytes]) -> Outside | None:
    """Only plain text is sure to be read in a moment. Every other format goes to the worker."""
    if not name.lower().endswith(".txt") or file.seek(0, io.SEEK_END) > _QUICK_FILE_BYTES:
        return None
    from chains.reading import read_bytes

    file.seek(0)
    try:
        text = read_bytes(name, file.read())[0]
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return Outside(name, text.title, text.prose)


def _compare_one(
    user: Any, corpus: Corpus, question: Question, text: Outside | Text, title: str
) -> Comparison:
    _check_corpus(corpus)
    with transaction.atomic():
        comparison = add_text(_begin(Comparison(owner=user), corpus, question), text, title)
        if not comparison.prose.strip():
            raise InputError("Nothing is left of this text once it is cleaned and filtered. Choose another.")
    try:
        if not answer_now(comparison):
            check_jobs(user)
            answer_later(comparison)
    except Exception:
        delete(comparison)
        raise
    return comparison


def _compare_many(
    user: Any,
    corpus: Corpus,
    question: Question,
    given: Sequence[Outside | Text],
    uploads: Files,
    title: str,
    repeats: Batch | None = None,
) -> Batch:
    _check_corpus(corpus)
    check_jobs(user)
    batch = Batch(owner=user, title=title[:NAME_LENGTH], repeats=repeats)
    _store_uploads(batch, uploads)
    try:
        with transaction.atomic():
            _begin(batch, corpus, question).save()
            members = [(member_of(batch, position), text) for position, text in enumerate(given)]
            Comparison.objects.bulk_create(
                _describe(member, text) for member, text in members if isinstance(text, Text)
            )
            for member, text in members:
                if isinstance(text, Outside):
                    add_text(member, text)
            answer_later(batch)
    except Exception:
        files.delete(batch.file_name)
        raise
    return batch


def _check_corpus(corpus: Corpus) -> None:
    """A verdict from half an upload would pass for one from all of it."""
    changing = Job.objects.filter(
        subject=str(corpus.pk), kind__in=["corpora.read", "corpora.settle"]
    ).active()
    if corpus.is_settled and not changing.filter(kind="corpora.read").exists():
        return
    if not changing.exists():
        settle_later(corpus)
    raise InputError("The corpus is still taking in its latest changes. Try again when it has finished.")


def _begin(inquiry: Kind, corpus: Corpus, question: Question) -> Kind:
    """Give a new inquiry its question and its fit. Save it in the same transaction."""
    fit = fits.provide(corpus, question)
    weights = [question.priors.get(pk, 1.0) for pk in fit.names]
    if not (all(0 <= weight < math.inf for weight in weights) and any(weights)):
        raise InputError("Priors must be numbers from 0 up, and not all 0.")
    if question.suspect and question.suspect not in fit.names:
        raise InputError("The suspect has no known text among the chosen works. Widen the choice.")
    if question.suspect and len(fit.names) < 3:
        raise InputError("Testing one suspect needs at least two other authors for reference. Add some.")
    inquiry.corpus, inquiry.fit, inquiry.basis, inquiry.asked = corpus, fit, fit.key, question.as_dict()
    inquiry.corpus_version, inquiry.filters_digest = corpus.version, corpus.filters_digest
    return inquiry


def member_of(batch: Batch, position: int) -> Comparison:
    shared = ("owner", "corpus", "fit", "asked", "basis", "corpus_version", "filters_digest")
    return Comparison(batch=batch, position=position, **{name: getattr(batch, name) for name in shared})


def _describe(comparison: Comparison, text: Outside | Text, title: str = "") -> Comparison:
    comparison.name, comparison.title = text.name, (title or text.title)[:NAME_LENGTH]
    if isinstance(text, Text):
        comparison.revision_id = text.revision_id
    return comparison


@transaction.atomic
def add_text(comparison: Comparison, text: Outside | Text, title: str = "") -> Comparison:
    """Save a new comparison together with its questioned text."""
    _describe(comparison, text, title)
    if isinstance(text, Text):
        comparison.save()
        return comparison
    comparison.prose = comparison.corpus.filtered(text.prose)
    unfiltered = "" if comparison.prose == text.prose else text.prose
    comparison.stored_bytes = len(comparison.prose.encode()) + len(unfiltered.encode())
    check_storage(comparison.owner, comparison.stored_bytes)
    comparison.save()
    Prose.objects.create(comparison=comparison, content=comparison.prose, unfiltered=unfiltered)
    return comparison


def _store_uploads(batch: Batch, uploads: Files) -> None:
    batch.unread = [[name, file.seek(0, io.SEEK_END)] for name, file in uploads]
    batch.stored_bytes = sum(size for _, size in batch.unread)
    if len(uploads) > limits.UPLOAD_FILES or batch.stored_bytes > limits.UPLOAD_BYTES:
        raise InputError(
            f"One upload is limited to {limits.UPLOAD_BYTES / 1e6:g} MB and {limits.UPLOAD_FILES:,} files. "
            "Send it in parts."
        )
    check_storage(batch.owner, batch.stored_bytes)
    if uploads:
        with files.writing(batch.file_name) as path, path.open("wb") as bundle:
            for _, file in uploads:
                file.seek(0)
                shutil.copyfileobj(file, bundle)
