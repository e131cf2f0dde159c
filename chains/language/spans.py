"""Where tokens and sentences begin and end.

Each kernel fills `starts` and `ends` with offsets and returns how many it found. A mark that has several
spellings is rewritten in `codes` as its one spelling, padded with zeros.
"""

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel
from chains.language.characters import (
    CLOSER,
    COMBINING,
    DASH,
    DIGIT,
    HYPHEN,
    LOWER,
    NEWLINE,
    OPENER,
    PAUSE,
    PERIOD,
    PHRASED,
    SPACE,
    STOP,
    UNSPACED,
    UPPER,
    Codes,
    Kinds,
)

Offsets = NDArray[np.int32]

# Only those that seldom end a sentence: one that does is told by the small letter or number after it.
_ABBREVIATIONS = (
    "Mr Mrs Ms Mx Dr Drs Prof Rev Hon St Sr Jr Messrs Mme Mmes Mlle MM Mgr Capt Col Gen Lt Lieut Maj Sgt Adm "
    "Gov Sen Rep Pres Supt Insp Mt Ft Ste Sra Srta Dra Sig Dott Hr Hrn Fr Frl Nr MR MRS DR ST "
    "mr mrs dr st vs viz cf pp bzw vgl ca sog ул им тов см"
)
_RADIX = 2048
_LONGEST_ABBREVIATION = 6
_WRAP = (1 << 63) - 1
_ABBREVIATION_KEYS = np.array(
    sorted(
        sum(ord(c) * _RADIX**i for i, c in enumerate(word[::-1])) & _WRAP for word in _ABBREVIATIONS.split()
    )
)


@kernel
def _owns_period(codes: Codes, kinds: Kinds, start: int, end: int) -> bool:
    """Whether the period at `end` belongs to the word before it, as in Dr. or J. or U.S.A."""
    if end + 1 < len(codes) and kinds[end + 1] == PERIOD:
        return False
    if kinds[end - 1] <= UPPER and end - start > 2 and kinds[end - 2] == PERIOD:
        return True
    if end - start == 1:
        spaced_initials = end + 3 < len(codes) and kinds[end + 2] <= UPPER and kinds[end + 3] == PERIOD
        return kinds[start] <= UPPER and (spaced_initials or (kinds[start] == UPPER and codes[start] != 0x49))
    if end - start > _LONGEST_ABBREVIATION:
        return False
    key = 0
    for i in range(start, end):
        key = (key * _RADIX + np.int64(codes[i])) & _WRAP  # type: ignore[assignment]
    found = False
    for known in _ABBREVIATION_KEYS:
        found |= known == key
    return found


@kernel
def _word_end(codes: Codes, kinds: Kinds, start: int) -> int:
    i = start
    while True:
        part = i
        i += 1
        while i < len(codes) and kinds[i] <= COMBINING:
            i += 1
        if i == len(codes) or kinds[i] >= SPACE:
            return i
        joint = kinds[i]
        after = kinds[i + 1] if i + 1 < len(codes) else SPACE
        in_number = kinds[i - 1] == DIGIT and after == DIGIT and joint in (PERIOD, PAUSE) and codes[i] < 0x80
        dotted = joint == PERIOD and (after == LOWER or (after == UPPER and i - part == 1))
        if not (in_number or dotted or (joint == HYPHEN and after <= DIGIT)):
            return i + 1 if joint == PERIOD and _owns_period(codes, kinds, start, i) else i
        if joint == HYPHEN:
            codes[i] = 0x2D
        i += 1


@kernel
def _mark_end(codes: Codes, kinds: Kinds, start: int) -> int:
    kind, end = kinds[start], start + 1
    spelling = 0
    if kind in (HYPHEN, DASH):
        while end < len(codes) and kinds[end] in (HYPHEN, DASH):
            end += 1
        alone = start > 0 and kinds[start - 1] >= SPACE and end < len(codes) and kinds[end] >= SPACE
        spelling = 0x2014 if kind == DASH or end - start > 1 or alone else 0x2D
    elif kind == PERIOD:
        dots, i = 1, end
        while i < len(codes) and (kinds[i] == PERIOD or (kinds[i] >= SPACE and kinds[i - 1] == PERIOD)):
            i += 1
            if kinds[i - 1] == PERIOD:
                dots += 1
                end = i if dots > 2 else end
        if dots > 2:
            spelling, kinds[start] = 0x2026, STOP
    else:
        while end < len(codes) and (
            kinds[end] == COMBINING or (codes[end - 1] == 0x200D and kinds[end] < SPACE)
        ):
            end += 1
    if spelling:
        codes[start] = spelling
        for i in range(start + 1, end):
            codes[i] = 0
    return end


