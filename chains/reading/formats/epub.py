"""EPUB: the chapters in reading order."""

import posixpath
import re
from urllib.parse import unquote

from chains.errors import InputError
from chains.reading.archives import Container, safe_name
from chains.reading.authors import natural_order
from chains.reading.decoding import decode
from chains.reading.formats.html import html_role, parse_html
from chains.reading.formats.markup import Element, Page, first_text, parse_xml
from chains.reading.text import Extraction

_NOT_PROSE_FILES = {
    "Title page": re.compile(r"cover(page)?|(half)?title[-_]?page|halftitle"),
    "Table of contents": re.compile(r"toc|contents|nav|loi"),
    "Publisher's matter": re.compile(r"imprint|colophon|(un)?copyright([-_]?page)?"),
}


def read_epub(book: Container) -> Extraction:
    rootfile = parse_xml(book.read("META-INF/container.xml")).find(".//{*}rootfile")
    path = safe_name("" if rootfile is None else rootfile.get("full-path", ""))
    package = parse_xml(book.read(path))
    items = {item.get("id"): item for item in package.iterfind(".//{*}manifest/{*}item")}
    locked = _locked(book)
    page = Page()
    for identifier in dict.fromkeys(entry.get("idref") for entry in package.iterfind(".//{*}itemref")):
        item = items.get(identifier)
        if item is None or "html" not in item.get("media-type", ""):
            continue
        name = safe_name(posixpath.normpath(posixpath.join(path, "..", unquote(item.get("href", "")))))
        if name in locked:
            raise InputError("This book is locked by its seller (DRM); use a copy without it.")
        page.add(parse_html(decode(book.read(name))[0]), html_role, _reason(name, item))
    # The package's date is the edition's, so it says nothing of when the work was written.
    return page.extraction(
        natural_order(first_text(package, ".//{*}creator")), first_text(package, ".//{*}title")
    )


def _locked(book: Container) -> set[str]:
    if "META-INF/encryption.xml" not in book.parts:
        return set()
    listed = parse_xml(book.read("META-INF/encryption.xml")).iter("{*}CipherReference")
    return {safe_name(unquote(reference.get("URI", ""))) for reference in listed}


def _reason(name: str, item: Element) -> str:
    stem = posixpath.basename(name).partition(".")[0].lower()
    if "nav" in item.get("properties", "").split():
        return "Table of contents"
    return next((reason for reason, names in _NOT_PROSE_FILES.items() if names.fullmatch(stem)), "")
