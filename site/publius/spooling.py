"""waitress spools a large request to disk before Django sees it, and on a full disk would just hang up."""

from contextlib import suppress
from typing import Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from publius import errors


class _NoRoom(Error):
    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        page = errors.disk_full()
        return f"{page.status_code} {page.reason_phrase}", list(page.items()), page.content


class _Spool(OverflowableBuffer):
    """Drops the rest of a body that does not fit, since a browser reads no answer until it has sent all."""

    failed = False

    def append(self, data: bytes) -> None:
        if not self.failed:
            try:
                super().append(data)
            except OSError:
                self.failed = True
                self.close()

    def close(self) -> None:
        with suppress(OSError):  # closing flushes what could not be written
            super().close()


class _Parser(HTTPRequestParser):
    def parse_header(self, *header: Any) -> None:
        super().parse_header(*header)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Spool(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed and self.body_rcv is not None and getattr(self.body_rcv.buf, "failed", False):
            self.error = _NoRoom(errors.DISK_FULL)
        return consumed


class Channel(HTTPChannel):
    parser_class = _Parser
