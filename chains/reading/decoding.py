"""Bytes to characters."""

import io
import re
import unicodedata

from chains.errors import InputError

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252, Latin-1)",
    "mac-roman": "Western European (Mac Roman)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (Latin-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp932": "Japanese (Shift-JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (EUC-KR)",
}
_PLAIN = {
    **dict.fromkeys("\0\x1a\xad\u200b\ufeff", ""),
    **dict.fromkeys("\xa0\u202f", " "),
    **dict.fromkeys("\v\x85\u2028", "\n"),
    "\u2029": "\n\n",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The characters, and the encoding that gave them."""
    if not encoding:
        import chardet

        encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if not encoding:
        raise InputError("This is not text in any known format; save it as plain text, DOCX or PDF.")
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding.lower()
    except LookupError:
        raise InputError(f"There is no encoding called {encoding!r}; try utf-8 or cp1252.") from None
    except UnicodeError:
        raise InputError(f"This is not valid {encoding} text; name another encoding.") from None


def unify(content: str) -> str:
    """NFC, with every kind of line end as a line feed."""
    if "\r" in content:
        content = content.replace("\r\r\n", "\n") if "\r\r" in content[:2000] else content
        content = io.IncrementalNewlineDecoder(None, translate=True).decode(content, final=True)
    return unicodedata.normalize("NFC", content)


def normalize(content: str) -> str:
    """Unified, and without what only a typesetter or a terminal sees."""
    if "\x1b" in content:
        content = re.sub(r"\x1b\[[\d;]*m|\x1b", "", content)
    for character, plain in _PLAIN.items():
        if character in content:
            content = content.replace(character, plain)
    return unify(content)
