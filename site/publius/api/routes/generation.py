"""Writing, and saved samples."""

import hashlib
from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router
from pydantic import BaseModel, Field

from chains.errors import InputError
from chains.language.settings import default_order
from publius.api import recent
from publius.api.errors import Invalid, blame, quotes
from publius.api.lookups import authors_called, steady_corpus
from publius.api.paging import paged
from publius.api.routes.training import ChainSettings, require_ready
from publius.api.schemas import Input, Shown, String, example
from publius.api.waiting import USUAL_SECONDS, Patience, Wait
from publius.corpora.selection import EVERYTHING, known
from publius.generation import writing
from publius.generation.models import Sample
from publius.readiness import needs_kernels
from publius.training import catalogue
from publius.training.cache import StillTrainingError
from publius.training.models import Chain
from publius.training.tasks import awaited

router = Router(tags=["Generation"])

Length = Annotated[int, Field(ge=1, le=10**9)]
Words = Annotated[String, Field(max_length=2_000)]
_PHRASES = ("contain", "end", "start", "never")
_LENGTHS = ("words", "characters", "min_words", "min_characters", "max_words", "max_characters", "sentences")
_HINTS = {
    "one weight": ("weights",),
    "blended": ("chains",),
    "has order": ("order",),
    "copying": ("max_copy",),
    "required": ("contain", "never", "end"),
    "length": _LENGTHS,
    "tokens": ("count", *_LENGTHS),
}


class Options(Input):
    """The arguments of `chains.generate`."""

    count: Length = Field(1, description="How many samples.")
    seed: int | None = Field(
        None, ge=0, le=10**9, description="The same seed and options give the same text."
    )
    weights: list[Annotated[float, Field(ge=0, le=10**9)]] | None = Field(
        None, description="Each voice's share of a blend, whatever the amount of its text."
    )
    sentences: Length | None = Field(None, description="With no length, a sample is one sentence or line.")
    words: Length | None = Field(None, description="Exactly so many, in whole sentences.")
    characters: Length | None = Field(None, description="At most so many, and as near as sentences come.")
    min_words: Length | None = None
    max_words: Length | None = None
    min_characters: Length | None = None
    max_characters: Length | None = None
    start: Words = ""
    contain: list[Words] = Field([], description="Words or phrases that each sample must hold.")
    end: Words = ""
    never: list[Words] = Field([], max_length=1_000, description="Words or phrases that no sample may hold.")
    max_copy: int | None = Field(
        None,
        ge=0,
        le=10**9,
        description="The longest run of words to share with the source. A given limit is guaranteed. "
        "The default of 12 gives way, with a notice, where the corpus is too small.",
    )
    original: bool = Field(True, description="False lifts the limit on copying.")
    balanced: bool = Field(True, description="Whether quotes and brackets must close.")
    order: int | None = Field(None, ge=0, description="Low is noise, high is quotation.")
    temperature: float = Field(1, ge=0, le=10)
    top_p: float = Field(1, gt=0, le=1)
    smoothed: bool = Field(False, description="Let any word follow any other.")


class Commission(Options):
    model_config = example(corpus="CORPUS_ID", authors=["Dex Malloy", "Captain Orrin Hale"], count=5)

    corpus: UUID | None = None
    authors: list[String] = Field(
        [],
        max_length=writing.MOST_VOICES,
        description="Names or ids. Several are blended. Leave it out for all of the corpus's authors.",
    )
    settings: ChainSettings | None = Field(None, description="For the authors' chains, trained if need be.")
    chains: list[UUID] = Field([], max_length=writing.MOST_VOICES, description="In place of `corpus`.")
    trace: bool = Field(False, description="Say which runs are copied, and which voice gave which words.")
    save: bool = Field(False, description="Keep the result as a saved sample. It is traced.")


class Copy(BaseModel):
    start: int
    end: int
    words: int
    voice: int
    work: str


class Stretch(BaseModel):
    start: int
    end: int
    voice: int


class Written(BaseModel):
    """All but `text` come with `trace`. Offsets count code points, and `voice` indexes `voices`."""

    text: str
    words: int | None = None
    new_share: float | None = Field(None, description="The share of words outside every copied run.")
    longest_copy: int | None = Field(None, description="In words; 0 if under five.")
    copies: list[Copy] | None = None
    voices: list[Stretch] | None = None


class Voice(BaseModel):
    chain: UUID
    name: str


class Column(BaseModel):
    samples: list[Written]
    voices: list[Voice]
    notices: list[str] = Field(description="Wherever the generator had to depart from its defaults.")


class Writing(Column):
    seed: int
    saved: UUID | None = None


class SampleOut(Shown):
    title: str
    corpus: UUID | None = Field(validation_alias="corpus_id")
    options: dict[str, Any]


