"""Generated text, and where it came from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from chains.errors import InputError
from chains.language.settings import Settings
from chains.language.spans import Offsets
from chains.language.tokens import END, Ids, encode
from chains.synthesis.lexicon import PARAGRAPH
from chains.synthesis.source_index import Words, find_words, index_of, longest_matches, runs_of
from chains.synthesis.writer import Writer

SHORTEST_COPY = 5
"""A shorter run is not shown as copied: a chain is made of such runs."""
_PARAGRAPH_LENGTH = 550


class Copy(NamedTuple):
    """A stretch of a sample that stands in the source."""

    start: int
    end: int
    words: int
    voice: int
    text: int
    """The text's number among those that the voice's chain was trained on."""
    work: str
    tokens: tuple[int, int]
    """The first and last token within that text; `chains.synthesis.locate` turns them into offsets."""


class Batch:
    """The samples of one request, written out together."""

    def __init__(self, writer: Writer, ends: list[int], seed: int, notices: list[str]) -> None:
        lexicon = self.lexicon = writer.lexicon
        self.prompt = writer.prompt
        self.seed, self.notices, self.weights = seed, tuple(notices), writer.terms.dials.weights
        self.ids = writer.draft.tokens[: writer.count].copy()
        self.nodes = writer.graph.layout.node[writer.draft.edges[: writer.count]]
        self.bounds = np.array([0, *ends])
        ruler, firsts, stops = lexicon.rulers["characters"], self.bounds[:-1], self.bounds[1:]
        if writer.terms.sentences != 1 and writer.terms.measure == "words" and lexicon.spellings[END] != "\n":
            self._break_paragraphs()
        written, self.starts = lexicon.write(self.ids)
        self.ends = self.starts + ruler.size[self.ids]
        gaps = ruler.leads[self.prompt.last_token] & ruler.follows[self.ids[firsts]]
        self.shifts = len(self.prompt.text) + gaps - self.starts[firsts]
        """For each sample, what turns an offset in all the written text into one in its own."""
        pieces = map(
            written.__getitem__, map(slice, self.starts[firsts].tolist(), self.ends[stops - 1].tolist())
        )
        if self.prompt.text or gaps.any():
            pieces = map(str.__add__, (self.prompt.text + " " * gap for gap in gaps.tolist()), pieces)
        self.samples = list(map(Sample, map(str.rstrip, pieces), repeat(self), range(len(ends))))

    @cached_property
    def givers(self) -> np.ndarray:
        return self.lexicon.voices.draw_givers(
            self.nodes, self.weights, np.random.default_rng([self.seed, 1])
        )

    def _break_paragraphs(self) -> None:
        written = np.cumsum(self.lexicon.rulers["characters"].lengths(self.ids))
        for first, stop in pairwise(self.bounds.tolist()):
            length = written[stop - 1] - written[first]
            if length > 2 * _PARAGRAPH_LENGTH:
                ends = np.flatnonzero(self.ids[first:stop] == END) + first
                paragraph = (written[ends] - written[first]) * (length // _PARAGRAPH_LENGTH) // length
                self.ids[ends[np.diff(paragraph, prepend=0) > 0]] = PARAGRAPH


@dataclass(eq=False, repr=False)
class Sample:
    text: str
    _batch: Batch
    _number: int

    def __repr__(self) -> str:
        return f"Sample({self.text!r})"

    def __str__(self) -> str:
        return self.text

    @property
    def seed(self) -> int:
        return self._batch.seed

    @property
    def notices(self) -> tuple[str, ...]:
        """Wherever the generator had to depart from its defaults."""
        return self._batch.notices

    @property
    def words(self) -> int:
        return int(self._batch.lexicon.rulers["words"].lengths(self._tokens[0]).sum())

    @cached_property
    def voices(self) -> list[tuple[int, int, int]]:
        """The start, end and chain of each stretch after the prompt that one voice gave."""
        _, starts, ends = (column[len(self._batch.prompt.ids) :] for column in self._tokens)
        givers = self._batch.givers[self._span]
        firsts = np.flatnonzero(np.diff(givers, prepend=-1))
        lasts = np.append(firsts[1:], len(givers)) - 1
        found = zip(starts[firsts].tolist(), ends[lasts].tolist(), givers[firsts].tolist(), strict=True)
        return [stretch for stretch in found if stretch[0] < stretch[1]]

    @cached_property
    def copies(self) -> list[Copy] | None:
        """The runs of five words or more that stand in the source, or None if the chain lacks its source."""
        if self._matches is None:
            return None
        index, (words, lengths, places), (_, starts, ends) = (
            index_of(self._batch.lexicon),
            self._matches,
            self._tokens,
        )
        copies, free = [], 0
        for start in np.flatnonzero(lengths).tolist():
            stop, first = start + int(lengths[start]), max(start, free)
            if stop > free:
                place = int(places[start]) - start
                opening, closing = index.words.firsts[place + first], index.words.lasts[place + stop - 1]
                text = np.searchsorted(index.text_starts, opening, "right") - 1
                tokens = (int(opening - index.text_starts[text]), int(closing - index.text_starts[text]))
                span = int(starts[words.firsts[first]]), int(ends[words.lasts[stop - 1]])
                voice, number, work = index.texts[text]
                copies.append(Copy(*span, stop - first, voice, number, work, tokens))
                free = stop
        return copies

    @property
    def longest_copy(self) -> int | None:
        """In words; 0 if under five."""
        return None if self._matches is None else int(self._matches[1].max(initial=0))

    @property
    def new_share(self) -> float | None:
        """The share of the words that lie outside every copied run."""
        return (
            None if self.copies is None else 1 - sum(copy.words for copy in self.copies) / max(1, self.words)
        )

    def as_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "words": self.words,
            "seed": self.seed,
            "notices": list(self.notices),
            "new_share": self.new_share,
            "longest_copy": self.longest_copy,
            "copies": None if self.copies is None else [copy._asdict() for copy in self.copies],
            "voices": [dict(zip(("start", "end", "voice"), stretch, strict=True)) for stretch in self.voices],
        }

    @property
    def _span(self) -> slice:
        return slice(*self._batch.bounds[self._number : self._number + 2])

    @cached_property
    def _tokens(self) -> tuple[Ids, Offsets, Offsets]:
        """With the prompt's, and their offsets in `text`."""
        batch, span = self._batch, self._span
        starts, ends = (
            (offsets[span] + batch.shifts[self._number]).clip(max=len(self.text))
            for offsets in (batch.starts, batch.ends)
        )
        prompt = batch.prompt
        return (
            np.append(prompt.ids, batch.ids[span]),
            np.append(prompt.starts, starts),
            np.append(prompt.ends, ends),
        )

    @cached_property
    def _matches(self) -> tuple[Words, Ids, Ids] | None:
        lexicon = self._batch.lexicon
        if not lexicon.voices.has_source:
            return None
        words = find_words(lexicon, self._tokens[0])
        return words, *longest_matches(runs_of(index_of(lexicon), SHORTEST_COPY), words)


def locate(prose: str, settings: Settings, tokens: tuple[int, int]) -> tuple[int, int]:
    """The offsets of a copy's tokens in the prose of the text that it came from."""
    found = encode([prose], settings, offsets=True)
    if not 0 <= tokens[0] <= tokens[1] < len(found.ids):
        raise InputError("That passage is not in this text.")
    return int(found.starts[tokens[0]]), int(found.ends[tokens[1]])


def join_samples(texts: list[str]) -> str:
    """A line for each, or two blank lines between them if any has several lines."""
    return ("\n\n\n" if any("\n" in text for text in texts) else "\n").join(texts)