@kernel
def find_words(codes: Codes, kinds: Kinds, starts: Offsets, ends: Offsets) -> int:
    """Words, punctuation marks, and the single letters of scripts without spaces."""
    count = i = 0
    while i < len(codes):
        if kinds[i] >= SPACE:
            i += 1
            continue
        starts[count] = i
        i = _word_end(codes, kinds, i) if kinds[i] <= COMBINING else _mark_end(codes, kinds, i)
        ends[count] = i
        count += 1
    return count


@kernel
def find_spaced(kinds: Kinds, starts: Offsets, ends: Offsets) -> int:
    """Whatever stands between white space. The arrays need one spare place, to save a branch."""
    count = 0
    inside = False
    starts[0] = 0
    for i in range(len(kinds)):
        solid = (kinds[i] != SPACE) & (kinds[i] != NEWLINE)
        ends[count] = i
        count += inside & (not solid)
        starts[count] = starts[count] if inside else i
        inside = solid
    ends[count] = len(kinds)
    return count + inside


@kernel
def find_characters(
    codes: Codes, kinds: Kinds, word_starts: Offsets, word_ends: Offsets, starts: Offsets, ends: Offsets
) -> int:
    """Each letter with its accents, each punctuation mark, and one space for each gap between words."""
    count = 0
    for word in range(len(word_starts)):
        start, end = word_starts[word], word_ends[word]
        gap = word_ends[word - 1] if word else start
        if gap < start:
            unspaced = kinds[word_starts[word - 1]] in (UNSPACED, PHRASED) or kinds[start] in (
                UNSPACED,
                PHRASED,
            )
            if not (unspaced and start - gap == 1 and kinds[gap] == NEWLINE):
                for i in range(gap, start):
                    codes[i] = 0x20 if i == gap else 0
                starts[count], ends[count] = gap, start
                count += 1
        for i in range(start, end):
            if i == start or (kinds[start] <= COMBINING and kinds[i] != COMBINING):
                starts[count] = i
                count += 1
            ends[count - 1] = i + 1
    return count


@kernel
def find_sentences(codes: Codes, kinds: Kinds, starts: Offsets, ends: Offsets, breaks: Offsets) -> int:
    """Fill `breaks` with the offset of each sentence but the first, given the spans of the words."""
    count = 0
    stopped = False  # A full stop has passed, and since then only closing marks.
    opening = 0  # The kind of the sentence's first letter, once there is one.
    for word in range(len(starts)):
        kind = kinds[starts[word]]
        if word:
            before, gap = kinds[starts[word - 1]], starts[word] - ends[word - 1]
            newlines = 0
            for i in range(ends[word - 1], starts[word]):
                newlines += kinds[i] == NEWLINE
            fresh = newlines > 1 or (kind == PHRASED and before == PHRASED and gap > newlines)
            if stopped and opening and not fresh and kind not in (CLOSER, PAUSE, PERIOD, STOP):
                ahead = word
                while ahead + 1 < min(len(starts), word + 4) and kinds[starts[ahead]] in (
                    OPENER,
                    HYPHEN,
                    DASH,
                ):
                    ahead += 1
                coming = kinds[starts[ahead]]
                runs_on = coming == LOWER and opening == UPPER  # "Alas!" he said.
                numbered = (
                    coming == DIGIT and before == PERIOD and ends[word - 2] - starts[word - 2] < 4
                )  # No. 5
                quoted = before == CLOSER and codes[starts[word]] == 0x3068  # 「…。」と
                fresh = not (runs_on or numbered or quoted)
            if fresh:
                breaks[count] = starts[word]
                count += 1
                opening = 0
        stopped = kind in (PERIOD, STOP) or (stopped and kind == CLOSER)
        if not opening and kind <= PHRASED:
            opening = kind
    return count
