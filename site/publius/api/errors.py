"""Every refusal in one shape: a sentence, and the fields at fault."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.exceptions import (
    NON_FIELD_ERRORS,
    ObjectDoesNotExist,
    RequestDataTooBig,
    SuspiciousOperation,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.db import OperationalError
from django.forms import BaseForm
from django.http import Http404, HttpRequest, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, Field

from chains import limits
from chains.errors import InputError
from publius import errors
from publius.accounts.quotas import QuotaError
from publius.training.cache import StillTrainingError

logger = logging.getLogger(__name__)

Form = TypeVar("Form", bound=BaseForm)


class Fault(BaseModel):
    field: str | None = Field(description="Such as `count` or `weights.1`. Null if no one field is at fault.")
    message: str


class Error(BaseModel):
    detail: str
    errors: list[Fault]


class Invalid(Exception):
    def __init__(self, *faults: tuple[str | None, str]) -> None:
        self.faults = faults


class NotReady(Exception):
    """The same request may succeed once the worker has caught up."""


@contextmanager
def blame(field: str | None) -> Iterator[None]:
    """Put a refusal, or a row that is not found, down to a field of the request."""
    try:
        yield
    except (QuotaError, StillTrainingError):
        raise
    except InputError as error:
        raise Invalid((field, str(error))) from None
    except Http404:
        raise Invalid((field, "There is nothing with that id, or it is not yours.")) from None


def quotes(message: str, typed: str) -> bool:
    """Whether a refusal is about these words. It quotes the fault first, and any suggestion after."""
    quoted = re.search("“(.+?)”", message)
    return bool(quoted and re.search(rf"(?<!\w){re.escape(quoted[1])}(?!\w)", typed, re.IGNORECASE))


def valid(form: Form, renamed: Mapping[str, str] | None = None) -> Form:
    """The rules are those of the page's own form. `renamed` gives the API's names for its fields."""
    if form.is_valid():
        return form
    names = {NON_FIELD_ERRORS: None, **(renamed or {})}
    raise Invalid(*((names.get(name, name), str(said[0])) for name, said in form.errors.items()))


def refusal(status: int, detail: str = "", faults: Sequence[tuple[str | None, str]] = ()) -> JsonResponse:
    detail = detail or " ".join(f"{field}: {message}" if field else message for field, message in faults)
    listed = [{"field": field, "message": message} for field, message in faults]
    headers = {401: {"WWW-Authenticate": "Bearer"}, 409: {"Retry-After": "1"}}.get(status)
    body = {"detail": detail, "errors": listed}
    return JsonResponse(body, status=status, headers=headers, json_dumps_params={"ensure_ascii": False})


def respond(request: HttpRequest, error: Any) -> JsonResponse:
    match error:
        case Invalid():
            return refusal(422, faults=error.faults)
        case ValidationError():
            return refusal(422, faults=[_fault(found) for found in error.errors])
        case QuotaError():
            return refusal(429, str(error))
        case NotReady() | StillTrainingError():
            return refusal(409, str(error))
        case InputError():
            return refusal(422, faults=[(None, str(error))])
        case AuthenticationError():
            return refusal(401, "Send “Authorization: Bearer TOKEN”, with a token from your account's page.")
        case HttpError() if error.__cause__:
            return refusal(400, f"The body is not JSON: {error.__cause__}.")
        case HttpError():
            return refusal(error.status_code, error.message)
        case Http404() | ObjectDoesNotExist():
            return refusal(404, "There is nothing here, or it is not yours.")
        case RequestDataTooBig():
            return refusal(413, f"Text is limited to {limits.PASTED_BYTES / 1e6:g} MB. Upload it as a file.")
        case TooManyFilesSent() | TooManyFieldsSent():
            return refusal(413, f"An upload can hold {limits.UPLOAD_FILES:,} files. Send these in several.")
        case SuspiciousOperation() | MultiPartParserError():
            return refusal(400, "The request is malformed.")
        case _ if errors.is_disk_full(error):
            return refusal(507, errors.DISK_FULL)
    logger.error("%s %s failed", request.method, request.path, exc_info=error)
    if isinstance(error, errors.StorageUnavailable | OperationalError):
        return refusal(503, "The database or the file storage is not answering. Try again shortly.")
    return refusal(500, "The fault is in Publius. The server's log has the details.")


def _fault(found: dict[str, Any]) -> tuple[str | None, str]:
    # A location opens with the part of the request and, for a body, the name of the view's argument.
    path = found["loc"][2 if found["loc"][0] == "body" else 1 :]
    if found["type"] == "extra_forbidden":
        message = "There is no such field"
    elif not path and found["loc"][0] == "body":
        message = "The body must be a JSON object"
    else:
        message = found["msg"].removeprefix("Value error, ")
    return ".".join(map(str, path)) or None, f"{message}."
