"""Trained chains."""

from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, File, Router, Schema, UploadedFile

from chains import limits
from chains.errors import InputError
from chains.language import settings as choices
from publius.api.errors import Invalid, NotReady, blame, valid
from publius.api.paging import paged
from publius.api.schemas import Input, JobOut, String, WithJob, Works, download_of, example
from publius.api.waiting import Patience, Wait
from publius.corpora.access import get_author
from publius.readiness import needs_kernels
from publius.training import catalogue, recipes, tasks, transfer
from publius.training.cache import open_chain
from publius.training.forms import ChainForm
from publius.training.models import Chain

router = Router(tags=["Chains"])


class Counting(Works):
    unit: Literal[choices.UNITS] = "word"  # type: ignore[valid-type]
    split: Literal[choices.SPLITS] = Field("sentence", description="Where the chain starts afresh.")  # type: ignore[valid-type]
    lowercase: bool = False


class ChainSettings(Counting):
    order: int | None = Field(None, ge=0, description="2 for words and 4 for characters, unless given.")
    smoothing: Literal[choices.SMOOTHINGS] = "kneser-ney"  # type: ignore[valid-type]
    strength: float | None = Field(None, description="The Dirichlet prior's a, or interpolation's λ.")

    def form(self, within: str = "") -> ChainForm:
        return valid(ChainForm(self.model_dump()), {name: within + name for name in ChainForm.base_fields})


class NewChain(ChainSettings):
    model_config = example(author="AUTHOR_ID", unit="char", order=5)

    author: UUID


class Choice(Counting):
    author: UUID


class ChainOut(WithJob):
    name: str
    corpus: UUID | None = Field(validation_alias="corpus_id", description="Null for an uploaded chain.")
    author: UUID | None = Field(validation_alias="author_id")
    ready: bool = Field(validation_alias="is_ready")
    failure: str
    settings: dict[str, Any]
    selection: dict[str, Any]
    words: int
    stored_bytes: int
    facts: dict[str, Any] = Field(description="Tokens, vocabulary, and n-grams of each length.")


class ChainDetail(ChainOut):
    current: bool = Field(description="False once the author's texts have changed.")
    curve: dict[str, Any] | None = Field(description="Held-out bits per token, if the settings were chosen.")

    @staticmethod
    def resolve_current(chain: Chain) -> bool:
        return catalogue.is_current(chain)


class Scored(Input):
    text: String = Field(max_length=limits.PASTED_BYTES)
    initial: Literal["starts", "stationary"] = "starts"


class ScoreOut(Schema):
    tokens: int
    unknown: int
    log2_likelihood: float | None = Field(description="Null for probability zero.")
    bits_per_token: float | None
    perplexity: float | None
    impossible: str | None = Field(description="The first transition of probability zero.")


class Export(Input):
    form: Literal["chain", "arpa"]


@router.get("/chains", response=list[ChainOut])
@paged
def list_chains(request: HttpRequest, corpus: UUID | None = None, author: UUID | None = None) -> Any:
    """The newest first. Each author has a default chain without your asking."""
    chains = catalogue.visible_chains(request.user).select_related("job").order_by("-created", "pk")
    chains = chains.filter(corpus=corpus) if corpus else chains
    return chains.filter(author=author) if author else chains


@router.post("/chains", response={201: ChainDetail})
def train_chain(request: HttpRequest, body: NewChain, wait: Wait = 0) -> Chain:
    """A chain with these settings is trained now, and again after every change to the author's texts."""
    form = body.form()
    with blame("author"):
        author = get_author(request.user, body.author, edit=True)
        chain = tasks.train_and_keep(author, form.settings(), form.selection())
    return get_chain(request, chain.pk, wait)


@router.post("/chains/choose", response={202: JobOut})
def choose_chain(request: HttpRequest, body: Choice) -> Any:
    """Choose the order and smoothing by held-out likelihood. The job's result names the chain."""
    selection, fixed = body.selection(), body.model_dump(include={"unit", "split", "lowercase"})
    with blame("author"):
        return tasks.choose_later(get_author(request.user, body.author, edit=True), selection, **fixed)


@router.post("/chains/uploads", response={201: ChainDetail})
def upload_chain(request: HttpRequest, file: File[UploadedFile], wait: Wait = 0) -> Chain:
    """A file from `publius train` or from a download. It is ready once it has been checked."""
    with blame("file"):
        chain = transfer.receive_chain(request.user, file.name or "", file, file.size or 0)
    return get_chain(request, chain.pk, wait)


@router.get("/chains/{uuid:chain_id}", response=ChainDetail)
def get_chain(request: HttpRequest, chain_id: UUID, wait: Wait = 0) -> Chain:
    return Patience(wait).until(lambda: catalogue.get_chain(request.user, chain_id), _is_at_rest)


@router.delete("/chains/{uuid:chain_id}", response={204: None})
def delete_chain(request: HttpRequest, chain_id: UUID) -> None:
    """A trained chain is no longer kept up to date, and goes unless a saved result uses it."""
    recipes.discard(catalogue.get_chain(request.user, chain_id, edit=True))


@router.post("/chains/{uuid:chain_id}/score", response=ScoreOut)
@needs_kernels
def score_text(request: HttpRequest, chain_id: UUID, body: Scored) -> Any:
    """How likely the text is under the chain, as `publius score` gives it."""
    from chains.reading import read_pasted

    trained = open_chain(require_ready(catalogue.get_chain(request.user, chain_id)))
    with blame("text"):
        prose = body.text if trained.settings.verbatim else read_pasted(body.text).prose
        return trained.score(prose, body.initial).as_dict()


@router.post("/chains/{uuid:chain_id}/exports", response={202: JobOut})
def export_chain(request: HttpRequest, chain_id: UUID, body: Export) -> Any:
    """Have a file made for download: the chain without its texts, or ARPA."""
    chain = require_ready(catalogue.get_chain(request.user, chain_id))
    return transfer.export_later(chain, body.form, request.user)


@router.get("/chains/{uuid:chain_id}/file", openapi_extra=download_of("application/octet-stream"))
def download_chain(
    request: HttpRequest, chain_id: UUID, form: Literal["chain", "arpa", "whole"] = "chain"
) -> HttpResponseBase:
    """`chain` and `arpa` must be exported first. `whole` needs no export, and holds the texts themselves."""
    if file := transfer.as_download(require_ready(catalogue.get_chain(request.user, chain_id)), form):
        return file
    raise Invalid(("form", f"That file has not been made. POST to /api/chains/{chain_id}/exports first."))


def require_ready(chain: Chain) -> Chain:
    if not _is_at_rest(chain):
        raise NotReady(f"The chain for {chain.name} is not ready yet. Try again shortly.")
    if not chain.is_ready:
        cause = chain.failure or (chain.job and chain.job.message) or "Retry its job."
        raise InputError(f"The chain for {chain.name} was not made. {cause}")
    return chain


def _is_at_rest(chain: Chain) -> bool:
    return chain.is_ready or not (chain.job and chain.job.active)
