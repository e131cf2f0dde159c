"""Many files at once: folders, archives and uploads, within the limits."""

import io
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from chains import limits
from chains.errors import InputError
from chains.progress import Progress, silent
from chains.reading import archives, bounds
from chains.reading.authors import Proposal, propose
from chains.reading.documents import read_document
from chains.reading.filters import Filters
from chains.reading.tables import Columns, is_table
from chains.reading.text import Text
from chains.threads import cores

Source = Path | bytes | Callable[[], IO[bytes]]
_BATCH_BYTES = 1_000_000
_BATCH_FILES = 200
_SMALL_ARCHIVE = 3_000_000
_BYTES_AHEAD = 32_000_000


@dataclass(frozen=True)
class Member:
    """One file of an upload: its original bytes, and its texts or the cause of its refusal."""

    name: str
    data: bytes
    texts: tuple[Text, ...] = ()
    error: str = ""
    is_table: bool = False


class _Entry(NamedTuple):
    name: str
    place: str  # the name under its folder's or archive's own, from which an author is proposed
    size: int
    load: Callable[[], bytes]


def read(
    *paths: str | os.PathLike[str],
    progress: Progress = silent,
    on_error: Callable[[InputError], object] | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    raw: bool = False,
    filters: Filters | None = None,
) -> list[Text]:
    """The texts in some files, folders and ZIP archives.

    A file that cannot be read raises `InputError`, or is handed to `on_error` and passed over.
    `raw` takes the characters as they are, with no cleaning.
    """
    files = [file for path in paths for file in _walk(Path(path), alone=len(paths) == 1)]
    texts: list[Text] = []
    for member in _intake(files, progress, encoding, columns, raw):
        if member.error:
            error = InputError(f"{member.name}: {member.error}")
            if on_error is None:
                raise error
            on_error(error)
        texts += member.texts
    return [replace(text, prose=filters.apply(text.prose)) for text in texts] if filters else texts


def intake(
    files: Iterable[tuple[str, Source]],
    *,
    progress: Progress = silent,
    encoding: str | None = None,
    columns: Columns | None = None,
    raw: bool = False,
) -> Iterator[Member]:
    """Each file of an upload in turn, with archives opened. Only a few are in memory at once."""
    named = [(archives.safe_name(name), source) for name, source in files]
    kept = [(name, name, source) for name, source in named if not archives.is_junk(name)]
    return _intake(kept, progress, encoding, columns, raw)


def _walk(path: Path, alone: bool) -> Iterator[tuple[str, str, Source]]:
    if not path.exists():
        raise InputError(f"There is no file or folder called {path}; check the name.")
    if not path.is_dir():
        name = archives.safe_name(path.name)
        # A pipe has no size and cannot be read twice.
        yield name, name, path if path.is_file() else _drain(path)
        return
    root = path.resolve()
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not archives.is_junk(name))
        prefix = Path(folder).relative_to(root).as_posix()
        for file_name in sorted(names):
            file = Path(folder, file_name)
            if not archives.is_junk(file_name) and file.is_file():
                name = archives.safe_name(f"{prefix}/{file_name}")
                place = archives.safe_name(f"{root.name}/{name}")
                yield name if alone else place, place, file


