"""A corpus as one file: a ZIP of a manifest, the originals, and the text extracted from each."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO, Annotated, Any

from django.db import transaction
from pydantic import BaseModel, Field, NonNegativeInt, StringConstraints, ValidationError

from chains import limits
from chains.errors import InputError
from chains.progress import Progress, silent
from publius import files
from publius.accounts.quotas import check_storage
from publius.corpora.adding import Entry, add_texts, new_original
from publius.corpora.authors import authors_named, drop_empty, tidy
from publius.corpora.changes import unsettle
from publius.corpora.models import YEAR_LIMIT, Archive, Author, Corpus, Extraction, Original
from publius.corpora.selection import Selection

SUFFIX = ".publius"
VERSION = 1
_MANIFEST = "corpus.json"
_BATCH_BYTES = 16_000_000
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    RuntimeError,
    UnicodeError,
    ValidationError,
    json.JSONDecodeError,
)

_Line = Annotated[str, StringConstraints(max_length=4096, pattern=r"^[^\x00]*$")]
_Label = Annotated[str, StringConstraints(max_length=40, pattern=r"^[^\x00]*$")]


class _Recipe(BaseModel):
    settings: dict[str, Any]
    selection: Selection


class _Author(BaseModel):
    name: _Line
    colour: int = Field(ge=0, lt=2**31)
    recipes: list[_Recipe]


class _Text(BaseModel):
    name: _Line
    title: _Line
    author: _Line
    year: int | None = Field(ge=-YEAR_LIMIT, le=YEAR_LIMIT)
    tags: list[_Line]
    questioned: bool
    format: _Label
    encoding: _Label
    is_part: bool
    original: NonNegativeInt | None
    removed: list[tuple[NonNegativeInt, NonNegativeInt, _Line]]
    restored: list[_Line]


class _Manifest(BaseModel):
    """Original number N is the member `originals/N`, and text number N is `texts/N.txt`."""

    version: int
    name: _Line
    leave_out_speech: bool
    leave_out_labels: bool
    leave_out_words: list[_Line]
    authors: list[_Author]
    originals: list[_Line]
    texts: list[_Text]


_SETTINGS = ("name", "leave_out_speech", "leave_out_labels", "leave_out_words")
_PLAIN = ("name", "title", "year", "tags", "questioned", "format", "encoding", "is_part")


def export(corpus: Corpus, progress: Progress = silent) -> Archive:
    """Store the corpus's archive, unless there is one."""
    if existing := corpus.archives.first():
        return existing
    archive = Archive(owner_id=corpus.owner_id, corpus=corpus)
    with files.writing(archive.file_name) as path:
        write_archive(corpus, path, progress)
        archive.stored_bytes = path.stat().st_size
    with transaction.atomic():
        if Corpus.objects.select_for_update().filter(pk=corpus.pk, version=corpus.version).exists():
            archive.save()
            return archive
    files.delete(archive.file_name)
    corpus.refresh_from_db()
    return export(corpus, progress)


def write_archive(corpus: Corpus, path: Path, progress: Progress = silent) -> None:
    originals = list(corpus.originals.order_by("name"))
    numbers = {original.pk: number for number, original in enumerate(originals)}
    extractions = Extraction.objects.filter(text__corpus=corpus).select_related("text__author")
    steps = len(originals) + extractions.count()
    texts: list[_Text] = []
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for number, original in enumerate(originals):
            progress("Writing the archive", number / steps)
            archive.writestr(f"originals/{number}", original.read())
        for number, extraction in enumerate(extractions.order_by("text__name", "text").iterator(20)):
            progress("Writing the archive", (len(originals) + number) / steps)
            text = extraction.text
            archive.writestr(f"texts/{number}.txt", extraction.content)
            texts.append(
                _Text(
                    author=text.author.name if text.author else "",
                    original=numbers.get(text.original_id),  # type: ignore[arg-type]
                    removed=extraction.removed,
                    restored=extraction.restored,
                    **{field: getattr(text, field) for field in _PLAIN},
                )
            )
        authors = [
            _Author(
                name=author.name,
                colour=author.colour,
                recipes=[
                    _Recipe(settings=one.settings, selection=one.selection) for one in author.recipes.all()
                ],
            )
            for author in corpus.authors.prefetch_related("recipes")
        ]
        manifest = _Manifest(
            version=VERSION,
            authors=authors,
            originals=[original.name for original in originals],
            texts=texts,
            **{field: getattr(corpus, field) for field in _SETTINGS},
        )
        archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))


