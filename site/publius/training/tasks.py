"""Training as jobs."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction

from chains.errors import InputError
from chains.language.settings import Settings
from chains.progress import Progress, portion
from chains.threads import cores
from publius.accounts.quotas import check_jobs
from publius.corpora.models import Author, Corpus
from publius.corpora.selection import Selection
from publius.jobs.models import Job
from publius.jobs.queue import enqueue
from publius.jobs.registry import handler
from publius.training import catalogue, recipes, trainer, transfer
from publius.training.models import Chain

_JOBS_PER_CORE = 2
_WORDS_PER_JOB = 250_000
_MOST_JOBS = 48


@transaction.atomic
def train_later(chains: Iterable[Chain], user: Any) -> list[Job]:
    """The jobs that will make these chains ready. Many chains share a few jobs, which run side by side."""
    wanted = {chain.pk: chain for chain in chains if not chain.is_ready}
    rows = Chain.objects.filter(pk__in=wanted, stored_bytes=0, corpus__isnull=False).select_related("job")
    jobs, waiting = {}, []
    for row in rows.order_by("-words"):
        if row.job and row.job.active and row.job.owner_id == user.pk:
            jobs[row.job.pk] = wanted[row.pk].job = row.job
        else:
            waiting.append(wanted[row.pk])
    # Other machines' workers can share only what is cut up, however few cores this one has.
    for_size = min(sum(chain.words for chain in waiting) // _WORDS_PER_JOB, _MOST_JOBS)
    count = min(len(waiting), max(for_size, _JOBS_PER_CORE * cores()))
    for group in (waiting[start::count] for start in range(count)):
        first, ids = group[0], [chain.pk for chain in group]
        title = f"Train {first.name}" + (f" and {len(group) - 1:,} more" if len(group) > 1 else "")
        job = enqueue(
            user,
            "training.train",
            title,
            {"chains": ids},
            subject=first.corpus_id,
            url=first.get_absolute_url(),
        )
        Chain.objects.filter(pk__in=ids).update(job=job, failure="")
        for chain in group:
            jobs[job.pk] = chain.job = job
    return list(jobs.values())


def awaited(chains: Iterable[Chain], user: Any) -> list[Job]:
    """The jobs that these chains wait for, started if need be. One that failed waits to be retried."""
    waiting = [chain for chain in chains if not chain.is_ready]
    if idle := [chain for chain in waiting if not chain.job or chain.job.state == Job.State.DONE]:
        check_jobs(user)
        train_later(idle, user)
    return list({chain.job for chain in waiting if chain.job})


@transaction.atomic
def train_and_keep(author: Author, settings: Settings, selection: Selection) -> Chain:
    """Have a chain trained, now and after every change to the author's texts."""
    check_jobs(author.owner)
    chain = catalogue.chain_for(author, settings, selection)
    recipes.keep(author, settings, selection)
    train_later([chain], author.owner)
    return chain


def retrain(corpus: Corpus, **_: Any) -> None:
    """Receives `corpus_settled`."""
    train_later(catalogue.provide(catalogue.standing_wishes(corpus)).values(), corpus.owner)


def choose_later(author: Author, selection: Selection, **fixed: Any) -> Job:
    check_jobs(author.owner)
    catalogue.require_text(author, selection)
    arguments = {"author": author.pk, "selection": selection.as_dict(), "fixed": fixed}
    title = f"Choose settings for {author.name}"
    return enqueue(
        author.owner,
        "training.choose",
        title,
        arguments,
        subject=author.corpus_id,
        url=author.get_absolute_url(),
    )


@handler("training.train")
def train(job: Job, progress: Progress) -> None:
    """A chain that has been superseded is passed over, and one that fails does not stop the rest."""
    ids, failures = job.arguments["chains"], []
    for done, pk in enumerate(ids):
        try:
            chain = Chain.objects.get(pk=pk)
            trainer.ensure_trained(chain, portion(progress, done / len(ids), (done + 1) / len(ids)))
        except ObjectDoesNotExist:
            continue
        except InputError as error:
            failures.append(f"{chain.name}: {error}")
    if failures:
        raise InputError(failures[0])


@handler("training.choose")
def choose(job: Job, progress: Progress) -> dict[str, str]:
    author = Author.objects.get(pk=job.arguments["author"])
    selection = Selection.from_dict(job.arguments["selection"])
    chain = trainer.choose_and_train(author, selection, progress, **job.arguments["fixed"])
    Job.objects.filter(pk=job.pk).update(url=chain.get_absolute_url())
    return {"chain": str(chain.pk)}


@handler("training.export", quick=True)
def export(job: Job, progress: Progress) -> None:
    transfer.export(Chain.objects.get(pk=job.arguments["chain"]), job.arguments["form"], progress)


@handler("training.check")
def check(job: Job, progress: Progress) -> None:
    transfer.check_upload(Chain.objects.get(pk=job.arguments["chain"]))
