"""One question about many texts."""

from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, File, Form, Router, Schema, UploadedFile

from publius.api.errors import Invalid, NotReady
from publius.api.lookups import steady_corpus
from publius.api.paging import paged
from publius.api.routes.comparisons import Asking, ComparisonOut, InquiryOut, Weighted, is_at_rest, texts_of
from publius.api.schemas import download_of, example, takes_many_files
from publius.api.waiting import USUAL_SECONDS, Patience, Wait
from publius.comparisons import access, asking, batches
from publius.comparisons.exporting import to_csv
from publius.comparisons.models import Batch
from publius.corpora.selection import questioned_texts
from publius.downloads import download
from publius.readiness import needs_kernels

router = Router(tags=["Comparisons"])

_SORTS = "|".join(batches.SORTS)
Sort = Annotated[str, Field(pattern=f"^-?({_SORTS})$")]


class NewBatch(Weighted):
    model_config = example(corpus="CORPUS_ID")

    text_ids: list[UUID] = Field([], description="Leave it out for all of the corpus's questioned texts.")


class Refused(Schema):
    name: str
    message: str


class BatchOut(InquiryOut):
    refused: list[Refused] = Field(description="Files that could not be read.")

    @staticmethod
    def resolve_refused(batch: Batch) -> Any:
        return [{"name": name, "message": cause} for name, cause in batch.refused]


@router.post("/batches", response={201: BatchOut}, summary="Compare many texts of a corpus")
@needs_kernels
def compare_texts(request: HttpRequest, body: NewBatch, wait: Wait = USUAL_SECONDS) -> Any:
    patience = Patience(wait)
    corpus = steady_corpus(request.user, body.corpus, patience)
    texts = texts_of(corpus, list(dict.fromkeys(body.text_ids)), "text_ids") or list(questioned_texts(corpus))
    if not texts:
        raise Invalid(("text_ids", "The corpus has no questioned texts, so name some."))
    question = body.question(corpus)
    batch = asking.compare(request.user, corpus, question, texts=texts, title=body.title, as_batch=True)
    return _awaited(request, batch.pk, patience)


@router.post("/batches/uploads", response={201: BatchOut}, summary="Compare files")
@takes_many_files
@needs_kernels
def compare_files(
    request: HttpRequest, files: File[list[UploadedFile]], body: Form[Asking], wait: Wait = USUAL_SECONDS
) -> Any:
    """Documents and ZIP archives. They are not added to the corpus."""
    patience = Patience(wait)
    corpus = steady_corpus(request.user, body.corpus, patience)
    question = body.question(corpus)
    named: Any = [(file.name, file) for file in files]
    batch = asking.compare(request.user, corpus, question, uploads=named, title=body.title, as_batch=True)
    return _awaited(request, batch.pk, patience)


@router.get("/batches", response=list[BatchOut])
@paged
def list_batches(request: HttpRequest, corpus: UUID | None = None) -> Any:
    rows = access.batches_for(request.user).select_related("job")
    return rows.filter(corpus=corpus) if corpus else rows


@router.get("/batches/{uuid:batch_id}", response=BatchOut)
def get_batch(request: HttpRequest, batch_id: UUID, wait: Wait = 0) -> Batch:
    return _awaited(request, batch_id, Patience(wait))


@router.get("/batches/{uuid:batch_id}/comparisons", response=list[ComparisonOut])
@paged
def list_batch_results(request: HttpRequest, batch_id: UUID, sort: Sort = "position") -> Any:
    """A minus before `sort` puts the largest first."""
    return batches.table(access.get_batch(request.user, batch_id), sort).select_related("job")


@router.get("/batches/{uuid:batch_id}/csv", openapi_extra=download_of("text/csv"), summary="Get Batch CSV")
def get_batch_csv(request: HttpRequest, batch_id: UUID) -> HttpResponseBase:
    """The table that `publius attribute` or `publius verify` gives."""
    batch = access.get_batch(request.user, batch_id)
    if not is_at_rest(batch):
        raise NotReady("These texts are still being compared. Try again shortly.")
    return download(to_csv(batch), f"{batch.title}.csv", "text/csv")


@router.delete("/batches/{uuid:batch_id}", response={204: None})
def delete_batch(request: HttpRequest, batch_id: UUID) -> None:
    asking.delete(access.get_batch(request.user, batch_id))


def _awaited(request: HttpRequest, pk: UUID, patience: Patience) -> Batch:
    return patience.until(lambda: access.get_batch(request.user, pk), is_at_rest)
