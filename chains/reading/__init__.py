"""Bytes to clean prose: formats, archives and boilerplate."""

from chains.reading.decoding import ENCODINGS
from chains.reading.documents import clean, read_bytes, read_pasted
from chains.reading.filters import Filters
from chains.reading.splitting import Heading, propose_headings, split_works
from chains.reading.tables import Columns, TablePreview, preview_table
from chains.reading.text import Removal, Text, assemble, merge_removals
from chains.reading.uploads import Member, intake, read

__all__ = [
    "ENCODINGS",
    "Columns",
    "Filters",
    "Heading",
    "Member",
    "Removal",
    "TablePreview",
    "Text",
    "assemble",
    "clean",
    "intake",
    "merge_removals",
    "preview_table",
    "propose_headings",
    "read",
    "read_bytes",
    "read_pasted",
    "split_works",
]
