"""Many files kept end to end in one, since an upload can hold more files than a process may open."""

import io
import tempfile
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class Slice(io.RawIOBase):
    """`size` bytes of a file from `start`, as a file. Closing it closes the whole."""

    def __init__(self, whole: IO[bytes], start: int, size: int) -> None:
        self.whole, self.start, self.size, self.position = whole, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = max(0, (0, self.position, self.size)[whence] + offset)
        return self.position

    def read(self, size: int | None = -1) -> bytes:
        left = max(0, self.size - self.position)
        self.whole.seek(self.start + self.position)
        data = self.whole.read(left if size is None or size < 0 else min(size, left))
        self.position += len(data)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self.whole.close()
        super().close()


class BundleUploadHandler(FileUploadHandler):
    """Django's own handler holds a temporary file open for each file of the request."""

    spool: IO[bytes] | None = None

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._spool().write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        part: Any = Slice(self._spool(), self._spool().tell() - file_size, file_size)
        return UploadedFile(part, self.file_name, self.content_type, file_size)

    def _spool(self) -> IO[bytes]:
        self.spool = self.spool or tempfile.TemporaryFile()  # noqa: SIM115 - closed with the request's files
        return self.spool