def import_archive(corpus: Corpus, file: IO[bytes], progress: Progress = silent) -> None:
    """Add an archive's texts to a corpus. An empty corpus also takes its name, filters and colours."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = _open(archive)
            check_storage(corpus.owner, sum(member.file_size for member in archive.infolist()))
            _import_settings(corpus, manifest)
            for entries in _entries(corpus, archive, manifest, progress):
                add_texts(corpus, entries)
    except _DAMAGE as error:
        raise InputError("It is damaged, or is not a corpus archive. Export the corpus again.") from error


def _open(archive: zipfile.ZipFile) -> _Manifest:
    """Check the whole archive first, so that a bad one adds nothing."""
    from chains.language.settings import Settings

    sizes = [member.file_size for member in archive.infolist()]
    if sum(sizes) > limits.UNPACKED_BYTES or max(sizes, default=0) > limits.UPLOAD_BYTES:
        raise InputError(
            f"It unpacks to more than {limits.UNPACKED_BYTES / 1e6:g} MB, "
            f"or holds a file of more than {limits.UPLOAD_BYTES / 1e6:g} MB."
        )
    described = json.loads(_member(archive, _MANIFEST))
    if isinstance(described, dict) and described.get("version", VERSION) != VERSION:
        raise InputError("It was written by another version of Publius. Upgrade this one and try again.")
    manifest = _Manifest.model_validate(described)
    for number, text in enumerate(manifest.texts):
        archive.getinfo(f"texts/{number}.txt")
        if text.original is not None:
            archive.getinfo(f"originals/{range(len(manifest.originals))[text.original]}")
    for author in manifest.authors:
        for recipe in author.recipes:
            try:
                Settings(**recipe.settings)
            except TypeError as error:
                raise zipfile.BadZipFile from error
    if archive.testzip():
        raise zipfile.BadZipFile
    return manifest


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    # Asking for the declared size keeps a member that lies about it from unpacking further.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


@transaction.atomic
def _import_settings(corpus: Corpus, manifest: _Manifest) -> None:
    unsettle(corpus)
    if not corpus.texts.exists():
        drop_empty(corpus)
        for field in _SETTINGS:
            setattr(corpus, field, getattr(manifest, field))
        corpus.name = tidy(corpus.name) or "Imported corpus"
        corpus.save(update_fields=_SETTINGS)
        colours = {tidy(author.name): author.colour for author in manifest.authors if tidy(author.name)}
        Author.objects.bulk_create(
            Author(owner_id=corpus.owner_id, corpus=corpus, name=name, colour=colour)
            for name, colour in colours.items()
        )
    authors = authors_named(corpus, (author.name for author in manifest.authors))
    for described in manifest.authors:
        for recipe in described.recipes:
            if author := authors[described.name]:
                author.recipes.get_or_create(
                    owner_id=corpus.owner_id, settings=recipe.settings, selection=recipe.selection.as_dict()
                )


def _entries(
    corpus: Corpus, archive: zipfile.ZipFile, manifest: _Manifest, progress: Progress
) -> Iterator[list[Entry]]:
    from chains import reading

    held = set(corpus.texts.values_list("name", "original__digest"))

    @lru_cache(maxsize=8)  # The texts of one original stand together, being in order of name.
    def load(number: int | None) -> tuple[Original | None, bytes]:
        if number is None:
            return None, b""
        data = _member(archive, f"originals/{number}")
        return new_original(corpus, manifest.originals[number], data), data

    batch: list[Entry] = []
    size = 0
    for number, text in enumerate(manifest.texts):
        progress("Importing the archive", number / len(manifest.texts))
        original, data = load(text.original)
        if (text.name, original and original.digest) in held:
            continue
        content = _member(archive, f"texts/{number}.txt").decode().replace("\0", " ")
        removed = tuple(reading.Removal(*span) for span in text.removed)
        read = reading.Text(
            name=text.name,
            prose=reading.assemble(content, [span for span in removed if span.reason not in text.restored]),
            author=text.author,
            title=text.title,
            year=text.year,
            extracted=content,
            removed=removed,
            format=text.format,
            encoding=text.encoding,
        )
        batch.append(
            Entry(read, original, data, tuple(text.tags), text.questioned, text.is_part, tuple(text.restored))
        )
        size += len(content)
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
