"""One file's bytes to its texts."""

from chains.errors import InputError
from chains.reading.authors import Proposal, propose
from chains.reading.decoding import decode, normalize
from chains.reading.tables import Columns
from chains.reading.text import Text, assemble


def is_table(name: str) -> bool:
    return False


def read_document(
    name: str, data: bytes, proposal: Proposal, encoding: str | None, columns: Columns | None, raw: bool
) -> list[Text]:
    if not data.strip():
        raise InputError("This file is empty; add one with text in it.")
    content, encoding = decode(data, encoding)
    content = normalize(content)
    return [
        Text(name, content if raw else assemble(content, ()), *proposal[:3], content, (), "text", encoding)
    ]


def read_bytes(
    name: str, data: bytes, *, encoding: str | None = None, columns: Columns | None = None, raw: bool = False
) -> list[Text]:
    return read_document(name, data, propose([name])[0], encoding, columns, raw)


def read_pasted(pasted: str, name: str = "Pasted text") -> Text:
    return read_bytes(name, pasted.encode(), encoding="utf-8")[0]


def clean(pasted: str) -> str:
    return assemble(normalize(pasted), ())
