"""Aozora Bunko's plain text: a title block, ruby readings, editors' notes and a colophon."""

import re
from contextlib import suppress

from chains.reading.text import Extraction, Removal

_LEGEND = re.compile(r"^-{20,}\n.{0,3000}?\n-{20,}$", re.DOTALL | re.MULTILINE)
_NOTE = re.compile(r"※?［＃(?:[^［］\n]|［[^［］\n]*］)*］")
_RUBY = re.compile(r"《[^《》\n]{1,60}》|｜(?=[^｜《\n]{1,60}《)")
_KANA_RUBY = re.compile(r"[\u4e00-\u9fff々]《[\u3041-\u3096ー]+》")
_RARE_CHARACTER = re.compile(r"※［＃[^［］\n]*?、(?:第[34]水準)?([12])-(\d\d?)-(\d\d?)］")


def is_aozora(content: str) -> bool:
    if "［＃" in content or "\n底本：" in content[-3000:]:
        return True
    return "《" in content and len(_KANA_RUBY.findall(content, 0, 20_000)) >= 2


def clean_aozora(extraction: Extraction) -> None:
    if not extraction.removed:
        extraction.content = _RARE_CHARACTER.sub(_rare_character, extraction.content)
    content, removed = extraction.content, extraction.removed
    legend = _LEGEND.search(content, 0, 4000)
    colophon = content.rfind("\n底本：")
    heading = content[:300].partition("\n\n")[0].split("\n")
    if (legend or colophon >= 0) and 2 <= len(heading) <= 5 and not any("。" in line for line in heading):
        removed.append(Removal(0, len("\n".join(heading)), "Title page"))
        extraction.title = extraction.title or heading[0].strip()
        names = [line.strip() for line in heading[1:] if not line.endswith("訳")]
        extraction.author = extraction.author or "".join(names[-1:])
    if legend and "記号について" in legend[0]:
        removed.append(Removal(*legend.span(), "Aozora Bunko legend"))
    if colophon >= 0:
        removed.append(Removal(colophon, len(content), "Aozora Bunko colophon"))
    removed += [Removal(*note.span(), "Note") for note in _NOTE.finditer(content)]
    removed += [Removal(*ruby.span(), "Ruby reading") for ruby in _RUBY.finditer(content)]


def _rare_character(note: re.Match[str]) -> str:
    """A character that Shift-JIS lacks is given by its plane, row and cell in JIS X 0213."""
    plane, row, cell = map(int, note.groups())
    with suppress(ValueError):
        return (b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])).decode("euc_jis_2004")
    return note[0]
