"""The kind of each character, and the marks whose meaning depends on their neighbours."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel

Codes = NDArray[np.uint32]
Kinds = NDArray[np.uint8]

# The order matters: kernels test for a range of kinds with one comparison.
UNCLASSIFIED, LOWER, UPPER, CASELESS, DIGIT, APOSTROPHE, COMBINING = range(7)
UNSPACED, PHRASED = 7, 8  # Letters of scripts without spaces; in a PHRASED one a space ends a sentence.
SYMBOL, OPENER, CLOSER, PAUSE, PERIOD, STOP, HYPHEN, DASH = range(9, 17)
SPACE, NEWLINE, DOUBLE_QUOTE, SINGLE_QUOTE, UNDERSCORE, INVISIBLE = range(17, 23)

_NAMED = {
    character: kind
    for kind, characters in {
        NEWLINE: "\n",
        SPACE: "\0",
        PERIOD: ".",
        STOP: "!?…‼⁇⁈⁉。！？｡．।॥؟۔։።။។།",
        PAUSE: ",;:，、；：،؛",
        HYPHEN: "-‐‑",
        DASH: "–—―‒",
        DOUBLE_QUOTE: '"“”‟',
        SINGLE_QUOTE: "'‘’‛`",
        UNDERSCORE: "_",
        COMBINING: "\u200c\u200d\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff",
    }.items()
    for character in characters
}
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "IDEOGRAPHIC", "YI ", "BOPOMOFO")
_UNSPACED_SCRIPTS_WITH_STOPS = ("KHMER", "MYANMAR", "TIBETAN")
_BY_CATEGORY = {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Cf": INVISIBLE, "Cc": INVISIBLE}
_BY_CATEGORY |= {"Ps": OPENER, "Pi": OPENER, "Pe": CLOSER, "Pf": CLOSER}


def kind_of(character: str) -> int:
    if character in _NAMED:
        return _NAMED[character]
    if character.isspace():
        return SPACE
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category in _BY_CATEGORY:
        return _BY_CATEGORY[category]
    if category[0] == "L" and name.startswith(("THAI", "LAO")):
        return PHRASED
    if category[0] in "LN" and name.startswith(_UNSPACED_SCRIPTS + _UNSPACED_SCRIPTS_WITH_STOPS):
        return UNSPACED
    if name.startswith("REGIONAL INDICATOR"):  # The halves of a flag stay together.
        return CASELESS
    return {"L": CASELESS, "N": DIGIT, "M": COMBINING}.get(category[0], SYMBOL)


# Filled as characters are met: classifying all of Unicode would cost a second at every start.
_KINDS = np.zeros(0x110000, np.uint8)
for _code in (*range(0x180), *range(0x2010, 0x2030)):
    _KINDS[_code] = kind_of(chr(_code))


def classify(text: str) -> tuple[Codes, Kinds]:
    """The text's code points, as a copy that may be changed, and the kind of each."""
    codes = np.array([text], dtype=f"U{len(text) or 1}").view(np.uint32)[: len(text)]
    kinds = np.empty(len(codes), np.uint8)
    if not _look_up(codes, _KINDS, kinds):
        for code in np.flatnonzero(np.bincount(codes[kinds == UNCLASSIFIED])).tolist():
            _KINDS[code] = kind_of(chr(code))
        _look_up(codes, _KINDS, kinds)
    return codes, kinds


@kernel
def _look_up(codes: Codes, table: Kinds, kinds: Kinds) -> bool:
    complete = True
    for i in range(len(codes)):
        kind = table[codes[i]]
        kinds[i] = kind
        complete &= kind != UNCLASSIFIED
    return complete


