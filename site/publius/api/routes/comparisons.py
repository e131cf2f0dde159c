"""Who wrote one text."""

from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Field, Router

from chains import limits
from publius.api.errors import Invalid, valid
from publius.api.lookups import authors_called, steady_corpus
from publius.api.paging import paged
from publius.api.schemas import String, WithJob, Works, example
from publius.api.waiting import USUAL_SECONDS, Patience, Wait
from publius.comparisons import access, asking, likelihoods
from publius.comparisons.forms import ComparisonForm
from publius.comparisons.models import Batch, Comparison
from publius.comparisons.question import Question
from publius.corpora.models import NAME_LENGTH, Corpus, Text
from publius.corpora.selection import known
from publius.readiness import needs_kernels

router = Router(tags=["Comparisons"])


class Asking(Works):
    corpus: UUID
    title: String = Field("", max_length=NAME_LENGTH)
    candidates: list[String] = Field([], description="Names or ids. Leave it out for every author.")
    closed: bool = Field(False, description="The author is certainly one of the candidates.")
    suspect: String = Field("", description="Test this one author. The other candidates are the reference.")

    def weights(self) -> dict[str, float]:
        return {}

    def question(self, corpus: Corpus) -> Question:
        authors = list(corpus.authors.filter(pk__in=known(corpus).values("author")))

        def ids(names: list[str], field: str) -> list[str]:
            return [str(author.pk) for author in authors_called(authors, names, field)]

        weights = self.weights()
        if self.suspect and (weights or self.closed):
            raise Invalid(("suspect", "The test of one suspect takes neither `priors` nor `closed`."))
        data = self.model_dump(include=set(Works.model_fields) | {"closed"}) | {
            "candidates": ids(self.candidates, "candidates"),
            "suspect": ids([self.suspect], "suspect")[0] if self.suspect else "",
        }
        data |= {
            f"prior-{pk}": weight
            for pk, weight in zip(ids([*weights], "priors"), weights.values(), strict=True)
        }
        question = valid(ComparisonForm(corpus, authors, data)).question()
        if len(question.candidates) == 1:
            raise Invalid(("candidates", "Name at least two."))
        return question


class Weighted(Asking):
    priors: dict[String, Annotated[float, Field(ge=0, le=10**9)]] = Field(
        {}, description="Relative weights, by name or id. Each is 1 unless given."
    )

    def weights(self) -> dict[str, float]:
        return self.priors


class NewComparison(Weighted):
    model_config = example(corpus="CORPUS_ID", text="The questioned text, of a few hundred words or more.")

    text: String = Field("", max_length=limits.PASTED_BYTES, description="The questioned prose.")
    text_id: UUID | None = Field(None, description="In place of `text`: one of the corpus's.")


class InquiryOut(WithJob):
    corpus: UUID = Field(validation_alias="corpus_id")
    title: str
    finished: bool


class ComparisonOut(InquiryOut):
    batch: UUID | None = Field(validation_alias="batch_id")
    name: str
    words: int | None
    failure: str = Field(description="Why this text of a batch could not be judged.")
    outcome: str = Field(description="In a few words: a name, or such as “Too close to call”.")
    sentence: str = Field(description="The answer, as the page gives it.")
    notices: list[str] = Field(description="Reasons for caution.")
    verdict: str | None = Field(description="`best`, if the evidence is enough to name them.")
    best: str | None = Field(description="The likeliest candidate, who need not be the author.")
    probability: float | None = Field(description="Calibrated: that `best` wrote it.")
    log10_ratio: float | None = Field(description="For one suspect: above 0 favours them.")

    @staticmethod
    def resolve_sentence(row: Comparison) -> str:
        return str((row.verification or row.verdict).get("sentence", ""))

    @staticmethod
    def resolve_notices(row: Comparison) -> list[str]:
        return list((row.verification or row.verdict).get("notices", ()))

    @staticmethod
    def resolve_verdict(row: Comparison) -> str | None:
        return row.verdict.get("verdict") or None

    @staticmethod
    def resolve_best(row: Comparison) -> str | None:
        return row.best or None


