"""Books and the catalogue from a mirror of Project Gutenberg, whose main site forbids robots."""

import csv
import http.client
import io
import os
import re
import time
import unicodedata
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from chains import limits
from chains.errors import InputError
from chains.progress import Progress, silent
from chains.reading.authors import natural_order
from chains.reading.bounds import megabytes
from chains.reading.cleaning.gutenberg import is_cut_off

DEFAULT_MIRROR = "https://gutenberg.pglaf.org"
RETRY_WAITS = (0.5, 2.0)
_CATALOGUE = "cache/epub/feeds/pg_catalog.csv"
_COLUMNS = {"Text#", "Type", "Title", "Language", "Authors"}
_FRESH_SECONDS = 30 * 24 * 3600
_SILENCE_SECONDS = 20
_DOWNLOAD_SECONDS = 900


class Book(NamedTuple):
    number: int
    title: str
    author: str
    language: str


class MirrorUnreachable(InputError):
    """No answer came at all, so there is no use in asking for the next book."""


class _CutOff(Exception):
    pass


class Mirror:
    """Nothing is fetched but by `update_catalogue` and `fetch`. The catalogue is kept in `cache`."""

    def __init__(self, cache: Path, url: str | None = None) -> None:
        self.url = (url or os.environ.get("PUBLIUS_GUTENBERG_MIRROR") or DEFAULT_MIRROR).rstrip("/")
        if not self.url.startswith(("http://", "https://")):
            raise InputError(
                "PUBLIUS_GUTENBERG_MIRROR must be an address that starts with https:// or http://."
            )
        # A line for each book: the words to search, then the book's fields, with tabs between.
        self._index = Path(cache) / "gutenberg-catalogue-1.tsv"

    def has_catalogue(self) -> bool:
        return self._index.exists()

    def update_catalogue(self, progress: Progress = silent, force: bool = False) -> None:
        """An old catalogue goes on serving if the mirror cannot be reached, unless `force` is set."""
        if not force and self.has_catalogue() and time.time() - self._index.stat().st_mtime < _FRESH_SECONDS:
            return
        try:
            data = self._download(_CATALOGUE, "the catalogue", progress)
        except MirrorUnreachable:
            if force or not self.has_catalogue():
                raise
            return
        index = "".join(_index_lines(data)).encode()
        self._index.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self._index.parent, suffix=".part", delete=False) as file:
            file.write(index)
        Path(file.name).replace(self._index)

    def search(self, query: str, limit: int = 50) -> list[Book]:
        """Books whose author or title has a word that starts with each word of the query, or that number."""
        words = sorted(_folded(query[:200]).split(), key=len, reverse=True)
        if not words:
            return []
        # Scripts without spaces have no word starts to go by.
        needles = [(f" {word}" if word[0] < "\u0e00" else word).encode() for word in words]
        lines = [line for line in self._lines() if needles[0] in line]
        for needle in needles:
            lines = [line for line in lines if needle in line[: line.index(b"\t")]]
        whole = [needle + b" " for needle in needles]

        def rank(line: bytes) -> tuple[bool, bool]:
            author = line[: line.index(b"|")]
            return not all(word in line for word in whole), not any(word in author for word in whole)

        numbered = self.book(int(words[0])) if len(words) == 1 and words[0].isdecimal() else None
        books = [numbered] if numbered else []
        return list(dict.fromkeys(books + [_book(line) for line in sorted(lines, key=rank)[:limit]]))[:limit]

    def book(self, number: int) -> Book | None:
        field = b"\t%d\t" % number
        found = (_book(line) for line in (self._lines() if self.has_catalogue() else ()) if field in line)
        return next((book for book in found if book.number == number), None)

    def fetch(self, number: int, progress: Progress = silent) -> bytes:
        """A book's plain text, whole or not at all."""
        return self._download(f"cache/epub/{number:d}/pg{number:d}.txt", f"book {number}", progress)

    def _lines(self) -> list[bytes]:
        if not self.has_catalogue():
            raise InputError("The Project Gutenberg catalogue has not been fetched yet; fetch it first.")
        return self._index.read_bytes().split(b"\n")

    def _download(self, path: str, what: str, progress: Progress) -> bytes:
        for wait in (*RETRY_WAITS, 0):
            try:
                return self._attempt(path, what, progress)
            except urllib.error.HTTPError as error:
                error.close()
                if error.code in (404, 410):
                    raise InputError(
                        f"The mirror does not have {what} as plain text; choose another."
                    ) from None
                failure = InputError(f"The mirror answered {error.code} for {what}; try again later.")
                if error.code < 500 and error.code not in (408, 429):
                    break
            except urllib.error.URLError:
                failure = MirrorUnreachable(
                    "There is no network, or the Project Gutenberg mirror is down; "
                    "check the connection and try again, or upload the files yourself."
                )
            except (_CutOff, OSError, http.client.HTTPException):
                failure = InputError(f"The download of {what} was cut off, and nothing was kept; try again.")
            progress(f"Fetching {what}", 0)
            time.sleep(wait)
        raise failure

    def _attempt(self, path: str, what: str, progress: Progress) -> bytes:
        request = urllib.request.Request(f"{self.url}/{path}", headers={"User-Agent": "Publius"})
        deadline = time.monotonic() + _DOWNLOAD_SECONDS
        data = bytearray()
        with urllib.request.urlopen(request, timeout=_SILENCE_SECONDS) as response:
            expected = response.length or 0
            while chunk := response.read1(1 << 18):
                data += chunk
                if max(expected, len(data)) > limits.UPLOAD_BYTES:
                    raise InputError(
                        f"The file of {what} is over the limit of {megabytes(limits.UPLOAD_BYTES)}."
                    )
                if time.monotonic() > deadline:
                    raise _CutOff
                progress(f"Fetching {what}", len(data) / expected if expected else 0)
        if re.match(rb"\s*<(!doctype|html)", data[:200], re.IGNORECASE):
            raise InputError(
                f"A web page came in place of {what}; sign in to the network, or check the mirror."
            )
        # Where the server states no length, only the contents can show that the end is missing.
        ended = (
            data.endswith(b"\n") or expected if path == _CATALOGUE else not is_cut_off(data.decode("latin-1"))
        )
        if not data or len(data) < expected or not ended:
            raise _CutOff
        return bytes(data)


