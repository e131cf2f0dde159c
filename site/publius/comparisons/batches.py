"""Working through many questioned texts, and their table."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import IO, Any

from django.db.models import F, QuerySet

from chains.errors import InputError
from chains.progress import Progress, portion, silent
from publius import files
from publius.comparisons import fits
from publius.comparisons.answering import answer
from publius.comparisons.asking import Outside, add_text, member_of, source_of
from publius.comparisons.models import Batch, Comparison
from publius.corpora.bundle import Slice

SORTS = ("position", "title", "words", "outcome", "best", "probability", "log10_ratio")
# Texts that the worker adds come after any that the request did, and keep their places if it starts again.
_FIRST_ADDED = 1_000_000


def work_through(batch: Batch, progress: Progress = silent) -> None:
    """For use inside a job. A text that cannot be judged says why, and does not stop the rest."""
    _gather(batch, portion(progress, 0, 0.1))
    fits.ensure_fitted(batch.fit, portion(progress, 0.1, 0.15))
    count = batch.comparisons.count()
    waiting = list(batch.comparisons.filter(finished=False).order_by("position").values_list("pk", flat=True))
    for done, pk in enumerate(waiting, count - len(waiting)):
        row = Comparison.objects.filter(pk=pk)
        try:
            answer(row.get(), partial(_report, progress, done, count))
        except Comparison.DoesNotExist:
            continue
        except InputError as error:
            row.update(failure=str(error), finished=True)
    Batch.objects.filter(pk=batch.pk).update(finished=True)


def _report(progress: Progress, done: int, count: int, stage: str, share: float) -> None:
    progress(f"Text {done + 1:,} of {count:,}: {stage}", 0.15 + 0.85 * (done + share) / count)


def _gather(batch: Batch, progress: Progress) -> None:
    """Give each text that the batch was sent a comparison."""
    if not (batch.unread or batch.repeats):
        return
    refused: list[list[str]] = batch.repeats.refused if batch.repeats else []
    held = set(batch.comparisons.values_list("position", flat=True))
    for position, text in enumerate(_texts(batch, refused, progress), _FIRST_ADDED):
        if position not in held:
            add_text(member_of(batch, position), text)
    is_single = not refused and batch.comparisons.count() == 1
    if is_single and len(batch.unread) == 1 and batch.title != batch.unread[0][0]:
        batch.comparisons.update(title=batch.title)  # the user's own, not the file's name
    Batch.objects.filter(pk=batch.pk).update(
        unread=[], repeats=None, refused=refused, stored_bytes=0, is_single=is_single
    )
    files.delete(batch.file_name)


def _texts(batch: Batch, refused: list[list[str]], progress: Progress) -> Iterator[Any]:
    from chains.reading import intake

    if batch.repeats:
        yield from map(source_of, batch.repeats.comparisons.filter(revision=None).order_by("position"))
        return
    path = files.local_path(batch.file_name)

    def opened(start: int, size: int) -> IO[bytes]:
        return Slice(path.open("rb"), start, size)  # type: ignore[return-value]

    starts = accumulate((size for _, size in batch.unread), initial=0)
    sources = [(name, partial(opened, next(starts), size)) for name, size in batch.unread]
    for member in intake(sources, progress=progress):
        if member.error:
            refused.append([member.name, member.error])
        yield from (Outside(text.name, text.title, text.prose) for text in member.texts)


def table(batch: Batch, sort: str = "") -> QuerySet[Comparison]:
    """The batch's comparisons by one of `SORTS`, with a minus before it for the largest first."""
    column = F(sort.lstrip("-") if sort.lstrip("-") in SORTS else "position")
    order = column.desc(nulls_last=True) if sort.startswith("-") else column.asc(nulls_last=True)
    return batch.comparisons.order_by(order, "position")
