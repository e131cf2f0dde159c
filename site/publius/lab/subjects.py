"""The chain that a page is about, and its answers: found at once if that is quick, and otherwise by a job."""

import hashlib
import json
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from chains import markov
from chains.errors import InputError
from chains.progress import Progress, silent
from publius import files
from publius.accounts.quotas import check_jobs
from publius.jobs.models import Job
from publius.jobs.queue import enqueue
from publius.lab.models import Answer, SavedChain
from publius.training.catalogue import get_chain

if TYPE_CHECKING:
    from chains.markov.chain import MarkovChain

QUICK_STATES = 100
QUICK_COVER_SETS = 40
TABLE_ROWS = 60
KEPT_ANSWERS = 100
_OPTIONS = {
    "picture": ["around"],
    "steps": ["start", "target", "steps"],
    "sequence": ["sequence"],
    "times": ["start", "target"],
    "cover": ["start"],
}


@dataclass(frozen=True)
class Subject:
    key: str
    name: str
    lesson: str = ""
    row: SavedChain | None = None
    """None for an example."""

    @property
    def chain(self) -> "MarkovChain":
        return open_saved(self.row.result) if self.row else _example(self.key)

    @property
    def is_small(self) -> bool:
        return self.row is None or self.row.size <= QUICK_STATES

    def is_quick(self, question: str, options: dict[str, Any]) -> bool:
        from chains.markov.answers.times import cover_is_quick

        if self.row is None or not self.is_small or question != "cover":
            return self.is_small
        return cover_is_quick(self.chain, options.get("start", ""), QUICK_COVER_SETS)

    def ask(self, question: str, options: dict[str, Any], unless_slow: bool = False) -> dict[str, Any]:
        """The answer, or {"error": message}, or {"job": job}; or {} if it would take a job and may not."""
        if self.row is None or self.is_quick(question, options):
            return solve(self.chain, question, options)
        key = hashlib.sha256(
            json.dumps([self.row.revision, question, options], sort_keys=True).encode()
        ).hexdigest()
        stored = Answer.objects.select_related("job").filter(chain=self.row, key=key).first()
        if stored and stored.result is not None:
            return stored.result
        if stored and stored.job and stored.job.state != Job.State.DONE:
            return {"job": stored.job}
        return {} if unless_slow else {"job": _ask_later(self.row, key, question, options)}


def get_subject(user: Any, key: str) -> Subject:
    from chains.markov.presets import PRESETS

    if key in PRESETS:
        return Subject(key, PRESETS[key].title, PRESETS[key].lesson)
    try:
        row = get_object_or_404(
            SavedChain.objects.of(user).select_related("job").defer("source"), pk=UUID(key)
        )
    except ValueError:
        raise Http404 from None
    if row.trained_id:
        get_chain(user, row.trained_id)  # A corpus that was shared may be so no longer.
    return Subject(key, row.name, row=row)


def options_of(question: str, given: dict[str, Any]) -> dict[str, Any]:
    """Only those that bear on the question, so that a stored answer is found again."""
    return {name: given[name] for name in _OPTIONS.get(question, []) if given.get(name) not in ("", None)}


def solve(
    chain: "MarkovChain", question: str, options: dict[str, Any], progress: Progress = silent
) -> dict[str, Any]:
    from chains.markov.answers import answer

    try:
        return answer(chain, question, progress=progress, **{"most": TABLE_ROWS} | options)
    except InputError as error:
        return {"error": str(error)}


@lru_cache(maxsize=3)
def open_saved(name: str) -> "MarkovChain":
    from chains.markov.files import load

    return load(files.local_path(name))


@lru_cache
def _example(name: str) -> "MarkovChain":
    return markov.preset(name)


@transaction.atomic
def _ask_later(row: SavedChain, key: str, question: str, options: dict[str, Any]) -> Job:
    check_jobs(row.owner)
    stored, _ = Answer.objects.get_or_create(
        chain=row, key=key, defaults={"question": question, "options": options}
    )
    kind = "lab.simulate" if question == "cover" else "lab.answer"
    title = f"{question.replace('_', ' ').capitalize()} of {row.name}"
    stored.job = enqueue(
        row.owner, kind, title, {"answer": stored.pk}, subject=row.pk, url=row.get_absolute_url()
    )
    stored.save(update_fields=["job"])
    newest = Answer.objects.filter(chain=row).order_by("-pk").values_list("pk", flat=True)
    Answer.objects.filter(pk__in=list(newest[KEPT_ANSWERS:])).delete()
    return stored.job
