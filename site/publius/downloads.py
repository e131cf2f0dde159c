"""Responses that a browser saves and never runs."""

import io
import mimetypes
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from django.http import FileResponse

from chains.spreadsheet import to_csv

# Control characters, what file systems forbid, and the marks that make a name read backwards.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|\u202a-\u202e\u2066-\u2069]+')


def download(
    content: str | bytes | Path | IO[bytes], filename: str, content_type: str | None = None
) -> FileResponse:
    """`filename` may hold a user's words."""
    name = _UNSAFE.sub("-", filename).strip(". ") or "download"
    if len(name) > 120:
        name = name[:100] + Path(name).suffix[:20]
    content_type = content_type or mimetypes.guess_type(name)[0] or "application/octet-stream"
    if isinstance(content, str):
        content = content.encode()
        content_type = f"{content_type.partition(';')[0]}; charset=utf-8"
    if isinstance(content, bytes):
        content = io.BytesIO(content)
    elif isinstance(content, Path):
        content = content.open("rb")
    response = FileResponse(content, as_attachment=True, filename=name, content_type=content_type)
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return response


def csv_download(header: Sequence[object], rows: Iterable[Sequence[object]], filename: str) -> FileResponse:
    """The byte-order mark is what makes Excel read the file as UTF-8."""
    return download("\ufeff" + to_csv(header, rows), filename, "text/csv")
