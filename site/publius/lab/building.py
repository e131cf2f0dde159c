"""From what was typed or uploaded to a stored result: at once if it is small, and otherwise in a job."""

import csv
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from chains import markov
from chains.errors import InputError
from chains.progress import Progress, silent
from publius import files
from publius.accounts.quotas import check_jobs, check_storage
from publius.jobs.queue import cancel_for, enqueue
from publius.lab.models import NAME_LENGTH, Answer, Brought, SavedChain
from publius.training.models import Chain

if TYPE_CHECKING:
    from chains.markov.chain import MarkovChain

INLINE_CHARACTERS = 6_000
EDITABLE_BYTES = 100_000

Writer = Callable[[Path], None]


def as_text(upload: UploadedFile) -> str:
    """A small file's content for the text box, where it can be mended."""
    from chains.markov.cells import WORKBOOKS, read_rows, text_of

    content = upload.read()
    if not content.startswith(WORKBOOKS):
        return text_of(content)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(row.cells for row in read_rows(content))
    return text.getvalue()


def submit(row: Brought, upload: UploadedFile | None = None) -> None:
    """Save a new or edited row. Small input that is bad raises InputError and changes nothing."""
    typed = len(row.source) + len(json.dumps(row.options))
    check_storage(row.owner, typed + (upload.size or 0 if upload else 0))
    replaced = row.upload if upload or row.source else ""
    row.revision, row.failure, row.upload = row.revision + 1, None, "" if replaced else row.upload
    small = typed <= INLINE_CHARACTERS and bool(row.source)
    computed = _compute(row, silent) if small else None
    if not small:
        check_jobs(row.owner)
    if upload:
        row.upload = row.file_name("upload")
        files.save(row.upload, upload)
    with transaction.atomic():
        cancel_for(row.pk)
        row.job = None
        row.save()
        if not small:
            arguments = {"model": row._meta.model_name, "id": row.pk, "revision": row.revision}
            row.job = enqueue(
                row.owner,
                "lab.build",
                f"Read {row.name}",
                arguments,
                subject=row.pk,
                url=row.get_absolute_url(),
            )
            row.save(update_fields=["job"])
        if replaced:
            files.delete(replaced)
    if computed:
        _store(row, *computed)


def from_trained(user: Any, trained: Chain) -> SavedChain:
    """The user's lab chain of a trained chain, made on first asking."""
    row, _ = SavedChain.objects.get_or_create(
        owner_id=user.pk, trained=trained, defaults={"kind": "text", "name": trained.name[:NAME_LENGTH]}
    )
    if not row.is_ready and not (row.job and row.job.active):
        submit(row)
    return row


def discard(row: Brought) -> None:
    cancel_for(row.pk)
    row.delete()


def build(row: Brought, progress: Progress) -> None:
    """The job's part. A fault is kept on the row, for the form to show with its remedies."""
    try:
        _store(row, *_compute(row, progress))
    except InputError as error:
        _unchanged(row).update(failure=failure_of(error))
        raise


def failure_of(error: InputError) -> dict[str, Any]:
    return {"message": str(error), "remedies": list(getattr(error, "remedies", ()))}


def _compute(row: Brought, progress: Progress) -> tuple[int, Writer]:
    from chains.markov.files import save
    from publius.lab.webs import rank

    progress("Reading", 0)
    if not isinstance(row, SavedChain):
        return rank(row, progress)
    chain = _chain_of(row)
    return len(chain), lambda path: save(chain, path)


def _chain_of(row: SavedChain) -> "MarkovChain":
    from chains.markov.matrices import from_cells
    from publius.training.cache import open_chain
    from publius.training.trainer import ensure_trained

    if row.trained:
        return markov.from_text_chain(open_chain(ensure_trained(row.trained)))
    if row.kind == "design":
        return markov.design(row.source, row.options["proposal"])
    if row.kind == "grid":
        return from_cells(**json.loads(row.source), **row.options)
    return markov.read_chain(row.content(), row.kind, **row.options)


def _store(row: Brought, size: int, write: Writer) -> None:
    name = row.file_name("arrays")
    with files.writing(name) as path:
        write(path)
        stored = path.stat().st_size + len(row.source.encode())
    if row.upload:
        stored += files.local_path(row.upload).stat().st_size
    with transaction.atomic():
        stale = (
            row.result
            if _unchanged(row).update(result=name, size=size, stored_bytes=stored, failure=None)
            else name
        )
        if isinstance(row, SavedChain) and stale != name:
            Answer.objects.filter(chain=row).delete()
        if stale and (stale != name or row.result != name):
            files.delete(stale)


def _unchanged(row: Brought) -> Any:
    """The row, unless it has been edited or deleted meanwhile."""
    return type(row).objects.filter(pk=row.pk, revision=row.revision)
