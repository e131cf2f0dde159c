"""What the generator needs to know about each token: how it is written, measured and paired."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel
from chains.language import characters
from chains.language.characters import Codes
from chains.language.spans import Offsets
from chains.language.spelling import Mark, usual_mark
from chains.language.tokens import END, FIRST_WORD, ROOT, START, UNKNOWN, Ids
from chains.synthesis.memory import remember
from chains.synthesis.voices import Voices

Flags = NDArray[np.bool_]

NOT_A_WORD, WORD, LETTER = range(3)
PARAGRAPH = START  # A start marker is never generated, so in output it stands for a paragraph break.

_RUN = 12  # Characters copied for every token, which is quicker than a loop of its own length.
_PAIRS = list(zip(["“„", "‘‚", *'"([{«‹「『（《〈【〔'], '”’")]}»›」』）》〉】〕', strict=True))


class Ruler(NamedTuple):
    """A token adds its `size` to the length, and 1 more if it `follows` a token that `leads`."""

    size: Ids
    leads: Flags
    follows: Flags

    def lengths(self, ids: Ids) -> Ids:
        return self.size[ids] + (self.leads[np.append(START, ids[:-1])] & self.follows[ids])


class Lexicon:
    def __init__(self, voices: Voices, drop_pairs: bool) -> None:
        """`drop_pairs` writes quotes and brackets as nothing, for a corpus that cannot balance them."""
        self.voices, self.types = voices, voices.vocabulary.types
        unit, numbers = voices.settings.unit, voices.vocabulary.numbers
        codes, kinds = characters.classify("\0".join(self.types))
        kinds[codes == ord("'")] = characters.APOSTROPHE  # Quotes have been given other shapes by now.
        self.kinds = np.append(characters.SYMBOL, kinds[np.flatnonzero(codes == 0) + 1])
        words = self.kinds <= characters.PHRASED
        words[UNKNOWN] = True
        if unit == "spaced" or not words[FIRST_WORD:].any():
            words[FIRST_WORD:] = self.kinds[FIRST_WORD:] != characters.SPACE
        unspaced = np.isin(self.kinds, (characters.UNSPACED, characters.PHRASED)) & (unit != "spaced")
        self.role = words.astype(np.int8)
        if unit == "char" and (" " in numbers or voices.has_ends):
            self.role[words & ~unspaced] = LETTER
        self.role[ROOT] = WORD  # In the source it parts the texts, as a word that matches none.
        self.terminal = np.isin(self.kinds, (characters.PERIOD, characters.STOP))
        self.opens, self.closes = np.zeros((2, len(self.types)), np.int8)
        self._find_pairs()
        self.concludes = self.terminal | (self.closes > 0)

        self.spellings = "\0".join(self.types).replace("'", self._mark("'").spelling).split("\0")
        before, after = (~unspaced & (unit != "char") for _ in range(2))
        for token in np.flatnonzero(~words[FIRST_WORD:]) + FIRST_WORD:
            mark = self._mark(self.types[token])
            self.spellings[token] = "" if drop_pairs and self.is_paired(token) else mark.spelling
            if unit == "word":
                before[token], after[token] = mark.space_before, mark.space_after
        self.spellings[ROOT], self.spellings[PARAGRAPH], self.spellings[END] = "", "\n\n", self._separator()
        before[[ROOT, START, END]] = after[[ROOT, START, END]] = False
        after[UNKNOWN] &= self.spellings[END] != ""
        self._codes, _ = characters.classify("\0".join(self.spellings) + "\0" + " " * _RUN)
        ends = np.flatnonzero(self._codes == 0).astype(np.int32)
        self._starts = np.append(np.int32(0), ends[:-1] + 1)
        self.rulers = {
            "characters": Ruler(ends - self._starts, after, before),
            "words": Ruler(
                ((self.role == WORD) & (np.arange(len(words)) != ROOT)).astype(np.int32),
                self.role != LETTER,
                self.role == LETTER,
            ),
        }

    def is_paired(self, tokens: Ids | np.intp) -> Flags:
        return (self.opens[tokens] | self.closes[tokens]) > 0

    @cached_property
    def punctuated(self) -> float:
        """The share of sequences that end as a sentence of prose does."""
        voices = self.voices
        if voices.trie.order == 0:
            return float(self.terminal.any())
        pairs = voices.trie.level(2)
        ends = np.flatnonzero(voices.tokens[pairs] == END) + pairs.start
        marked = self.concludes[voices.parents[ends]]
        return float(voices.counts[ends[marked]].sum() / max(1, voices.counts[END]))

    def typical_sentence(self, measure: str) -> int:
        """The mean length of the source's sentences."""
        ruler, counts = self.rulers[measure], self.voices.counts[: len(self.types)].astype(float)
        total = (counts * (ruler.size + ruler.follows * counts[ruler.leads].sum() / counts.sum())).sum()
        return max(1, round(total / max(1, counts[END] or counts[self.terminal].sum())))

    @cached_property
    def folded(self) -> Ids:
        """For each token, the first that differs from it in case alone."""
        firsts: dict[str, int] = {}
        words = "\0".join(self.types[FIRST_WORD:]).lower().split("\0")
        return np.array(
            [*range(FIRST_WORD), *map(firsts.setdefault, words, range(FIRST_WORD, len(self.types)))], np.int32
        )

    @cached_property
    def any_case(self) -> dict[str, list[int]]:
        """The tokens of each lower-cased spelling, commonest first."""
        found = defaultdict(list)
        for token in np.argsort(-self.voices.counts[FIRST_WORD : len(self.types)], kind="stable").tolist():
            found[self.types[token + FIRST_WORD].lower()].append(token + FIRST_WORD)
        return dict(found)

    def write(self, ids: Ids, previous: int = START) -> tuple[str, Offsets]:
        """The tokens as text that goes on from the token `previous`, and where each begins in it."""
        ruler = self.rulers["characters"]
        codes, starts = (
            np.empty(ruler.size[ids].sum() + len(ids) + _RUN, np.uint32),
            np.empty(len(ids), np.int32),
        )
        length = _write(ids, int(previous), ruler, self._codes, self._starts, codes, starts)
        return str(codes[:length].data, "utf-32-le", "replace"), starts

    def _mark(self, token: str) -> Mark:
        return self.voices.house_style.get(token) or usual_mark(token)

    def _find_pairs(self) -> None:
        numbers = self.voices.vocabulary.numbers
        for family, (openers, closers) in enumerate(_PAIRS, 1):
            if closers in "»›" and not self._mark(closers).space_after:  # »German«
                openers, closers = closers, openers
            self.opens[[numbers[mark] for mark in openers if mark in numbers]] = family
            self.closes[[numbers[mark] for mark in closers if mark in numbers]] = family

    def _separator(self) -> str:
        """What stands between two sequences."""
        counts = np.bincount(self.kinds[FIRST_WORD:], self.voices.counts[FIRST_WORD : len(self.types)])
        script = counts.argmax()
        if self.voices.settings.split == "line" or (self.punctuated < 0.5 and script != characters.PHRASED):
            return "\n"
        return "" if script == characters.UNSPACED and self.voices.settings.unit != "spaced" else " "


lexicon_of = remember(Lexicon)


@kernel
def _write(
    ids: Ids, previous: int, ruler: Ruler, spellings: Codes, places: Offsets, codes: Codes, starts: Offsets
) -> int:
    """`places` says where each token's spelling begins in `spellings`. Returns the length filled."""
    size, leads, follows = ruler
    length = 0
    for i in range(len(ids)):
        token = ids[i]
        codes[length] = 0x20
        length += leads[previous] & follows[token]
        starts[i] = length
        to, place = np.uint32(length), np.uint32(places[token])
        for code in range(_RUN):
            codes[to + np.uint32(code)] = spellings[place + np.uint32(code)]
        for code in range(_RUN, size[token]):
            codes[length + code] = spellings[places[token] + code]
        length += size[token]
        previous = token
    return length
