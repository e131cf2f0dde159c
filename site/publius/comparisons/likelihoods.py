"""The questioned text under plain chains, trained on the same texts as the comparison's fit."""

import math
import tempfile
from collections import defaultdict
from dataclasses import asdict, astuple, dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils.http import urlencode

import chains
from chains.errors import InputError
from chains.language.settings import Settings
from chains.progress import Progress, silent
from publius.accounts.quotas import check_jobs, check_storage
from publius.comparisons import colouring
from publius.comparisons.models import Comparison, Fit, Likelihoods
from publius.corpora.revisions import proses
from publius.jobs.queue import enqueue
from publius.training.cache import open_chain

if TYPE_CHECKING:
    from chains.language.chain import Chain
    from chains.language.comparison import Comparison as Scored

DEFAULT = Settings()
_OPEN_SETS = 4
_TELLING = 5
_IMPOSSIBLE_BITS = -64.0  # stands in for log 0 when tokens are set against one another


@dataclass(frozen=True)
class Measured:
    scores: list[dict[str, Any]]
    colours: colouring.Colouring
    telling: list[str]


def key_of(settings: Settings) -> str:
    return " ".join(map(str, astuple(settings)))


def address(comparison: Comparison, settings: Settings) -> str:
    query = {name: value for name, value in asdict(settings).items() if value not in (None, "")}
    return f"{reverse('comparisons:likelihoods', args=[comparison.pk])}?{urlencode(query)}"


def look_up(comparison: Comparison, settings: Settings = DEFAULT) -> Likelihoods | None:
    return comparison.likelihoods.select_related("job").filter(key=key_of(settings)).first()


def _row(comparison: Comparison, settings: Settings) -> Likelihoods:
    return comparison.likelihoods.get_or_create(
        key=key_of(settings), defaults={"settings": asdict(settings)}
    )[0]


@transaction.atomic
def ask(comparison: Comparison, settings: Settings) -> Likelihoods:
    """The likelihoods at these settings. Until they have `scores`, their `job` is at work on them."""
    if not comparison.verdict:
        raise InputError("This comparison has no result yet. Wait for it first.")
    row = _row(comparison, settings)
    if not row.scores and not (row.job and row.job.active):
        check_jobs(comparison.owner)
        check_storage(comparison.owner)
        row.job = enqueue(
            comparison.owner,
            "comparisons.likelihoods",
            f"Score {comparison.title} at order {settings.order}",
            {"likelihoods": row.pk},
            subject=comparison.pk,
            url=address(comparison, settings),
        )
        row.save(update_fields=["job"])
    return row


def measure(comparison: Comparison, settings: Settings = DEFAULT, progress: Progress = silent) -> Measured:
    """Score the text, after training whichever chains are not stored."""
    fit = comparison.fit
    stored = _stored(fit) if settings == DEFAULT else {}
    if len(stored) == len(fit.candidates):
        return _score(comparison, stored)
    works = defaultdict(list)
    for author, revision in fit.works.exclude(author__in=stored).values_list("author", "revision_id"):
        works[author].append(revision)
    # By way of files, so that memory holds one chain at a time however many candidates there are.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        trained = dict(stored)
        for done, (name, revisions) in enumerate(works.items()):
            progress(f"Training {name}", done / len(works))
            path = Path(folder, f"{done}.chain")
            chains.train(proses(revisions), **asdict(settings)).save(path, source=False)
            trained[name] = chains.load(path)
        return _score(comparison, trained)


def _stored(fit: Fit) -> "dict[str, Chain]":
    return _open(fit, tuple((name, each["chain"]) for name, each in fit.candidates.items() if each["chain"]))


@lru_cache(_OPEN_SETS)
def _open(fit: Fit, wanted: tuple[tuple[str, str], ...]) -> "dict[str, Chain]":
    """Held as a set: one candidate too many for a cache of single chains would empty it on every text."""
    rows = {str(chain.pk): chain for chain in fit.chains.all()}
    return {name: open_chain(rows[pk]) for name, pk in wanted}


def _score(comparison: Comparison, candidates: "dict[str, Chain]") -> Measured:
    scored = chains.compare(dict(sorted(candidates.items())), comparison.prose, comparison.priors)
    ranked = sorted(scored.scores, key=lambda name: -scored.scores[name].log2_likelihood)
    scores = [
        {"name": name, "posterior": scored.posterior[name], **scored.scores[name].as_dict()}
        for name in ranked
    ]
    shown = ranked[: colouring.SHOWN]
    bits = np.stack([scored.scores[name].log2 for name in shown]).clip(min=_IMPOSSIBLE_BITS)
    colours = colouring.colour(shown, bits, scored.starts, scored.ends)
    return Measured(scores, colours, _telling(comparison.prose, scored, ranked[0], comparison.best))


def _telling(prose: str, scored: "Scored", winner: str, rival: str) -> list[str]:
    """The tokens that give the winner most of their lead over the rival, all occurrences together."""
    if winner == rival or not math.isfinite(scored.scores[rival].log2_likelihood):
        return []
    gains = scored.scores[winner].log2 - scored.scores[rival].log2
    totals: dict[str, float] = defaultdict(float)
    for start, end, gain in zip(scored.starts.tolist(), scored.ends.tolist(), gains.tolist(), strict=True):
        totals[prose[start:end]] += gain
    ahead = (token for token, total in totals.items() if total > 0 and token.strip())
    return sorted(ahead, key=lambda token: -totals[token])[:_TELLING]


@transaction.atomic
def save(comparison: Comparison, settings: Settings, measured: Measured) -> None:
    row = _row(comparison, settings)
    if not row.scores:
        row.scores, row.legend, row.telling = measured.scores, measured.colours.legend, measured.telling
        row.save()
        colouring.store(measured.colours, comparison, row)
        grown = F("stored_bytes") + measured.colours.marks.nbytes
        Comparison.objects.filter(pk=comparison.pk).update(stored_bytes=grown)
