"""Leaving out what is not the author's own voice."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from chains.reading.paragraphs import tidy

_LETTER = r"[^\W_]"
_CLOSERS = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«", "「": "」", "『": "』", "‚": "‘’", "‹": "›"}
_OPENER = re.compile(
    r"""[“„«「『‚‹]|(?<![^\s(\[—–_:-])(?:["»](?=\S)|['‘](?=[^\s\d]))"""
    r"(?!(?<=['‘])(?i:tis|twas|twere|twill|twould|em|n)\b)"
)
# A mark after punctuation surely closes; after a letter it may be an apostrophe, as in "the boys' hats".
_SURE_SINGLE_CLOSER = re.compile(rf"(?<=[.,;:!?…—–_)-])['’](?!{_LETTER})")
_SINGLE_CLOSER = re.compile(rf"(?<=\S)['’](?!{_LETTER})")
_DASH_SPEECH = re.compile(r"(?:[—―–]|--)")
_LABEL = re.compile(
    r"^ *(?:[\[(]?\d{1,2}:\d\d(?::\d\d)?[\])]? +)?_?"
    r"(?P<name>[^\W\d_][\w'’.-]{0,24}(?: [\w'’.-]{1,24}){0,3}?)(?<!\.)(?: ?[(\[][^()\[\]\n]{1,40}[)\]])?"
    r"(?P<mark>:_?(?=\s)|：|(?<!\bMR)(?<!\bMRS)(?<!\bMS)(?<!\bDR)\._?(?=\s)|$) *\n?",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Filters:
    """What to leave out of prose. Listed words and phrases match whole, in any case."""

    quoted_speech: bool = False
    speaker_labels: bool = False
    words: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.quoted_speech or self.speaker_labels or bool(self.words)

    def apply(self, prose: str) -> str:
        if not self:
            return prose
        if self.speaker_labels:
            prose = _without_labels(prose)
        if self.quoted_speech:
            prose = "\n\n".join(map(_narration, prose.split("\n\n")))
        if self._listed:
            prose = self._listed.sub("", prose)
        return tidy(re.sub(r" {2,}", " ", prose))

    @cached_property
    def _listed(self) -> re.Pattern[str] | None:
        words = {unicodedata.normalize("NFC", word).strip() for word in self.words} - {""}
        if not words:
            return None
        patterns = [_word_pattern(word) for word in sorted(words, key=len, reverse=True)]
        return re.compile(f" ?(?:{'|'.join(patterns)})", re.IGNORECASE)


def _word_pattern(word: str) -> str:
    pattern = r"\s+".join(re.sub("['’]", "['’]", re.escape(part)) for part in word.split())
    if unicodedata.east_asian_width(word[0]) == "W" or "\u0e00" <= word[0] <= "\u0eff":
        return pattern
    return rf"(?<!{_LETTER})(?<!{_LETTER}['’-]){pattern}(?:['’]s)?(?!['’-]?{_LETTER})"


def _narration(paragraph: str) -> str:
    """A paragraph without its speech. A quotation that is left open runs to the paragraph's end."""
    if _DASH_SPEECH.match(paragraph):
        return ""
    kept = []
    reached = 0
    while opener := _OPENER.search(paragraph, reached):
        kept.append(paragraph[reached : opener.start()])
        end = _quotation_end(paragraph, opener)
        if end is None:
            kept.append(paragraph[opener.start() :] if opener[0] in "'‘" and opener.start() else "")
            return "".join(kept).strip()
        reached = end
    return ("".join(kept) + paragraph[reached:]).strip()


def _quotation_end(paragraph: str, opener: re.Match[str]) -> int | None:
    if opener[0] in _CLOSERS:
        closer = re.compile(f"[{_CLOSERS[opener[0]]}]").search(paragraph, opener.end())
    else:
        following = _OPENER.search(paragraph, opener.end())
        stop = following.start() if following and following[0] in "'‘" else len(paragraph)
        closer = _SURE_SINGLE_CLOSER.search(paragraph, opener.end(), stop) or _SINGLE_CLOSER.search(
            paragraph, opener.end()
        )
    return closer.end() if closer else None


def _without_labels(prose: str) -> str:
    """Take out `HAMLET.` and `Interviewer:`. Only capitals with a colon count without coming twice."""
    counts: dict[str, int] = {}
    for label in _LABEL.finditer(prose):
        counts[label["name"]] = counts.get(label["name"], 0) + 1

    def without(label: re.Match[str]) -> str:
        name, colon = label["name"], label["mark"].startswith((":", "："))
        repeats = counts[name] > 1
        if colon:
            named = " " not in name or all(not word[0].islower() for word in name.split())
            opens = not name[0].islower() or prose[max(0, label.start() - 2) : label.start()].strip() == ""
            is_label = name.isupper() or (named and repeats and (opens or counts[name] > 4))
        else:
            is_label = name.isupper() and len(name) > 1 and repeats
        return "" if is_label else label[0]

    return _LABEL.sub(without, prose)