def _folded(words: str) -> str:
    """Lower case without accents or punctuation, so that `bronte` finds `Brontë`."""
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", words.casefold()))
    return " ".join(re.findall(r"[^\W_]+", bare))


def _index_lines(catalogue: bytes) -> Iterator[str]:
    rows = csv.DictReader(
        io.StringIO(catalogue.decode("utf-8-sig", "replace"), newline=""), restval="", strict=True
    )
    try:
        if not _COLUMNS.issubset(rows.fieldnames or ()):
            raise csv.Error
        for row in rows:
            if row["Type"] == "Text" and row["Text#"].isdecimal():
                title = ": ".join(
                    " ".join(line.split()) for line in row["Title"].splitlines() if line.strip()
                )
                people = [" ".join(person.split()) for person in row["Authors"].split(";") if person.strip()]
                # Editors, translators and illustrators have their role in brackets.
                writers = [person for person in people if not person.endswith("]")] or people[:1]
                author = " and ".join(map(natural_order, writers))
                fields = (row["Text#"], title, author, " ".join(row["Language"].split()))
                yield "\t".join((f" {_folded(' '.join(writers))} | {_folded(title)} ", *fields)) + "\n"
    except csv.Error:
        raise InputError("The mirror's catalogue is damaged; try again, or use another mirror.") from None


def _book(line: bytes) -> Book:
    _, number, title, author, language = line.decode().split("\t")
    return Book(int(number), title, author, language)