@kernel
def drop_markup(codes: Codes, kinds: Kinds, dropped: NDArray[np.int32]) -> int:
    """Close up invisible characters and the underscores of _italics_, in place, and say how many went.

    `dropped` receives where each one stood in the shortened text.
    """
    count = 0
    italic = False
    for i in range(len(codes)):
        kind = kinds[i]
        kept = i - count
        if kind >= UNDERSCORE:
            after_letter = kept > 0 and kinds[kept - 1] <= COMBINING
            before_letter = i + 1 < len(codes) and kinds[i + 1] <= COMBINING
            if kind == INVISIBLE or italic or not (after_letter and before_letter):
                italic = italic if kind == INVISIBLE else before_letter and not after_letter
                dropped[count] = kept
                count += 1
                continue
            kind = CASELESS  # As in user_name.
        codes[kept] = codes[i]
        kinds[kept] = kind
    return count


@kernel
def ends_paragraph(kinds: Kinds, i: int) -> bool:
    """Whether a line ends at `i` and a blank one follows."""
    if kinds[i] != NEWLINE:
        return False
    i += 1
    while i < len(kinds) and kinds[i] == SPACE:
        i += 1
    return i == len(kinds) or kinds[i] == NEWLINE


@kernel
def _lean(kinds: Kinds, i: int) -> int:
    """1 if the mark at `i` stands where a quotation opens, -1 where one closes, or else 0."""
    left = kinds[i - 1] if i > 0 else SPACE
    right = kinds[i + 1] if i + 1 < len(kinds) else SPACE
    free_left = left in (SPACE, NEWLINE, OPENER)
    free_right = right in (SPACE, NEWLINE, CLOSER, PAUSE, PERIOD, STOP)
    if free_left and right in (PERIOD, STOP):
        return 1
    return int(free_left) - int(free_right)


@kernel
def _inside_word(kinds: Kinds, i: int) -> bool:
    return 0 < i < len(kinds) - 1 and kinds[i - 1] <= COMBINING and kinds[i + 1] <= DIGIT


@kernel
def _next_single_quote(kinds: Kinds, i: int) -> int:
    """Where the paragraph's next single quote stands, other than inside a word, or -1."""
    for j in range(i + 1, len(kinds)):
        if kinds[j] == SINGLE_QUOTE and not _inside_word(kinds, j):
            return j
        if kinds[j] == NEWLINE and ends_paragraph(kinds, j):
            break
    return -1


@kernel
def resolve_quotes(codes: Codes, kinds: Kinds) -> None:
    """Turn each quote into “ ” ‘ ’ or an apostrophe by its context alone, whatever its shape."""
    in_double = in_single = False
    for i in range(len(codes)):
        kind = kinds[i]
        if kind < NEWLINE:
            if OPENER <= kind <= CLOSER:
                in_double |= codes[i] == 0x201E  # „
                in_single |= codes[i] == 0x201A  # ‚
                if codes[i] in (0xAB, 0xBB) and _lean(kinds, i):  # German turns «these» round.
                    kinds[i] = OPENER if _lean(kinds, i) > 0 else CLOSER
        elif kind == NEWLINE:
            if ends_paragraph(kinds, i):
                in_double = in_single = False
        elif kind == DOUBLE_QUOTE:
            lean = _lean(kinds, i)
            in_double = lean > 0 or (lean == 0 and not in_double)
            codes[i] = 0x201C if in_double else 0x201D
            kinds[i] = OPENER if in_double else CLOSER
        elif kind == SINGLE_QUOTE:
            lean = _lean(kinds, i)
            if _inside_word(kinds, i):
                elision = True
            elif i + 1 < len(kinds) and kinds[i + 1] <= DIGIT:  # 'em
                elision = kinds[i + 1] != UPPER and (in_single or _next_single_quote(kinds, i) < 0)
            elif i > 0 and kinds[i - 1] <= COMBINING:  # goin'
                following = _next_single_quote(kinds, i)
                elision = not in_single or (following >= 0 and _lean(kinds, following) < 0)
            else:
                elision = False
            if elision:
                codes[i], kinds[i] = 0x27, APOSTROPHE
            else:
                in_single = lean > 0 or (lean == 0 and not in_single)
                codes[i] = 0x2018 if in_single else 0x2019
                kinds[i] = OPENER if in_single else CLOSER
