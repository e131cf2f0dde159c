"""Finding, making and opening the fit that a question calls for."""

import hashlib
import json
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.urls import reverse

from chains import limits
from chains.errors import InputError
from chains.progress import Progress, portion, silent
from publius import files
from publius.accounts.quotas import check_storage
from publius.comparisons.models import Fit, Work
from publius.comparisons.question import ANYONE, Question
from publius.corpora.models import Corpus
from publius.corpora.removal import unpinned
from publius.corpora.revisions import proses
from publius.corpora.selection import known
from publius.jobs.models import Job
from publius.jobs.queue import cancel_all, enqueue
from publius.training import catalogue, trainer
from publius.training.models import Chain

if TYPE_CHECKING:
    from chains import attribution
    from chains.reading import Text

OPEN_FITS = 8


class Known(NamedTuple):
    """A known text, as far as a fit depends on it."""

    revision: UUID
    name: str
    author: str
    author_id: str
    colour: int
    words: int


def plan(corpus: Corpus, question: Question = ANYONE) -> list[Known]:
    """The known texts that the question calls for, as the corpus now stands, each under a name of its own."""
    texts = known(corpus)
    if question.candidates:
        texts = texts.filter(author__in=[UUID(pk) for pk in question.candidates])
    columns = "revision_id name author__name author_id author__colour revision__words year tags"
    works: dict[str, Known] = {}
    for revision, name, author, pk, colour, words, year, tags in texts.values_list(*columns.split()):
        if question.selection.admits(year, tags):
            label, copies = name, 1
            while label in works:
                copies += 1
                label = f"{name} ({copies})"
            works[label] = Known(revision, label, author, str(pk), colour, words)
    return list(works.values())


def key_of(works: Sequence[Known]) -> str:
    from chains.attribution import FORMAT

    inputs = [FORMAT, *((work.revision.hex, work.name, work.author, work.author_id) for work in works)]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def look_up(corpus: Corpus, question: Question = ANYONE) -> Fit | None:
    return corpus.fits.select_related("job").filter(key=key_of(plan(corpus, question))).first()


@transaction.atomic
def provide(corpus: Corpus, question: Question = ANYONE) -> Fit:
    """The row for the question's fit, made or not. Pin it in the same transaction, or it may be cleared."""
    _lock(corpus)
    works = plan(corpus, question)
    count = len({work.author for work in works})
    if count < 2:
        raise InputError(
            f"A comparison needs two candidates who have {question.selection.describe()}. Widen the choice."
            if question.selection
            else "A comparison needs known texts by at least two candidates."
        )
    if count > limits.CANDIDATES:
        raise InputError(f"A comparison can have {limits.CANDIDATES:,} candidates. Choose fewer.")
    fit = _row(corpus, works)
    if not all(candidate["chain"] for candidate in fit.candidates.values()):
        chains = catalogue.chains_for(corpus.authors.filter(pk__in=fit.names), None, question.selection)
        _pin_chains(fit, {fit.names[str(author)]: str(chain.pk) for author, chain in chains.items()})
    return fit


@transaction.atomic
def without(fit: Fit, names: Collection[str]) -> Fit:
    """The row for a fit on the same texts but these. Pin it in the same transaction."""
    _lock(fit.corpus)
    rows = list(fit.works.values_list("revision_id", "name", "author", "revision__words"))
    works = [
        Known(revision, name, author, fit.candidates[author]["id"], fit.candidates[author]["colour"], words)
        for revision, name, author, words in rows
        if name not in names
    ]
    affected = {author for _, name, author, _ in rows if name in names}
    # With its own author gone from the candidates, the text would be pinned on one of the others.
    if lost := affected - {work.author for work in works}:
        raise InputError(
            f"This text comes from {', '.join(names)}, which is all that is known of "
            f"{' and '.join(sorted(lost))}. To test it, add another work of theirs."
        )
    smaller = _row(fit.corpus, works)
    _pin_chains(
        smaller, {name: fit.candidates[name]["chain"] for name in smaller.candidates.keys() - affected}
    )
    return smaller


def _lock(corpus: Corpus) -> None:
    """Changes to the corpus take the same lock, so its texts stay as they are while a fit is recorded."""
    Corpus.objects.select_for_update().only("pk").get(pk=corpus.pk)


