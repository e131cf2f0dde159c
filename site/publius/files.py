"""Stored files, in a folder or in S3. A file is whole or absent, never half-written."""

import hashlib
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction

from publius.errors import StorageUnavailable

ABANDONED_AFTER_SECONDS = 24 * 3600


class Intact(NamedTuple):
    """A key for a cache of mapped files: one written afresh under the same name has another inode."""

    path: Path
    inode: int


@contextmanager
def writing(name: str) -> Iterator[Path]:
    """A local path to write to, which is published as `name` if the block succeeds."""
    with _draft(Path(name).name) as draft:
        yield draft
        if _is_local():
            _publish(draft, Path(default_storage.path(name)))
        else:
            with draft.open("rb") as content, _asking_s3():
                default_storage.save(name, content)
            _publish(draft, _cached(name))
            _trim_cache()


def save(name: str, content: bytes | IO[bytes] | File) -> None:
    with writing(name) as path, path.open("wb") as output:
        if isinstance(content, bytes):
            output.write(content)
        else:
            output.writelines((content if isinstance(content, File) else File(content)).chunks())


def local_path(name: str) -> Path:
    """A path to read or memory-map. Copies from S3 are cached, so a name's content must never change."""
    if _is_local():
        path = Path(default_storage.path(name))
        path.stat()
        return path
    path = _cached(name)
    try:
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
    except FileNotFoundError:
        with _draft(path.name) as draft:
            with _asking_s3(), default_storage.open(name) as stored, draft.open("wb") as output:
                shutil.copyfileobj(stored, output)
            _publish(draft, path)
        _trim_cache()
    return path


def intact(name: str, size: int) -> Intact | None:
    """The file, unless it is missing or not of the size that was stored.

    Ask before every use of a mapping, since reading past the end of a file cut short kills the process.
    """
    with suppress(FileNotFoundError):
        path = local_path(name)
        if not _is_local() and path.stat().st_size != size:  # perhaps only this machine's copy is damaged
            path.unlink()
            path = local_path(name)
        if (status := path.stat()).st_size == size:
            return Intact(path, status.st_ino)
    return None


def exists(name: str) -> bool:
    with _asking_s3():
        return default_storage.exists(name)


def delete(*names: str) -> None:
    """Remove files once the transaction commits, so that a rollback loses nothing."""

    def remove() -> None:
        for name in filter(None, names):
            _cached(name).unlink(missing_ok=True)
            default_storage.delete(name)

    transaction.on_commit(remove, robust=True)


def tidy() -> None:
    """Clear away the drafts of killed processes, and cached copies that have not been read for a day."""
    cutoff = time.time() - ABANDONED_AFTER_SECONDS
    for draft in _drafts().glob("*"):
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime < cutoff:
                shutil.rmtree(draft, ignore_errors=True)
    for path, status in _cached_copies():
        if status.st_atime < cutoff:
            path.unlink(missing_ok=True)


def _is_local() -> bool:
    return isinstance(default_storage, FileSystemStorage)


@contextmanager
def _asking_s3() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # By module, since the S3 libraries need not be installed and share no base class.
        if type(error).__module__.startswith(("boto", "s3transfer")):
            raise StorageUnavailable from error
        raise


def _drafts() -> Path:
    """On the same file system as the finished files, since only there is a rename atomic."""
    return Path(settings.MEDIA_ROOT if _is_local() else settings.FILE_CACHE) / ".drafts"


@contextmanager
def _draft(filename: str) -> Iterator[Path]:
    folder = _drafts() / uuid.uuid4().hex
    _drafts().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(parents=True)
    try:
        yield folder / filename
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _publish(draft: Path, path: Path) -> None:
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    path.parent.mkdir(parents=True, exist_ok=True)
    draft.replace(path)
    if sys.platform != "win32":  # or a power cut could undo the rename and keep the row that names the file
        folder = os.open(path.parent, os.O_RDONLY)
        with suppress(OSError):  # some network file systems cannot
            os.fsync(folder)
        os.close(folder)


def _cached(name: str) -> Path:
    return settings.FILE_CACHE / f"copy-{hashlib.sha256(name.encode()).hexdigest()}{Path(name).suffix}"


def _cached_copies() -> Iterator[tuple[Path, os.stat_result]]:
    for path in settings.FILE_CACHE.glob("copy-*"):
        with suppress(FileNotFoundError):
            yield path, path.stat()


def _trim_cache() -> None:
    """Drop the copies read longest ago, sparing any that a caller may be about to open."""
    total, recent = 0, time.time() - 60
    for path, status in sorted(_cached_copies(), key=lambda copy: -copy[1].st_atime):
        total += status.st_size
        if total > settings.FILE_CACHE_BYTES and status.st_atime < recent:
            path.unlink(missing_ok=True)
