"""Any finite Markov chain."""

import csv
import io
from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile

from chains.errors import InputError
from publius.api.errors import Invalid, NotReady, blame, quotes, valid
from publius.api.paging import paged
from publius.api.schemas import Input, String, WithJob, download_of, example
from publius.api.waiting import USUAL_SECONDS, Patience, Wait
from publius.downloads import download
from publius.lab import building, subjects
from publius.lab.forms import REMEDIES, ChainForm, QuestionForm
from publius.lab.models import Brought, SavedChain
from publius.readiness import needs_kernels
from publius.training.catalogue import get_chain

router = Router(tags=["Lab"])


class Reading(Input):
    name: String = ""
    kind: Literal["matrix", "edges", "sequences", "sentence", "design"] = "matrix"
    prior: float | None = Field(None, description="Added to every count.")
    proposal: Literal["line", "ring", "any"] = Field("line", description="For a design.")
    normalise: bool = Field(False, description="Divide each row by its sum.")
    transpose: bool = Field(False, description="The columns are “from”.")


class NewLabChain(Reading):
    model_config = example(states=["sun", "rain"], matrix=[[0.8, 0.2], ["1/3", "2/3"]])

    source: String = Field("", description="Text of the given `kind`, as the lab's pages take it.")
    matrix: list[list[Any]] = Field([], description="In place of `source`: numbers, or such as “1/3”.")
    states: list[String] = Field([], description="Names for the rows of `matrix`.")
    chain: UUID | None = Field(None, description="In place of `source`: a trained chain.")


class BroughtOut(WithJob):
    name: str
    ready: bool = Field(validation_alias="is_ready")
    size: int = Field(description="States or pages.")
    failure: str | None

    @staticmethod
    def resolve_failure(row: Brought) -> str | None:
        return row.failure["message"] if row.failure else None


class LabChainOut(BroughtOut):
    kind: str


class ExampleOut(Schema):
    id: str
    name: str
    lesson: str


class LabQuestion(Input):
    model_config = example(question="long_run")

    question: Literal[
        "structure",
        "long_run",
        "steps",
        "sequence",
        "times",
        "cover",
        "mixing",
        "methods",
        "estimates",
        "picture",
    ]
    start: String = Field("", description="A state or, for `steps`, weights such as “sun: 1, rain: 3”.")
    target: String = Field("", description="For `steps` and `times`.")
    steps: int | None = None
    sequence: String = Field("", description="States, with spaces or commas between.")
    around: String = Field("", description="For the `picture` of a large chain.")
    rows: int = Field(subjects.TABLE_ROWS, ge=1, le=100_000, description="The most to give of each table.")


@router.get("/lab/examples", response=list[ExampleOut])
@paged
def list_lab_examples(request: HttpRequest) -> Any:
    """An example's id can be asked and exported like a chain's."""
    from chains.markov.presets import PRESETS

    return [{"id": key, "name": preset.title, "lesson": preset.lesson} for key, preset in PRESETS.items()]


@router.get("/lab/chains", response=list[LabChainOut])
@paged
def list_lab_chains(request: HttpRequest) -> Any:
    return SavedChain.objects.of(request.user).select_related("job").defer("source", "options")


@router.post("/lab/chains", response={201: LabChainOut})
@needs_kernels
def create_lab_chain(request: HttpRequest, body: NewLabChain, wait: Wait = USUAL_SECONDS) -> Any:
    if sum(map(bool, (body.source, body.matrix, body.chain))) != 1:
        raise Invalid(("source", "Give one of `source`, `matrix` and `chain`."))
    if body.chain:
        with blame("chain"):
            row = building.from_trained(request.user, get_chain(request.user, body.chain))
    elif body.matrix:
        row = _bring(request, body, "matrix", kind="matrix", source=_as_table(body.matrix, body.states))
    else:
        row = _bring(request, body, "source")
    return get_lab_chain(request, row.pk, wait)


@router.post("/lab/chains/uploads", response={201: LabChainOut})
@needs_kernels
def upload_lab_chain(
    request: HttpRequest, file: File[UploadedFile], body: Form[Reading], wait: Wait = USUAL_SECONDS
) -> Any:
    """CSV, TSV, XLSX, plain text or Matrix Market."""
    if body.kind == "design":
        raise Invalid(("kind", "Send a design as `source`, to /api/lab/chains."))
    return get_lab_chain(request, _bring(request, body, "file", file).pk, wait)


