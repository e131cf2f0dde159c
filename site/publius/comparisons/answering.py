"""Working out a comparison: in the request if that takes a moment, and otherwise on the worker."""

from dataclasses import asdict
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import F

from chains.progress import Progress, portion, silent
from publius.comparisons import colouring, fits, likelihoods
from publius.comparisons.models import Batch, Comparison, Fit
from publius.jobs.models import Job
from publius.jobs.queue import enqueue

if TYPE_CHECKING:
    from chains.attribution import Verdict, Verification

QUICK_CHARACTERS = 40_000
QUICK_CANDIDATES = 100
VERSION = version("publius")
NO_ONE = {
    "someone else": "Someone else",
    "too close": "Too close to call",
    "too short": "Too short to tell",
    "unlike": "Unlike the known texts",
}


def answer_now(comparison: Comparison) -> bool:
    """Answer if that takes only a moment, and say whether it did."""
    fit = comparison.fit
    if (
        not fit.is_ready
        or len(fit.candidates) > QUICK_CANDIDATES
        or len(comparison.prose) > QUICK_CHARACTERS
        or fit.chains.filter(stored_bytes=0).exists()
    ):
        return False
    verdict = _judge(comparison)
    if not verdict.known_works:
        _record(comparison, verdict)
    return comparison.finished


@transaction.atomic
def answer_later(inquiry: Comparison | Batch) -> None:
    """Until its fit is made, an inquiry follows the fit's job, which then gives it one of its own."""
    fit = Fit.objects.select_for_update().get(pk=inquiry.fit_id)
    if fit.is_ready:
        inquiry.job = enqueue(
            inquiry.owner,
            f"comparisons.{inquiry._meta.model_name}",
            f"Compare {inquiry.title}",
            {"id": inquiry.pk},
            subject=inquiry.pk,
            url=inquiry.get_absolute_url(),
        )
    else:
        inquiry.job = fits.fit_later(fit, inquiry.owner)
    inquiry.save(update_fields=["job"])


def followers(job: Job) -> list[Comparison | Batch]:
    return [*Comparison.objects.filter(job=job), *Batch.objects.filter(job=job)]


def answer(comparison: Comparison, progress: Progress = silent) -> None:
    """For use inside a job. A text that is a known work is judged by a fit made without it."""
    while True:
        fits.ensure_fitted(comparison.fit, portion(progress, 0.05, 0.8))
        progress("Weighing the evidence", 0.8 if comparison.left_out else 0.05)
        verdict = _judge(comparison)
        if not verdict.known_works:
            return _record(comparison, verdict, portion(progress, 0.8, 1))
        with transaction.atomic():
            comparison.fit = fits.without(comparison.fit, verdict.known_works)
            comparison.left_out += verdict.known_works
            _update(comparison, fit=comparison.fit, left_out=comparison.left_out)


def _judge(comparison: Comparison) -> "Verdict":
    return fits.open_fit(comparison.fit).judge(
        comparison.prose,
        name=comparison.name,
        closed=comparison.question.closed,
        priors=comparison.priors or None,
        left_out=tuple(comparison.left_out),
    )


def _record(comparison: Comparison, verdict: "Verdict", progress: Progress = silent) -> None:
    fitted = fits.open_fit(comparison.fit)
    names = [standing.name for standing in verdict.candidates]
    results: dict[str, Any] = {"outcome": NO_ONE.get(verdict.reason, verdict.best)}
    if suspect := comparison.suspect:
        found = fitted.verify(
            comparison.prose, suspect, name=comparison.name, left_out=tuple(comparison.left_out)
        )
        results = {
            "verification": asdict(found),
            "log10_ratio": found.log10_ratio,
            "outcome": _outcome(found),
        }
        names.sort(key=lambda name: name != suspect)
    progress("Colouring the text", 0)
    evidence = fitted.evidence(comparison.prose, names[: colouring.SHOWN])
    quoted = [(quote.start, quote.end) for quote in verdict.quoted]
    support = evidence.shares.sum(axis=0).T
    colours = colouring.colour(evidence.candidates, support, evidence.starts, evidence.ends, quoted)
    comparison.best = verdict.best
    measured = likelihoods.measure(comparison, progress=portion(progress, 0.5, 1))
    with transaction.atomic():
        _update(
            comparison,
            **results,
            verdict=asdict(verdict),
            best=verdict.best,
            probability=verdict.probability,
            words=verdict.words,
            legend=colours.legend,
            version=VERSION,
            finished=True,
            stored_bytes=F("stored_bytes") + colours.marks.nbytes,
        )
        colouring.store(colours, comparison)
        likelihoods.save(comparison, likelihoods.DEFAULT, measured)
    comparison.refresh_from_db()


def _outcome(found: "Verification") -> str:
    if found.favours == "neither":
        return "No support either way"
    favoured = found.suspect if found.favours == "suspect" else found.favours
    return f"{found.strength.capitalize()} support for {favoured}"


def _update(comparison: Comparison, **fields: Any) -> None:
    if not Comparison.objects.filter(pk=comparison.pk).update(**fields):
        raise Comparison.DoesNotExist
