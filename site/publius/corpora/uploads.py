"""Taking files in: a request only stores them, and the worker reads them."""

import dataclasses
import io
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any

from django.db import transaction

from chains import limits
from chains.errors import InputError
from chains.progress import Progress, silent
from publius import files
from publius.accounts.quotas import check_jobs, check_storage
from publius.corpora import archives
from publius.corpora.adding import Entry, add_texts, new_original
from publius.corpora.authors import authors_named
from publius.corpora.bundle import Slice
from publius.corpora.changes import settle_later, start_job, unsettle
from publius.corpora.models import Corpus, Text, Upload
from publius.corpora.splitting import divide
from publius.jobs.models import Job

if TYPE_CHECKING:
    from chains import reading

# A folder or a table's cell of such a name holds texts in doubt, not the works of an author so called.
DOUBTFUL_NAMES = frozenset({"questioned", "disputed", "unknown"})
_BATCH_CHARACTERS = 8_000_000
_BATCH_TEXTS = 1_000
_FEW_FILES = 12


def receive(corpus: Corpus, given: Sequence[tuple[str, IO[bytes]]], **options: Any) -> Job:
    """Store named files and have them read. The options `author`, `title`, `year`, `tags`, `questioned` and
    `encoding` overrule what the files say."""
    if not given:
        raise InputError("Choose at least one file.")
    if len(given) > limits.UPLOAD_FILES:
        raise InputError(f"An upload can hold {limits.UPLOAD_FILES:,} files. Send these in several.")
    size = sum(file.seek(0, io.SEEK_END) for _, file in given)
    if size > limits.UPLOAD_BYTES:
        raise InputError(f"An upload can hold {limits.UPLOAD_BYTES / 1e6:g} MB. Send this in parts.")
    check_jobs(corpus.owner)
    check_storage(corpus.owner, size)
    upload = _store(corpus, given, options={name: value for name, value in options.items() if value})
    return read_later(upload)


def paste(corpus: Corpus, pasted: str, title: str = "", **options: Any) -> Job:
    data = pasted.encode()
    if not pasted.strip():
        raise InputError("Paste some text first.")
    if len(data) > limits.PASTED_BYTES:
        raise InputError(f"Pasted text can be {limits.PASTED_BYTES / 1e6:g} MB long. Upload this as a file.")
    given = [("Pasted text.txt", io.BytesIO(data))]
    return receive(corpus, given, title=title or " ".join(pasted[:200].split()[:6]), pasted=True, **options)


def preview(upload: Upload) -> "reading.TablePreview":
    from chains.reading import preview_table

    return preview_table(upload.name, files.local_path(upload.file_name).read_bytes())


def confirm_columns(upload: Upload, text: str, author: str = "", title: str = "", year: str = "") -> Job:
    """Have a table read by these columns. A blank means that it has no such column."""
    check_jobs(upload.owner)
    upload.options["columns"] = [text, author, title, year]
    upload.state, upload.message = Upload.State.WAITING, ""
    upload.save()
    return read_later(upload)


def _store(corpus: Corpus, given: Sequence[tuple[str, IO[bytes]]], **fields: Any) -> Upload:
    name = given[0][0] if len(given) == 1 else f"{len(given):,} files"
    upload = Upload(owner_id=corpus.owner_id, corpus=corpus, name=name, **fields)
    with files.writing(upload.file_name) as path, path.open("wb") as bundle:
        for name, file in given:
            file.seek(0)
            shutil.copyfileobj(file, bundle)
            upload.contents.append([name, bundle.tell() - upload.stored_bytes])
            upload.stored_bytes = bundle.tell()
    upload.save()
    return upload


def read_later(upload: Upload) -> Job:
    return start_job(upload.corpus, "corpora.read", f"Read {upload.name}"[:200], upload=str(upload.pk))


def refuse(corpus: Corpus, name: str, cause: str) -> None:
    corpus.uploads.get_or_create(
        owner_id=corpus.owner_id, name=name, message=cause, state=Upload.State.REFUSED
    )