def _drain(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(limits.UPLOAD_BYTES + 1)


def _intake(
    files: list[tuple[str, str, Source]],
    progress: Progress,
    encoding: str | None,
    columns: Columns | None,
    raw: bool,
) -> Iterator[Member]:
    with ExitStack() as stack:
        entries = _list(files, stack)
        proposals = iter(propose([entry.place for entry in entries]))
        total = sum(entry.size + 1 for entry in entries)
        done = 0
        progress("Reading", 0)
        for batch, loaded in _load_ahead(entries, stack.enter_context(ThreadPoolExecutor(cores()))):
            for entry, data in zip(batch, loaded, strict=True):
                yield _member(entry.name, data, next(proposals), encoding, columns, raw)
                done += entry.size + 1
            progress("Reading", done / total)


def _member(
    name: str,
    data: bytes | InputError,
    proposal: Proposal,
    encoding: str | None,
    columns: Columns | None,
    raw: bool,
) -> Member:
    if isinstance(data, InputError):
        return Member(name, b"", error=str(data))
    table = is_table(name)
    try:
        return Member(
            name, data, tuple(read_document(name, data, proposal, encoding, columns, raw)), "", table
        )
    except InputError as error:
        return Member(name, data, (), str(error), table)


def _list(files: list[tuple[str, str, Source]], stack: ExitStack) -> list[_Entry]:
    """Every file, with the limits on the whole checked before any is read."""
    _check_count(len(files))
    entries: list[_Entry] = []
    uploaded = 0
    for name, place, source in files:
        try:
            size = _size(source)
            bounds.check_size(size)
            if name.lower().endswith(".zip"):
                # Thousands of small archives would use up the files that a process may hold open.
                file = stack.enter_context(_open(_read(source) if size < _SMALL_ARCHIVE else source))
                entries += _archive_entries(file, name, place, alone=len(files) == 1)
            else:
                entries.append(_Entry(name, place, size, partial(_read, source)))
            uploaded += size
        except (InputError, OSError) as error:
            entries.append(_Entry(name, place, 0, partial(_refuse, error)))
        _check_count(len(entries))
        if uploaded > limits.UPLOAD_BYTES:
            limit = bounds.megabytes(limits.UPLOAD_BYTES)
            raise InputError(f"These files are over the limit of {limit} at once; add them in parts.")
    if sum(entry.size for entry in entries) > limits.UNPACKED_BYTES:
        limit = bounds.megabytes(limits.UNPACKED_BYTES)
        raise InputError(f"Unpacked, this is over the limit of {limit}; add it in parts.")
    if not entries:
        raise InputError("There are no files here to read; give files, a folder of them or a ZIP archive.")
    return entries


def _check_count(count: int) -> None:
    if count > limits.UPLOAD_FILES:
        raise InputError(
            f"This is over the limit of {limits.UPLOAD_FILES:,} files at once; add them in parts."
        )


def _archive_entries(file: IO[bytes], name: str, place: str, alone: bool) -> list[_Entry]:
    archive = archives.open_archive(file)
    entries = []
    for member in archive.infolist():
        inner = archives.member_name(member)
        if inner and not member.filename.endswith(("/", "\\")) and not archives.is_junk(inner):
            load = partial(archives.unpack, archive, member)
            shown = inner if alone else f"{name}/{inner}"
            entries.append(_Entry(shown, f"{place[:-4]}/{inner}", member.file_size, load))
    if not entries:
        raise InputError("This archive holds no files; put the texts in it and try again.")
    if not alone:
        # An archive of authors' folders adds those authors, and its own name is no one's.
        beside = place.rpartition("/")[0]
        for index, proposal in enumerate(
            propose([entry.place[len(beside) :].lstrip("/") for entry in entries])
        ):
            if proposal.certain:
                file_name = entries[index].place.rpartition("/")[2]
                moved = f"{beside}/{proposal.author}/{file_name}".lstrip("/")
                entries[index] = entries[index]._replace(place=moved)
    return sorted(entries, key=lambda entry: entry.name)


def _open(source: Source) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    return source.open("rb") if isinstance(source, Path) else source()


def _size(source: Source) -> int:
    with _open(source) as file:
        file.seek(0, os.SEEK_END)
        return file.tell()


def _read(source: Source) -> bytes:
    with _open(source) as file:
        file.seek(0)
        return file.read()


def _refuse(error: Exception) -> bytes:
    raise error


def _load(batch: list[_Entry]) -> list[bytes | InputError]:
    loaded: list[bytes | InputError] = []
    for entry in batch:
        try:
            loaded.append(entry.load())
        except InputError as error:
            loaded.append(error)
        except OSError as error:
            loaded.append(
                InputError(f"This could not be opened ({error.strerror or error}); check the file.")
            )
    return loaded


def _batches(entries: list[_Entry]) -> Iterator[tuple[list[_Entry], int]]:
    batch: list[_Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        size += entry.size
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_FILES:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _load_ahead(
    entries: list[_Entry], pool: ThreadPoolExecutor
) -> Iterator[tuple[list[_Entry], list[bytes | InputError]]]:
    """Inflate on other threads, where zlib needs no interpreter lock, but only so far ahead of the reader."""
    waiting: deque[tuple[list[_Entry], int, Future[list[bytes | InputError]]]] = deque()
    for batch, size in _batches(entries):
        while waiting and size + sum(held for _, held, _ in waiting) > _BYTES_AHEAD:
            ready, _, loading = waiting.popleft()
            yield ready, loading.result()
        waiting.append((batch, size, pool.submit(_load, batch)))
    while waiting:
        ready, _, loading = waiting.popleft()
        yield ready, loading.result()
