"""Lists come a page at a time."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import PaginationBase, paginate


class Pages(PaginationBase):
    class Input(Schema):
        limit: int = Field(50, ge=1, le=1_000)
        offset: int = Field(0, ge=0, le=10**9)

    class Output(Schema):
        count: int = Field(description="On all the pages together.")
        next: str | None = Field(description="The path of the next page.")
        items: list[Any]

    def paginate_queryset(self, queryset: Any, pagination: Any, request: HttpRequest, **_: Any) -> Any:
        count, stop = self._items_count(queryset), pagination.offset + pagination.limit
        query = request.GET.copy()
        query["offset"] = str(stop)
        following = f"{request.path}?{query.urlencode()}" if stop < count else None
        return {"count": count, "next": following, "items": queryset[pagination.offset : stop]}


paged = paginate(Pages)
