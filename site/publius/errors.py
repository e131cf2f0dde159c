"""Error pages: each says what happened and what to do next."""

import errno
import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import DatabaseError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from chains import limits

DISK_FULL = "The disk is full. Free some space and try again; what was stored before is safe."
# SQLite says "full" only of the device. Past a quota or a limit on a file's size, it says "I/O error".
_SQLITE_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")


class StorageUnavailable(Exception):
    def __str__(self) -> str:
        return "The file store did not answer, or refused. Try again, or tell an administrator."


def is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, DatabaseError):
        cause = error.__cause__
        return (
            getattr(cause, "sqlite_errorname", "") in _SQLITE_NO_ROOM
            or getattr(cause, "sqlstate", "") == "53100"
        )
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def error_page(status: int, heading: str, message: str) -> HttpResponse:
    """Rendered without the request, since its session, its user or the database may be what is at fault."""
    page = render_to_string("errors/error.html", {"heading": heading, "message": message})
    return HttpResponse(page, status=status)


def disk_full() -> HttpResponse:
    return error_page(507, "No room", DISK_FULL)


def unavailable(message: str) -> HttpResponse:
    return error_page(503, "Not available just now", message)


def too_large() -> HttpResponse:
    limit = f"{limits.UPLOAD_BYTES / 1e6:,g} MB and {limits.UPLOAD_FILES:,} files"
    return error_page(413, "Too large", f"One upload is limited to {limit}. Send it in parts.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFilesSent | TooManyFieldsSent):
        return too_large()
    if isinstance(exception, RequestDataTooBig):
        limit = f"{limits.PASTED_BYTES / 1e6:,g} MB"
        return error_page(413, "Too large", f"Pasted text is limited to {limit}. Upload it as a file.")
    if isinstance(exception, DisallowedHost):
        return error_page(
            400, "Unknown address", "Publius answers to this name only if PUBLIUS_URL gives it."
        )
    return error_page(400, "That did not make sense", "The request was malformed. Go back and try again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(403, "Not allowed", "Your account may not do this.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(403, "That form has expired", "Go back, reload the page and send it again.")


def locked_out(request: HttpRequest, *details: object) -> HttpResponse:
    return error_page(429, "Too many attempts", "Signing in with that name is paused for 15 minutes.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(404, "Nothing here", "It may have been deleted, or the link may be wrong or revoked.")


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_disk_full(error):  # an upload is spooled to disk before any view sees it
        return disk_full()
    if isinstance(error, StorageUnavailable):
        return unavailable(str(error))
    if isinstance(error, OperationalError):
        return unavailable("The database is busy or away. Try again shortly.")
    return error_page(
        500, "Something went wrong", "The fault is in Publius. The server's log has the details."
    )
