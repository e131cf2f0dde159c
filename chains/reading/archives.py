"""ZIP archives, and the formats that are ZIP archives inside. Nothing is ever unpacked to disk."""

import lzma
import unicodedata
import zipfile
import zlib
from typing import IO

from chains import limits
from chains.errors import InputError

DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)
_JUNK = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1


def megabytes(size: int) -> str:
    return f"{size / 1e6:,g} MB"


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise InputError(
            f"This is over the limit of {megabytes(limits.UPLOAD_BYTES)} for one file; split it."
        )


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
        return zipfile.ZipFile(file)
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
