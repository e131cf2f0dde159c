"""Chains as files, going out and coming in."""

import hashlib
from dataclasses import asdict
from pathlib import PurePath
from typing import IO, Any

from django.http import FileResponse

import chains
from chains.errors import InputError
from chains.progress import Progress, silent
from publius import files
from publius.accounts.quotas import check_jobs, check_storage
from publius.corpora.authors import tidy
from publius.downloads import download
from publius.jobs.models import Job
from publius.jobs.queue import enqueue
from publius.training.cache import file_of, open_chain
from publius.training.models import Chain, Export
from publius.training.trainer import facts_of


def export_later(chain: Chain, form: str, user: Any) -> Job:
    check_jobs(user)
    title, arguments = f"Write the file of {chain.name}", {"chain": chain.pk, "form": form}
    return enqueue(user, "training.export", title, arguments, subject=chain.pk, url=chain.get_absolute_url())


def export(chain: Chain, form: str, progress: Progress = silent) -> Export:
    """Store the chain as a "chain" file without its texts, or as "arpa"."""
    if existing := Export.objects.filter(chain=chain, form=form).first():
        return existing
    row = Export(owner_id=chain.owner_id, chain=chain, form=form)
    progress("Writing the file", 0)
    with files.writing(row.file_name) as path:
        if form == Export.Form.ARPA:
            open_chain(chain).write_arpa(path)
        else:
            open_chain(chain).save(path, source=False)
        row.stored_bytes = path.stat().st_size
        check_storage(chain.owner, row.stored_bytes)
    try:
        row.save()
    except Exception:
        files.delete(row.file_name)
        raise
    return row


def as_download(chain: Chain, form: str) -> FileResponse | None:
    """The stored file, which holds the texts, is "whole". Any other form is None until it is exported."""
    if form == "whole":
        return download(file_of(chain).path, f"{chain.name} with texts.chain", "application/octet-stream")
    for row in Export.objects.filter(chain=chain, form=form):
        if file := files.intact(row.file_name, row.stored_bytes):
            return download(file.path, f"{chain.name}.{form}", "application/octet-stream")
        row.delete()
    return None


def receive_chain(owner: Any, name: str, file: IO[bytes], size: int) -> Chain:
    """Store a chain file from outside. It is not ready, and so never opened, until it is checked."""
    check_jobs(owner)
    check_storage(owner, size)
    chain = Chain(owner=owner, name=tidy(PurePath(name).stem) or "Uploaded chain", settings={})
    files.save(chain.file_name, file)
    chain.save()
    url = chain.get_absolute_url()
    chain.job = enqueue(
        owner, "training.check", f"Check {chain.name}", {"chain": chain.pk}, subject=chain.pk, url=url
    )
    chain.save(update_fields=["job"])
    return chain


def check_upload(chain: Chain) -> None:
    row = Chain.objects.filter(pk=chain.pk)
    if chain.failure:
        raise InputError(chain.failure)
    path = files.local_path(chain.file_name)
    try:
        trained = chains.load(path, validate=True)
    except InputError as error:
        message = str(error).replace(str(path), path.name).replace(path.name, chain.name)
        row.update(failure=message)
        files.delete(chain.file_name)
        raise InputError(message) from error
    with path.open("rb") as file:
        key = hashlib.file_digest(file, "sha256").hexdigest()
    row.update(
        key=key, settings=asdict(trained.settings), facts=facts_of(trained), stored_bytes=path.stat().st_size
    )
