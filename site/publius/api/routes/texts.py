from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Router

from publius.api.errors import valid
from publius.api.paging import paged
from publius.api.schemas import Input, Shown, String, download_of, example
from publius.corpora import access, editing
from publius.corpora.forms import SearchForm, TextForm
from publius.corpora.models import Text
from publius.corpora.views import text as pages

router = Router(tags=["Texts"])


class TextOut(Shown):
    corpus: UUID = Field(validation_alias="corpus_id")
    name: str = Field(description="Of the file that it came in.")
    title: str
    author: str | None
    author_id: UUID | None
    year: int | None
    tags: list[str]
    questioned: bool
    format: str
    encoding: str
    words: int = Field(validation_alias="revision.words")
    characters: int = Field(validation_alias="revision.characters")

    @staticmethod
    def resolve_author(text: Text) -> str | None:
        return text.author.name if text.author else None


class TextChanges(Input):
    model_config = example(author="Jane Austen", year=1813)

    title: String = ""
    author: String | None = Field(None, description="A name. The author is made if need be.")
    year: int | None = None
    tags: list[String] = []
    questioned: bool = False


@router.get("/corpora/{uuid:corpus_id}/texts", response=list[TextOut])
@paged
def list_texts(
    request: HttpRequest,
    corpus_id: UUID,
    q: str = "",
    show: Literal["known", "questioned", "unassigned"] | None = None,
    author: UUID | None = None,
) -> Any:
    """`q` searches titles, authors and file names."""
    corpus = access.get_corpus(request.user, corpus_id)
    search = valid(SearchForm({"q": q, "show": show, "author": author}))
    return search.matching(corpus).select_related("author", "revision")


@router.get("/texts/{uuid:text_id}", response=TextOut)
def get_text(request: HttpRequest, text_id: UUID) -> Text:
    return access.get_text(request.user, text_id)


@router.patch("/texts/{uuid:text_id}", response=TextOut)
def change_text(request: HttpRequest, text_id: UUID, body: TextChanges) -> Text:
    text = access.get_text(request.user, text_id, edit=True)
    form = valid(TextForm({"title": text.title} | body.given()))
    if changes := {name: form.cleaned_data[name] for name in body.given()}:
        editing.update_texts(text.corpus, Text.objects.filter(pk=text_id), **changes)
    return access.get_text(request.user, text_id)


@router.delete("/texts/{uuid:text_id}", response={204: None})
def delete_text(request: HttpRequest, text_id: UUID) -> None:
    """With the chains, saved samples and comparisons that were derived from it."""
    text = access.get_text(request.user, text_id, edit=True)
    editing.delete_texts(text.corpus, Text.objects.filter(pk=text_id))


@router.get("/texts/{uuid:text_id}/prose", openapi_extra=download_of("text/plain"))
def get_prose(request: HttpRequest, text_id: UUID) -> HttpResponseBase:
    """The cleaned prose."""
    return pages.prose(request, text_id)


@router.get("/texts/{uuid:text_id}/original", openapi_extra=download_of("application/octet-stream"))
def get_original(request: HttpRequest, text_id: UUID) -> HttpResponseBase:
    """The file as it came."""
    return pages.original(request, text_id)