class SampleDetail(SampleOut):
    columns: list[Column] = Field(description="One, unless it was written side by side.")


@router.post(
    "/generate",
    response=Writing,
    exclude_unset=True,
    summary="Write in one voice, or in a blend",
    openapi_extra={"responses": {200: {"content": {"text/plain": {"schema": {"type": "string"}}}}}},
)
@needs_kernels
def generate(
    request: HttpRequest,
    body: Commission,
    wait: Wait = USUAL_SECONDS,
    format: Literal["json", "text"] = "json",
) -> Any:
    """Every constraint holds for every sample. `format=text` gives the samples alone, one to a line."""
    chains = _trained(request.user, body, Patience(wait))
    options = body.model_dump(include=set(Options.model_fields), exclude_unset=True)
    options["seed"] = writing.new_seed() if body.seed is None else body.seed
    try:
        [column] = writing.write(chains, options, whole=not (body.trace or body.save))
    except writing.TooLongToShowError:
        said = f"At most {writing.MOST_SHOWN:,} characters can be traced or saved. Ask for less."
        raise Invalid(("save" if body.save else "trace", said)) from None
    except StillTrainingError:
        raise
    except InputError as error:
        raise Invalid((_field_at_fault(error, body), str(error))) from None
    saved = {"saved": writing.save(request.user, chains, options, [column]).pk} if body.save else {}
    if format == "text":
        return HttpResponse(writing.as_text([column]), content_type="text/plain; charset=utf-8")
    return Writing.model_validate({**column, "seed": options["seed"], **saved})


@router.get("/samples", response=list[SampleOut])
@paged
def list_samples(request: HttpRequest) -> Any:
    return Sample.objects.of(request.user).defer("columns")


@router.get("/samples/{uuid:sample_id}", response=SampleDetail)
def get_sample(request: HttpRequest, sample_id: UUID) -> Sample:
    return get_object_or_404(Sample.objects.of(request.user), pk=sample_id)


@router.delete("/samples/{uuid:sample_id}", response={204: None})
def delete_sample(request: HttpRequest, sample_id: UUID) -> None:
    get_sample(request, sample_id).delete()


def _trained(user: Any, body: Commission, patience: Patience) -> list[Chain]:
    if bool(body.corpus) == bool(body.chains):
        raise Invalid(("corpus", "Give either a corpus or chains."))
    if body.corpus:
        chains = _of_authors(user, body.corpus, body, patience)
    elif body.authors or body.settings:
        raise Invalid(
            ("authors" if body.authors else "settings", "This goes with a corpus, not with chains.")
        )
    else:
        with blame("chains"):
            chains = catalogue.get_chains(user, body.chains)
    if awaited(chains, user):
        ids = [chain.pk for chain in chains]
        chains = patience.until(
            lambda: catalogue.get_chains(user, ids),
            lambda now: not any(job.active for job in awaited(now, user)),
        )
    return [require_ready(chain) for chain in chains]


def _of_authors(user: Any, corpus_id: UUID, body: Commission, patience: Patience) -> list[Chain]:
    voices = hashlib.sha256(repr((body.authors, body.settings, body.order)).encode()).digest()
    if chains := recent.recall(user, corpus_id, voices):
        return chains
    corpus = steady_corpus(user, corpus_id, patience)
    if body.authors:
        authors = authors_called(list(corpus.authors.all()), body.authors, "authors")
    else:
        authors = list(corpus.authors.filter(pk__in=known(corpus).values("author")))
        if not authors:
            raise Invalid(("corpus", "It has no text with an author. Its uploads say what was not read."))
        if len(authors) > writing.MOST_VOICES:
            raise Invalid(("authors", f"Name at most {writing.MOST_VOICES} of the {len(authors):,} authors."))
    settings, selection = None, EVERYTHING
    if body.settings or body.order:
        asked = body.settings or ChainSettings.model_validate({})
        if asked.order is None and (body.order or 0) > default_order(asked.unit):
            with blame("order"):
                asked.order = catalogue.as_settings({"unit": asked.unit, "order": body.order}).order
        form = asked.form("settings.")
        settings, selection = form.settings(), form.selection()
    with blame("authors"):
        chains = catalogue.voices_for(authors, settings, selection)
    recent.note(corpus, voices, chains)
    return chains


def _field_at_fault(error: InputError, body: Commission) -> str | None:
    """The library speaks of the request in words: it quotes a phrase, or names an option."""
    said = str(error)
    for name in _PHRASES:
        typed = getattr(body, name)
        if quotes(said, typed if isinstance(typed, str) else "\n".join(typed)):
            return name
    for hint, names in _HINTS.items():
        if hint in said.lower():
            return next((name for name in names if name in body.model_fields_set), None)
    return None
