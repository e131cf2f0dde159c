"""Corpora and their authors."""

from typing import Any, Literal
from uuid import UUID

from django.conf import settings
from django.forms import model_to_dict
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from publius.api.errors import Invalid, blame, valid
from publius.api.lookups import authors_called
from publius.api.paging import paged
from publius.api.schemas import Input, Shown, String, example
from publius.api.waiting import Patience, Wait
from publius.corpora import access, authors, editing, findings
from publius.corpora.examples import EXAMPLES, start_example
from publius.corpora.forms import CorpusForm, RenameForm
from publius.corpora.models import NAME_LENGTH, Author, Corpus, Upload
from publius.corpora.totals import counted_authors, counted_corpora
from publius.jobs.models import Job

router = Router(tags=["Corpora"])


class CorpusOut(Shown):
    name: str
    owner: str = Field(validation_alias="owner.username")
    author_count: int
    text_count: int
    leave_out_speech: bool
    leave_out_labels: bool
    leave_out_words: list[str]


class CorpusDetail(CorpusOut):
    working: bool = Field(description="Whether its texts are being read, trained on or checked.")
    unread: int = Field(description="Files that wait or were refused. The corpus's uploads say why.")
    readers: list[str] = Field(validation_alias="reader_names", description="The accounts it is shared with.")


class NewCorpus(Input):
    model_config = example(example="voices")

    name: String = Field("", max_length=NAME_LENGTH)
    example: Literal[tuple(EXAMPLES)] | None = Field(  # type: ignore[valid-type]
        None, description="Fill it with an example. All but `voices` come from Project Gutenberg."
    )


class CorpusChanges(Input):
    model_config = example(name="Victorian novels")

    name: String = ""
    leave_out_speech: bool = False
    leave_out_labels: bool = False
    leave_out_words: list[String] = []


class Readers(Input):
    add: list[String] = Field([], description="Account names.")
    remove: list[String] = []


class AuthorOut(Shown):
    corpus: UUID = Field(validation_alias="corpus_id")
    name: str
    works: int
    words: int


class AuthorChanges(Input):
    name: String


class Merger(Input):
    into: String = Field(description="The name or id of the author who gets the texts.")


class FindingOut(Schema):
    kind: str
    message: str
    texts: list[UUID]

    @staticmethod
    def resolve_texts(finding: Any) -> list[UUID]:
        return [revision.text_id for revision in (finding.revision, finding.other) if revision]


@router.get("/corpora", response=list[CorpusOut])
@paged
def list_corpora(request: HttpRequest) -> Any:
    """Your own, and those shared with you."""
    return counted_corpora(access.corpora_for(request.user))


@router.post("/corpora", response={201: CorpusDetail})
def create_corpus(request: HttpRequest, body: NewCorpus) -> Any:
    if body.example:
        return _detail(request, start_example(request.user, body.example, body.name).pk)
    return _detail(request, editing.create_corpus(request.user, body.name).pk)


@router.get("/corpora/{uuid:corpus_id}", response=CorpusDetail)
def get_corpus(request: HttpRequest, corpus_id: UUID, wait: Wait = 0) -> Any:
    return _detail(request, access.get_corpus(request.user, corpus_id).pk, wait)


@router.patch("/corpora/{uuid:corpus_id}", response=CorpusDetail)
def change_corpus(request: HttpRequest, corpus_id: UUID, body: CorpusChanges) -> Any:
    corpus = access.get_corpus(request.user, corpus_id, edit=True)
    form = valid(CorpusForm(model_to_dict(corpus, list(CorpusForm.base_fields)) | body.given()))
    editing.configure(corpus, **{name: form.cleaned_data[name] for name in body.given()})
    return _detail(request, corpus_id)


@router.delete("/corpora/{uuid:corpus_id}", response={204: None})
def delete_corpus(request: HttpRequest, corpus_id: UUID) -> None:
    """With its texts, chains, saved samples and comparisons."""
    editing.delete_corpus(access.get_corpus(request.user, corpus_id, edit=True))


@router.patch("/corpora/{uuid:corpus_id}/readers", response=CorpusDetail)
def share_corpus(request: HttpRequest, corpus_id: UUID, body: Readers) -> Any:
    """A reader may read the corpus, write in its voices and compare against it."""
    corpus = access.get_corpus(request.user, corpus_id, edit=True)
    if not settings.ACCOUNTS:
        raise Invalid((None, "This Publius has no accounts to share with."))
    with blame("add"):
        editing.share(corpus, *body.add)
    editing.unshare(corpus, *body.remove)
    return _detail(request, corpus_id)


@router.get("/corpora/{uuid:corpus_id}/findings", response=list[FindingOut])
@paged
def list_findings(request: HttpRequest, corpus_id: UUID) -> Any:
    """Duplicates, shared passages and the like. The list is empty while the corpus is being checked."""
    return findings.current(access.get_corpus(request.user, corpus_id))


@router.get("/corpora/{uuid:corpus_id}/authors", response=list[AuthorOut])
@paged
def list_authors(request: HttpRequest, corpus_id: UUID) -> Any:
    return counted_authors(access.get_corpus(request.user, corpus_id).authors.all())


@router.get("/authors/{uuid:author_id}", response=AuthorOut)
def get_author(request: HttpRequest, author_id: UUID) -> Author:
    return _counted(access.get_author(request.user, author_id))


@router.patch("/authors/{uuid:author_id}", response=AuthorOut)
def rename_author(request: HttpRequest, author_id: UUID, body: AuthorChanges) -> Author:
    author = access.get_author(request.user, author_id, edit=True)
    with blame("name"):
        authors.rename_author(author, valid(RenameForm(body.given())).cleaned_data["name"])
    return _counted(author)


@router.post("/authors/{uuid:author_id}/merge", response=AuthorOut)
def merge_author(request: HttpRequest, author_id: UUID, body: Merger) -> Author:
    author = access.get_author(request.user, author_id, edit=True)
    [into] = authors_called(list(author.corpus.authors.all()), [body.into], "into")
    with blame("into"):
        authors.merge_author(author, into)
    return _counted(into)


@router.delete("/authors/{uuid:author_id}", response={204: None})
def delete_author(request: HttpRequest, author_id: UUID) -> None:
    """With their texts, and all that was derived from those."""
    authors.delete_author(access.get_author(request.user, author_id, edit=True))


def _counted(author: Author) -> Author:
    return counted_authors(Author.objects.all()).get(pk=author.pk)


def _detail(request: HttpRequest, pk: UUID, wait: float = 0) -> Any:
    working = Patience(wait).until(Job.objects.filter(subject=str(pk)).active().exists, lambda busy: not busy)
    corpus: Any = get_object_or_404(counted_corpora(Corpus.objects.all()), pk=pk)
    corpus.working = working
    corpus.unread = Upload.objects.of(request.user).filter(corpus=pk).count()
    readers = corpus.readers.order_by("username").values_list("username", flat=True)
    corpus.reader_names = list(readers) if corpus.can_edit(request.user) else []
    return corpus
