from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile

from chains.spreadsheet import to_csv
from publius.api.errors import blame, valid
from publius.api.paging import paged
from publius.api.routes.lab import BroughtOut, is_at_rest, require_ready
from publius.api.schemas import Input, String, download_of, example
from publius.api.waiting import USUAL_SECONDS, Patience, Wait
from publius.downloads import download
from publius.lab import building
from publius.lab.forms import WebForm
from publius.lab.models import Web
from publius.readiness import needs_kernels

router = Router(tags=["PageRank"])

_TOP = 10


class Surfing(Input):
    name: String = ""
    damping: float = Field(
        0.85, ge=0, le=1, description="The chance of following a link rather than jumping."
    )
    self_loops: Literal["keep", "drop", "add"] = "keep"
    favour: String = Field("", description="Where jumps land, such as “home: 3, news: 1”.")
    words: String = Field("", description="For searching. A line for each page: “page: its words”.")


class NewWeb(Surfing):
    model_config = example(links="home,shop\nhome,news\nnews,shop\nshop,home")

    links: String = Field(description="A line for each link: from, to, and perhaps a weight.")


class RankOut(Schema):
    place: int
    page: str
    rank: float


class WebDetail(BroughtOut):
    facts: dict[str, Any] | None = Field(description="Links, dangling pages, sweeps and the error's bound.")
    top: list[RankOut]

    @staticmethod
    def resolve_facts(web: Web) -> Any:
        names = ("links", "dangling", "sweeps", "error_bound", "notes")
        return {name: _ranks(web).facts[name] for name in names} if web.is_ready else None

    @staticmethod
    def resolve_top(web: Web) -> Any:
        return _Rows(_ranks(web))[:_TOP] if web.is_ready else []


class _Rows:
    """Millions of pages, of which only those asked for are read."""

    def __init__(self, ranks: Any, query: str = "") -> None:
        self.ranks, self.positions = ranks, ranks.search(query)

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, part: slice) -> list[dict[str, Any]]:
        return [self.ranks.row(position) for position in self.positions[part]]


@router.get("/lab/webs", response=list[BroughtOut])
@paged
def list_webs(request: HttpRequest) -> Any:
    return _webs(request)


@router.post("/lab/webs", response={201: WebDetail}, summary="Rank pages")
@needs_kernels
def rank_links(request: HttpRequest, body: NewWeb, wait: Wait = USUAL_SECONDS) -> Any:
    return _rank(request, body.model_dump() | {"source": body.links}, None, wait)


@router.post("/lab/webs/uploads", response={201: WebDetail}, summary="Rank the pages in a file")
@needs_kernels
def rank_file(
    request: HttpRequest, file: File[UploadedFile], body: Form[Surfing], wait: Wait = USUAL_SECONDS
) -> Any:
    return _rank(request, body.model_dump(), file, wait)


@router.get("/lab/webs/{uuid:web_id}", response=WebDetail)
def get_web(request: HttpRequest, web_id: UUID, wait: Wait = 0) -> Web:
    return Patience(wait).until(lambda: get_object_or_404(_webs(request), pk=web_id), is_at_rest)


@router.get("/lab/webs/{uuid:web_id}/ranks", response=list[RankOut])
@paged
def list_ranks(request: HttpRequest, web_id: UUID, q: String = "") -> Any:
    """The best first. `q` keeps the pages that hold all its words."""
    return _Rows(_ranks(get_web(request, web_id)), q[:500].strip())


@router.get("/lab/webs/{uuid:web_id}/csv", openapi_extra=download_of("text/csv"), summary="Get Ranks CSV")
def get_ranks_csv(request: HttpRequest, web_id: UUID) -> HttpResponseBase:
    web = get_web(request, web_id)
    return download(to_csv(["page", "rank"], _ranks(web).pairs()), f"{web.name}.csv", "text/csv")


@router.delete("/lab/webs/{uuid:web_id}", response={204: None})
def delete_web(request: HttpRequest, web_id: UUID) -> None:
    building.discard(get_web(request, web_id))


def _webs(request: HttpRequest) -> Any:
    return Web.objects.of(request.user).select_related("job").defer("source", "options")


def _ranks(web: Web) -> Any:
    from publius.lab.webs import open_ranks

    require_ready(web)
    return open_ranks(web.result)


def _rank(request: HttpRequest, data: dict[str, Any], file: Any, wait: float) -> Web:
    field, web = "file" if file else "links", Web(owner_id=request.user.pk)
    form = valid(WebForm(data, {"file": file}), {"source": field})
    with blame(field):
        form.submit(web)
    return get_web(request, web.pk, wait)