class ComparisonDetail(ComparisonOut):
    outdated: bool = Field(description="Whether the corpus has changed in a way that bears on it.")
    attribution: dict[str, Any] | None = Field(description="As `publius attribute --format json` gives it.")
    verification: dict[str, Any] | None = Field(description="As `publius verify --format json` gives it.")
    likelihoods: list[dict[str, Any]] = Field(description="Under each candidate's default chain.")

    @staticmethod
    def resolve_outdated(row: Comparison) -> bool:
        return asking.is_outdated(row)

    @staticmethod
    def resolve_attribution(row: Comparison) -> Any:
        return row.verdict or None

    @staticmethod
    def resolve_verification(row: Comparison) -> Any:
        return row.verification or None

    @staticmethod
    def resolve_likelihoods(row: Comparison) -> Any:
        return plain.scores if (plain := likelihoods.look_up(row)) else []


@router.post("/comparisons", response={201: ComparisonDetail}, summary="Ask who wrote a text")
@needs_kernels
def compare(request: HttpRequest, body: NewComparison, wait: Wait = USUAL_SECONDS) -> Any:
    """If `finished` is false, ask for the comparison again, or see its `job`."""
    if bool(body.text.strip()) == bool(body.text_id):
        raise Invalid(("text", "Give either `text` or `text_id`."))
    patience = Patience(wait)
    corpus = steady_corpus(request.user, body.corpus, patience)
    texts = texts_of(corpus, [body.text_id] if body.text_id else [], "text_id")
    question = body.question(corpus)
    asked = asking.compare(request.user, corpus, question, pasted=body.text, texts=texts, title=body.title)
    return _awaited(request, asked.pk, patience)


@router.get("/comparisons", response=list[ComparisonOut])
@paged
def list_comparisons(request: HttpRequest, corpus: UUID | None = None) -> Any:
    """The newest first, apart from those in batches."""
    rows = access.comparisons_for(request.user).filter(batch=None).select_related("job")
    return rows.filter(corpus=corpus) if corpus else rows


@router.get("/comparisons/{uuid:comparison_id}", response=ComparisonDetail)
def get_comparison(request: HttpRequest, comparison_id: UUID, wait: Wait = 0) -> Comparison:
    return _awaited(request, comparison_id, Patience(wait))


@router.post("/comparisons/{uuid:comparison_id}/again", response={201: ComparisonDetail})
@needs_kernels
def compare_again(request: HttpRequest, comparison_id: UUID, wait: Wait = USUAL_SECONDS) -> Any:
    """A new comparison, against the corpus as it now stands."""
    earlier, patience = access.get_comparison(request.user, comparison_id), Patience(wait)
    earlier.corpus = steady_corpus(request.user, earlier.corpus_id, patience)
    return _awaited(request, asking.run_again(earlier).pk, patience)


@router.delete("/comparisons/{uuid:comparison_id}", response={204: None})
def delete_comparison(request: HttpRequest, comparison_id: UUID) -> None:
    asking.delete(access.get_comparison(request.user, comparison_id))


def texts_of(corpus: Corpus, ids: list[UUID], field: str) -> list[Text]:
    found = corpus.texts.in_bulk(ids)
    if missing := [pk for pk in ids if pk not in found]:
        raise Invalid((field, f"The corpus has no text {missing[0]}."))
    return [found[pk] for pk in ids]


def is_at_rest(inquiry: Comparison | Batch) -> bool:
    # A text of a batch has no job of its own.
    job = inquiry.batch.job if isinstance(inquiry, Comparison) and inquiry.batch else inquiry.job
    return inquiry.finished or not (job and job.active)


def _awaited(request: HttpRequest, pk: UUID, patience: Patience) -> Comparison:
    return patience.until(lambda: access.get_comparison(request.user, pk), is_at_rest)
