"""The API as a whole."""

from functools import cached_property
from importlib.metadata import version
from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI
from ninja.operation import Operation
from ninja.parser import Parser
from ninja.renderers import JSONRenderer
from pydantic_core import from_json, to_json

from publius.api import errors
from publius.api.access import Token
from publius.api.routes import (
    account,
    batches,
    comparisons,
    corpora,
    generation,
    jobs,
    lab,
    pagerank,
    texts,
    training,
    uploads,
)

DESCRIPTION = """\
Upload texts, write in their authors' voices, ask who wrote something, and analyse Markov chains.

To start, send files to `POST /api/uploads`, and give the corpus that it returns to `POST /api/generate` \
or `POST /api/comparisons`. Both wait for the reading and training.
"""


class StrictParser(Parser):
    """Python's own parser admits NaN and half a surrogate pair, which no database stores."""

    def parse_body(self, request: HttpRequest) -> Any:
        return from_json(request.body, allow_inf_nan=False)


class Renderer(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return to_json(data, inf_nan_mode="null")


class Api(NinjaAPI):
    def set_default_exception_handlers(self) -> None:
        self.add_exception_handler(Exception, errors.respond)

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **_: Any) -> Any:
        return self._described

    @cached_property
    def _described(self) -> Any:
        schema = super().get_openapi_schema()
        error = errors.Error.model_json_schema(ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"] |= error.pop("$defs") | {"Error": error}
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        return schema


api = Api(
    title="Publius",
    version=version("publius"),
    description=DESCRIPTION,
    urls_namespace="api",
    docs_url=None,
    auth=Token(),
    parser=StrictParser(),
    renderer=Renderer(),
)
# Addresses are tried in this order, and generating is the call that is made most often.
for routes in (
    generation,
    uploads,
    corpora,
    texts,
    training,
    comparisons,
    batches,
    lab,
    pagerank,
    jobs,
    account,
):
    api.add_router("", routes.router)