class Intake:
    """Gathers files that have been read, and stores their texts a batch at a time.

    A file that the corpus already holds is passed over, so an interrupted job can simply run again.
    """

    def __init__(self, corpus: Corpus, upload: Upload | None = None, heading: str = "") -> None:
        self.heading = heading  # at which to split each text, if any
        self.corpus, self.options = corpus, upload.options if upload else {}
        # The members of a lone ZIP are named without it, though its name says as much as a folder's.
        self.within = upload.name if upload and upload.name.lower().endswith(".zip") else ""
        held = corpus.texts.values_list("name", "original__digest", "created")
        self.held = {(name, digest) for name, digest, _ in held}
        # What an earlier attempt at the same upload stored is no fault of the user's.
        self.own = {digest for _, digest, created in held if upload and created >= upload.created}
        self.entries: list[Entry] = []
        self.characters = 0
        self.authorless: list[Text] = []

    def __enter__(self) -> "Intake":
        return self

    def __exit__(self, *_: object) -> None:
        """Even after a failure, what has been read is kept and trained on."""
        try:
            self.flush()
        finally:
            if Corpus.objects.filter(pk=self.corpus.pk).exists():
                settle_later(self.corpus)

    def take(self, name: str, data: bytes, texts: Sequence["reading.Text"], is_table: bool = False) -> None:
        original = new_original(self.corpus, name, data)
        texts = [text for text in texts if (text.name, original.digest) not in self.held]
        if not texts and original.digest not in self.own:
            refuse(self.corpus, name, "It is already in this corpus.")
        overruled = {key: self.options[key] for key in ("author", "title", "year") if key in self.options}
        folder = PurePosixPath(self.within, name).parent.stem.casefold()
        for text in texts:
            self.held.add((text.name, original.digest))
            text = dataclasses.replace(text, **overruled)
            doubtful = "author" not in overruled and bool({folder, text.author.casefold()} & DOUBTFUL_NAMES)
            questioned = doubtful or self.options.get("questioned", False)
            if doubtful or (questioned and "author" not in overruled):
                text = dataclasses.replace(text, author="")
            tags = tuple(self.options.get("tags", ()))
            entry = Entry(text, original, data, tags, questioned, is_part=is_table)
            self.entries += divide(entry, self.heading) if self.heading else [entry]
            self.characters += len(text.prose)
            if self.characters > _BATCH_CHARACTERS or len(self.entries) >= _BATCH_TEXTS:
                self.flush()

    def flush(self) -> None:
        entries, self.entries, self.characters = self.entries, [], 0
        added = add_texts(self.corpus, entries)
        self.authorless += [
            Text(pk=one.pk, title=one.title) for one in added if not (one.author or one.questioned)
        ]

    def propose_authors(self) -> None:
        """Where nothing names an author, a few files are a voice each, and many are one voice."""
        self.flush()
        if not self.authorless or self.corpus.authors.exists():
            return
        few = len(self.authorless) <= _FEW_FILES
        names = [text.title if few else self.corpus.name for text in self.authorless]
        with transaction.atomic():
            unsettle(self.corpus)
            authors = authors_named(self.corpus, names)
            for text, name in zip(self.authorless, names, strict=True):
                text.author = authors[name]
            Text.objects.bulk_update(self.authorless, ["author"], batch_size=200)


def read_upload(upload: Upload, progress: Progress = silent) -> None:
    corpus = upload.corpus
    with Intake(corpus, upload) as intake:
        documents = []
        for name, opener in _openers(files.local_path(upload.file_name), upload.contents):
            if PurePosixPath(name).suffix.lower() != archives.SUFFIX:
                documents.append((name, opener))
                continue
            try:
                with opener() as archive:
                    archives.import_archive(corpus, archive, progress)
            except InputError as error:
                refuse(corpus, name, str(error))
        if documents:
            _read_documents(upload, documents, intake, progress)
        intake.propose_authors()
    upload.delete()


def _openers(path: Path, contents: list[Any]) -> Iterator[tuple[str, Callable[[], Any]]]:
    def open_part(start: int, size: int) -> Slice:
        return Slice(path.open("rb"), start, size)

    start = 0
    for name, size in contents:
        yield name, partial(open_part, start, size)
        start += size


def _read_documents(upload: Upload, documents: list[Any], intake: Intake, progress: Progress) -> None:
    from chains import reading

    corpus, options = upload.corpus, upload.options
    if options.get("pasted"):
        data = files.local_path(upload.file_name).read_bytes()
        intake.take(upload.name, data, [reading.read_pasted(data.decode())])
        return
    columns = reading.Columns(*options["columns"]) if "columns" in options else None
    try:
        members = reading.intake(
            documents, progress=progress, encoding=options.get("encoding"), columns=columns
        )
        first = next(members)
    except InputError as error:  # The limits on the whole are checked before any file is read.
        refuse(corpus, upload.name, str(error))
        return
    for member in chain([first], members):
        if member.is_table and (member.error or not columns):
            table = [(member.name, io.BytesIO(member.data))]
            message = member.error if columns else ""
            from_earlier_attempt = corpus.uploads.filter(name=member.name, options__source=str(upload.pk))
            if not from_earlier_attempt.exists():
                _store(
                    corpus,
                    table,
                    state=Upload.State.TABLE,
                    options=options | {"source": str(upload.pk)},
                    message=message,
                )
        elif member.error:
            refuse(corpus, member.name, member.error)
        else:
            intake.take(member.name, member.data, member.texts, member.is_table)


def name_for(names: list[str]) -> str:
    """For a new corpus: the file's name, or that of the folder which holds everything."""
    tops = {name.lstrip("/").partition("/")[0] for name in names}
    if len(tops) != 1:
        return ""
    return (tops.pop() if "/" in names[0] else PurePosixPath(names[0]).stem).replace("_", " ")