@router.get("/lab/chains/{uuid:lab_chain_id}", response=LabChainOut)
def get_lab_chain(request: HttpRequest, lab_chain_id: UUID, wait: Wait = 0) -> Any:
    rows = SavedChain.objects.of(request.user).select_related("job").defer("source", "options")
    return Patience(wait).until(lambda: get_object_or_404(rows, pk=lab_chain_id), is_at_rest)


@router.delete("/lab/chains/{uuid:lab_chain_id}", response={204: None})
def delete_lab_chain(request: HttpRequest, lab_chain_id: UUID) -> None:
    building.discard(get_lab_chain(request, lab_chain_id))


@router.post("/lab/chains/{slug:key}/answers", response=dict[str, Any])
@needs_kernels
def ask_lab_chain(request: HttpRequest, key: str, body: LabQuestion, wait: Wait = USUAL_SECONDS) -> Any:
    """`key` is the id of a chain or an example. The answer is as in `publius lab --format json`."""
    subject = _subject(request, key)
    options = subjects.options_of(body.question, valid(QuestionForm(body.model_dump())).cleaned_data)
    sized = options if body.rows == subjects.TABLE_ROWS else options | {"most": body.rows}
    found = Patience(wait).until(
        lambda: subject.ask(body.question, sized), lambda found: not ("job" in found and found["job"].active)
    )
    if job := found.get("job"):
        if job.active:
            raise NotReady("The answer is being worked out. Ask again shortly.")
        raise InputError(f"Job {job.pk} did not finish, and can be retried. {job.message}".strip())
    if said := found.get("error"):
        quoted = (name for name, value in options.items() if quotes(said, str(value)))
        raise Invalid((next(quoted, next(iter(options)) if len(options) == 1 else "question"), said))
    return found


@router.get("/lab/chains/{slug:key}/export", openapi_extra=download_of("text/csv", "text/plain"))
@needs_kernels
def export_lab_chain(
    request: HttpRequest, key: str, format: Literal["csv", "mtx", "dot"] = "csv"
) -> HttpResponseBase:
    from chains.markov.files import export

    subject, media_type = _subject(request, key), "text/csv" if format == "csv" else "text/plain"
    return download(export(subject.chain, format), f"{subject.name}.{format}", media_type)


def is_at_rest(row: Brought) -> bool:
    return row.is_ready or not (row.job and row.job.active)


def require_ready(row: Brought) -> None:
    if not is_at_rest(row):
        raise NotReady(f"{row.name} is still being read. Try again shortly.")
    if not row.is_ready:
        raise InputError(
            row.failure["message"] if row.failure else f"{row.name} was not read. Retry its job."
        )


def _subject(request: HttpRequest, key: str) -> subjects.Subject:
    subject = subjects.get_subject(request.user, key)
    if subject.row:
        require_ready(subject.row)
    return subject


def _bring(request: HttpRequest, body: Reading, field: str, file: Any = None, **changes: str) -> SavedChain:
    data = body.model_dump() | changes
    form = valid(ChainForm(data["kind"], data, {"file": file}), {"source": field})
    row = SavedChain(owner_id=request.user.pk, kind=data["kind"])
    with blame(field):
        form.submit(row, **{name: True for name in REMEDIES if data[name]})
    return row


def _as_table(matrix: list[list[Any]], states: list[str]) -> str:
    """Always with names, so that the first row of numbers cannot be taken for them."""
    states = states or [str(number) for number in range(1, len(matrix) + 1)]
    if len(set(states)) != len(states) or len(states) != len(matrix) or not all(map(str.strip, states)):
        raise Invalid(("states", "Give each row of the matrix a name of its own."))
    for number, row in enumerate(matrix):
        if len(row) != len(matrix):
            raise Invalid(
                (f"matrix.{number}", f"The matrix is square, so this row needs {len(matrix)} cells.")
            )
    table = io.StringIO()
    csv.writer(table).writerows(
        [["", *states], *([name, *row] for name, row in zip(states, matrix, strict=True))]
    )
    return table.getvalue()
