"""What the shapes of requests and answers have in common."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Schema
from ninja.decorators import decorate_view
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from publius.api.errors import valid
from publius.corpora.bundle import BundleUploadHandler
from publius.corpora.forms import SelectionForm
from publius.corpora.selection import Selection
from publius.jobs.models import Job


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("Null characters are not allowed")
    return text


String = Annotated[str, AfterValidator(_storable)]


class Input(BaseModel):
    """A misspelt field is refused, since passing over it would give a plausible but wrong answer."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


def example(**body: Any) -> ConfigDict:
    """What the docs page starts a request from."""
    return ConfigDict(json_schema_extra={"examples": [body]})


class Works(Input):
    year_from: int | None = Field(None, description="Use only works of this year or later.")
    year_to: int | None = Field(None, description="Use only works of this year or earlier.")
    tags: list[String] = Field([], description="Use only works that have all these tags.")

    def selection(self) -> Selection:
        return valid(SelectionForm(self.model_dump())).selection()


class Row(Schema):
    id: UUID
    created: datetime


class Shown(Row):
    page: str = Field(description="The path of its page on the site.")

    @staticmethod
    def resolve_page(row: Any) -> str:
        return str(row.get_absolute_url())


class JobOut(Shown):
    kind: str
    title: str
    state: Job.State
    stage: str
    progress: float = Field(description="From 0 to 1.")
    message: str = Field(description="Why it failed.")
    result: Any
    started: datetime | None
    finished: datetime | None


class WithJob(Shown):
    job: JobOut | None = Field(description="The work that it waits or waited for, if that is your own.")

    @staticmethod
    def resolve_job(row: Any, context: dict[str, Any]) -> Job | None:
        return row.job if row.job and row.job.owner_id == context["request"].user.pk else None


def download_of(*media_types: str) -> dict[str, Any]:
    """Documents an answer that is a file."""
    content = {name: {"schema": {"type": "string", "format": "binary"}} for name in media_types}
    return {"responses": {200: {"content": content}}}


def _bundled(run: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(run)
    def bundling(request: HttpRequest, **arguments: Any) -> Any:
        request.upload_handlers = [BundleUploadHandler(request)]
        return run(request, **arguments)

    return bundling


takes_many_files = decorate_view(_bundled)
