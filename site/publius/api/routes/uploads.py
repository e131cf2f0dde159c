"""The ways in for texts."""

import json
from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile

from publius.api.errors import Invalid, blame, valid
from publius.api.paging import paged
from publius.api.schemas import Input, JobOut, Row, String, example, takes_many_files
from publius.corpora import access, uploads
from publius.corpora.editing import into_corpus
from publius.corpora.forms import ColumnsForm, PasteForm, UploadForm
from publius.corpora.models import NAME_LENGTH, Upload

router = Router(tags=["Uploads"])


class Destination(Input):
    corpus: UUID | None = Field(None, description="Leave it out to start a new corpus.")
    corpus_name: String = Field("", max_length=NAME_LENGTH, description="For a new corpus.")
    author: String = Field("", description="Overrules what folders, names and contents say.")
    tags: list[String] = []
    questioned: bool = Field(False, description="No chain learns from a questioned text.")

    def check(self, user: Any) -> None:
        if self.corpus:
            with blame("corpus"):
                access.get_corpus(user, self.corpus, edit=True)


class Files(Destination):
    paths: list[String] = Field([], description="One for each file, such as `Austen/Emma.txt`.")


class Pasted(Destination):
    model_config = example(author="Ann", text="The cat sat down. The cat slept. The dog sat up.")

    text: String
    title: String = ""
    year: int | None = None


class Accepted(Schema):
    corpus: UUID
    job: JobOut


class UploadOut(Row):
    corpus: UUID = Field(validation_alias="corpus_id")
    name: str
    state: Literal["waiting", "table", "refused"] = Field(
        description="A `table` waits for you to name its columns."
    )
    message: str = Field(description="Why it was refused.")


class Columns(Input):
    text: String
    author: String = ""
    title: String = ""
    year: String = ""


class TableOut(Schema):
    header: list[str]
    rows: list[list[str]] = Field(description="The first few.")
    row_count: int
    guess: dict[str, str] = Field(description="The columns that Publius would choose.")


@router.post("/uploads", response={202: Accepted})
@takes_many_files
def upload_files(request: HttpRequest, files: File[list[UploadedFile]], body: Form[Files]) -> Any:
    """Documents, tables and ZIP archives. Authors are taken from folders, names and contents."""
    body.check(request.user)
    if body.paths and len(body.paths) != len(files):
        raise Invalid(("paths", "Give one path for each file, or none."))
    form = valid(UploadForm(body.model_dump() | {"paths": json.dumps(body.paths)}))
    names = form.names(files)
    with (
        blame("files"),
        into_corpus(request.user, body.corpus, body.corpus_name or uploads.name_for(names)) as to,
    ):
        job = uploads.receive(to, list(zip(names, files, strict=True)), **form.overruled())
    return {"corpus": to.pk, "job": job}


@router.post("/texts", response={202: Accepted})
def add_text(request: HttpRequest, body: Pasted) -> Any:
    """Add a text without a file."""
    body.check(request.user)
    given = valid(PasteForm(body.model_dump() | {"pasted": body.text}), {"pasted": "text"}).cleaned_data
    with (
        blame("text"),
        into_corpus(request.user, body.corpus, body.corpus_name or body.author or body.title) as to,
    ):
        return {"corpus": to.pk, "job": uploads.paste(to, **given)}


@router.get("/corpora/{uuid:corpus_id}/uploads", response=list[UploadOut])
@paged
def list_uploads(request: HttpRequest, corpus_id: UUID) -> Any:
    """What has not become a text: files that wait, tables, and files that were refused."""
    return access.get_corpus(request.user, corpus_id, edit=True).uploads.defer("contents")


@router.get("/uploads/{uuid:upload_id}/columns", response=TableOut)
def preview_table(request: HttpRequest, upload_id: UUID) -> Any:
    preview = uploads.preview(_upload(request, upload_id, state=Upload.State.TABLE))
    return preview._asdict() | {"guess": {part: name or "" for part, name in preview.guess._asdict().items()}}


@router.post("/uploads/{uuid:upload_id}/columns", response={202: Accepted})
def read_table(request: HttpRequest, upload_id: UUID, body: Columns) -> Any:
    """Name the columns as the header does."""
    table = _upload(request, upload_id, state=Upload.State.TABLE)
    form = valid(ColumnsForm(uploads.preview(table).header, body.model_dump()))
    return {"corpus": table.corpus_id, "job": uploads.confirm_columns(table, **form.cleaned_data)}


@router.delete("/uploads/{uuid:upload_id}", response={204: None})
def discard_upload(request: HttpRequest, upload_id: UUID) -> None:
    _upload(request, upload_id).delete()


def _upload(request: HttpRequest, pk: UUID, **conditions: Any) -> Upload:
    return get_object_or_404(Upload.objects.of(request.user), pk=pk, **conditions)