def _row(corpus: Corpus, works: Sequence[Known]) -> Fit:
    candidates: dict[str, dict[str, Any]] = {}
    for work in works:
        blank = {"id": work.author_id, "colour": work.colour, "works": 0, "words": 0, "chain": None}
        candidate = candidates.setdefault(work.author, blank)
        candidate["works"] += 1
        candidate["words"] += work.words
    fit, is_new = corpus.fits.get_or_create(
        key=key_of(works), defaults={"owner_id": corpus.owner_id, "candidates": candidates}
    )
    if is_new:
        Work.objects.bulk_create(
            Work(fit=fit, revision_id=work.revision, name=work.name, author=work.author) for work in works
        )
    return fit


def _pin_chains(fit: Fit, chains: dict[str, str | None]) -> None:
    lacking = {name: pk for name, pk in chains.items() if pk and not fit.candidates[name]["chain"]}
    for name, pk in lacking.items():
        fit.candidates[name]["chain"] = pk
    fit.chains.add(*Chain.objects.filter(pk__in=lacking.values()).only("pk"))
    fit.save(update_fields=["candidates"])


def fit_later(fit: Fit, user: Any) -> Job:
    """The job that will make this fit: the user's own, if they have one under way."""
    if not (fit.job and fit.job.active and fit.job.owner_id == user.pk):
        fit.job = enqueue(
            user,
            "comparisons.fit",
            f"Learn to tell {len(fit.candidates):,} authors apart",
            {"fit": fit.pk},
            subject=fit.corpus_id,
            url=reverse("comparisons:new", args=[fit.corpus_id]),
        )
        fit.save(update_fields=["job"])
    return fit.job


def known_texts(fit: Fit) -> "list[Text]":
    """The texts that the fit is made from, whatever has become of the corpus since."""
    from chains.reading import Text

    works = list(fit.works.all())
    contents = proses(work.revision_id for work in works)
    return [Text(work.name, prose, work.author) for work, prose in zip(works, contents, strict=True)]


def ensure_fitted(fit: Fit, progress: Progress = silent) -> Fit:
    """Make the fit and its default chains now, unless that has been done. For use inside a job."""
    fit.refresh_from_db()
    if not (fit.is_ready and files.intact(fit.file_name, fit.stored_bytes)):
        _make(fit, portion(progress, 0, 0.9))
    untrained = list(fit.chains.filter(stored_bytes=0))
    for done, chain in enumerate(untrained):
        progress("Training the plain chains", 0.9 + 0.1 * done / len(untrained))
        trainer.ensure_trained(chain)
    return fit


def _make(fit: Fit, progress: Progress) -> None:
    from chains import attribution

    row = Fit.objects.filter(pk=fit.pk)
    try:
        fitted = attribution.fit(known_texts(fit), progress=progress)
        with files.writing(fit.file_name) as path:
            fitted.save(path)
            size = path.stat().st_size
            check_storage(fit.owner, size)
    except InputError as error:
        row.update(failure=str(error))
        raise
    if not row.update(stored_bytes=size, failure=""):
        files.delete(fit.file_name)
    fit.refresh_from_db()


def open_fit(fit: Fit) -> "attribution.Fit":
    """The library's fit, mapped into memory and shared between requests. A damaged one is made again."""
    if not fit.is_ready:
        raise InputError(fit.failure or "Publius is still learning these authors. Try again shortly.")
    if file := files.intact(fit.file_name, fit.stored_bytes):
        return _mapped(file)
    fit.stored_bytes = 0
    fit.save(update_fields=["stored_bytes"])
    fit_later(fit, fit.owner)
    raise InputError("What Publius had learned of these authors was damaged, so it is being made again.")


@lru_cache(OPEN_FITS)
def _mapped(file: files.Intact) -> "attribution.Fit":
    from chains import attribution

    return attribution.load(file.path)


def refresh(corpus: Corpus, **_: Any) -> None:
    """Receives `corpus_settled`: start the fit on all the known texts, and drop those that it succeeds."""
    with transaction.atomic():
        _lock(corpus)
        if 2 <= known(corpus).order_by().values("author").distinct().count() <= limits.CANDIDATES:
            fit = provide(corpus)
            if not fit.is_ready:
                fit_later(fit, corpus.owner)
    clear_away(corpus)


@transaction.atomic
def clear_away(corpus: Corpus) -> None:
    """Delete the fits that nothing pins, sparing the one on all the known texts, and then their chains."""
    _lock(corpus)
    spent = unpinned(corpus.fits.exclude(key=key_of(plan(corpus))))
    cancel_all(Job.objects.filter(pk__in=spent.values("job")))
    if spent.delete()[0]:
        catalogue.clear_away(corpus)
