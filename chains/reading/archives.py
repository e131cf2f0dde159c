"""ZIP archives, and the formats that are ZIP archives inside. Nothing is ever unpacked to disk."""

import io
import unicodedata
import zipfile
import zlib
from typing import IO

from chains import limits
from chains.errors import InputError
from chains.reading.bounds import check_markup, check_size

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_JUNK = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1


def safe_name(path: str) -> str:
    """A relative path with forward slashes. It is only ever a label."""
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    name = "/".join(part for part in parts if part not in ("", ".", ".."))
    return name.encode(errors="replace").decode()


def is_junk(name: str) -> bool:
    """Whether this is what an operating system or an editor leaves in a folder."""
    return any(part.startswith((".", "~$")) or part.lower() in _JUNK for part in name.split("/"))


def open_archive(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        # zipfile builds the whole directory on opening, so its size is checked first. Folders and the twins
        # that macOS adds are entries too, hence the generous allowance for each file.
        end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
        if end and end[zipfile._ECD_SIZE] > 1000 * max(limits.UPLOAD_FILES, 1000):  # type: ignore[attr-defined]
            raise InputError(f"This is over the limit of {limits.UPLOAD_FILES:,} files; add them in parts.")
        return zipfile.ZipFile(file)
    except InputError:
        raise
    except DAMAGE:
        raise InputError("This file is damaged or cut off; save or download it again.") from None


def member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so; Windows writes them in the DOS code page."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES and not name.isascii():
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeError:
            name = member.filename
    return safe_name(name)


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """A member's bytes, never more than it declares."""
    if member.flag_bits & _ENCRYPTED:
        raise InputError("This is locked with a password; make the archive again without one.")
    # zipfile bounds the output of no other method, so a member that lied about its size could fill memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("This is packed by an unusual method; make the ZIP again with ordinary compression.")
    check_size(member.file_size)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except DAMAGE:
        raise InputError("This is damaged inside its archive; make or download the archive again.") from None


class Container:
    """An EPUB or an office document, whose parts count together against the limit on markup."""

    def __init__(self, data: bytes) -> None:
        self._archive = open_archive(io.BytesIO(data))
        self.parts = {member_name(member): member for member in self._archive.infolist()}
        self._size = self._tags = 0

    def read(self, name: str) -> bytes:
        if name not in self.parts:
            raise InputError("A part of this file is missing; save or download it again.")
        self._size += self.parts[name].file_size
        check_markup(self._size)
        data = unpack(self._archive, self.parts[name])
        self._tags += data.count(b"<")
        check_markup(self._size, self._tags)
        return data
