"""Writing sentences under constraints, with no more machinery than each one needs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from chains import limits, threads
from chains.errors import InputError
from chains.language.tokens import END
from chains.synthesis import walk
from chains.synthesis.graph import Ending, Graph, graph_of
from chains.synthesis.guide import NO_GUIDE, Guide, Product, TooLargeError
from chains.synthesis.lexicon import LETTER, Lexicon
from chains.synthesis.memory import remember_briefly
from chains.synthesis.phrases import Automaton, Wanted, automaton_of
from chains.synthesis.prompt import Prompt, state_after
from chains.synthesis.request import UNBOUNDED, Dials
from chains.synthesis.source_index import (
    LETTER_RADIX,
    NO_BRIDGES,
    NO_RUNS,
    bridges_of,
    find_words,
    index_of,
    longest_matches,
    runs_of,
)

_PATIENCE = 30_000  # Steps for one sentence, before the walk turns to a better guide.
_GUIDED_PATIENCE = 200_000
_SHARED_SENTENCES, _PARTS = 2_000, 8  # The parts are fixed, so that a seed gives the same on any machine.
_MOST_JOINT_EDGES = 4_000_000
STRETCH = {"words": 20, "characters": 100}  # Stands in for a sentence where the walk may stop anywhere.


class NoWayError(Exception):
    """No walk was found. The argument names the obstacle: "phrases", "length", "history" or "size"."""


@dataclass(frozen=True)
class Terms:
    """The terms on which a request is tried."""

    dials: Dials
    ending: Ending
    measure: str
    least: int
    most: int
    sentences: int | None
    max_copy: int | None
    balanced: bool
    drop_pairs: bool = False


def new_draft(tokens: int, words: int) -> walk.Draft:
    """With room for so many tokens in all, and so many words in one sample."""
    edges, written, ends = (np.empty(tokens + walk.LONGEST_SENTENCE, np.int32) for _ in range(3))
    hashes = np.empty(words + 2 * walk.LONGEST_SENTENCE + 2, np.int64)
    return walk.Draft(edges, written, ends, hashes, np.empty(walk.TRAIL_SHAPE, np.int64))


class Writer:
    def __init__(self, lexicon: Lexicon, terms: Terms, prompt: Prompt, rng: np.random.Generator) -> None:
        self.lexicon, self.terms, self.prompt, self.rng = lexicon, terms, prompt, rng
        self.graph = graph_of(lexicon, terms.dials, terms.ending)
        self.ruler = lexicon.rulers[terms.measure]
        self.gap = (
            0 if self.graph.layout.anywhere or not lexicon.voices.has_ends else int(self.ruler.size[END])
        )
        """What the last sentence's end marker adds to the length, though it is not written."""
        anywhere = self.graph.layout.anywhere
        self.typical = STRETCH[terms.measure] if anywhere else lexicon.typical_sentence(terms.measure)
        unpaired = np.zeros_like(lexicon.opens)
        pairs = (
            (lexicon.opens, lexicon.closes)
            if terms.balanced and not terms.drop_pairs
            else (unpaired, unpaired)
        )
        folded = self.ruler.size if terms.max_copy is None else lexicon.folded  # Unused without a limit.
        self.rules = walk.Rules(lexicon.role, folded, *pairs)
        self.runs, self.bridges = NO_RUNS, NO_BRIDGES
        if terms.max_copy is not None:
            self.runs = runs_of(index_of(lexicon), terms.max_copy + 1)
        dials = terms.dials
        untouched = dials.temperature == dials.top_p == 1 and not dials.smoothed
        follows_a_sentence = terms.sentences != 1 or prompt.last_token == END
        if follows_a_sentence and untouched and dials.order and lexicon.voices.has_source:
            self.bridges = bridges_of(index_of(lexicon), dials.order, dials.weights)
        room = 2 * limits.GENERATED_TOKENS  # Twice, for the punctuation between counted words.
        self.draft, self.count, self.length = new_draft(room, room + len(prompt.ids)), 0, 0
        self._after_prompt = self._read_prompt()

    def begin(self) -> None:
        """Start a sample. `length` counts the prompt; the draft holds only what follows it."""
        self.draft.trail[0, : len(self._after_prompt)] = self._after_prompt
        self.length = (
            len(self.prompt.text)
            if self.terms.measure == "characters"
            else int(self.ruler.lengths(self.prompt.ids).sum())
        )
        self._fresh = True

    def write(
        self, wanted: Wanted, least: int, most: int, sentences: int = 1, separate: bool = False
    ) -> list[int]:
        """Add sentences, each of a length from `least` to `most`, and return where each ends in the draft.

        Free walks come first, then weights that steer to the phrases, then weights for each length as well.
        All three draw from the same conditional distribution; each costs more and fails less.
        """
        least, most = self._narrow(least, most)
        in_turn = (
            len(wanted.required) > 2
            and len(self.graph.edges.token) << len(wanted.required) > _MOST_JOINT_EDGES
        )
        automaton = self._enter(wanted, in_turn)
        task = walk.Task(
            sentences, least, most, UNBOUNDED, UNBOUNDED, separate, self.graph.layout.anywhere, _PATIENCE
        )
        ends = self._walk(automaton, NO_GUIDE, task)
        stages: list[tuple[int, int] | None] = [None] * any(wanted)
        stages += [(least, most)] * (least > 1 + self.gap or most < walk.LONGEST_SENTENCE)
        # On a large graph the next guide costs more than many tries.
        patience = _GUIDED_PATIENCE if len(self.graph.edges.token) > 10 * _PATIENCE else _PATIENCE
        for bounds in stages:
            while len(ends) < sentences:  # A guide holds for one beginning alone.
                step = task._replace(sentences=sentences - len(ends) if separate else 1, patience=patience)
                if not (found := self._walk(automaton, self._guide(wanted, in_turn, bounds), step)):
                    break
                ends += found
        if len(ends) < sentences:
            raise NoWayError("history")
        return ends

    def fill(self, wanted: Wanted, length: int) -> None:
        """Add free sentences that come within about one sentence of `length`, or as many as come easily."""
        anywhere = self.graph.layout.anywhere
        least, most = self._narrow(min(self.typical, length) // 2 if anywhere else 1, length)
        enough = max(1, length - self.typical * 2 // 3)
        self._walk(
            self._enter(wanted, False),
            NO_GUIDE,
            walk.Task(UNBOUNDED, least, most, enough, length, False, anywhere, _PATIENCE),
        )

    def _narrow(self, least: int, most: int) -> tuple[int, int]:
        continuing = self._fresh and self.prompt.last_token > END
        least = max(least, 0 if continuing else 1 + self.gap)
        if (
            self.terms.ending is Ending.SENTENCE
            and min(self.terms.dials.temperature, self.terms.dials.top_p) < 1
        ):
            most = min(
                most, least + 3 * self.typical
            )  # A cold walk circles its commonest phrases and seldom stops.
        if most < least:
            raise NoWayError("length")
        return least, most

    def _enter(self, wanted: Wanted, in_turn: bool) -> Automaton:
        """The automaton for `wanted`, having read the part of the sentence that is already written."""
        automaton, phase = automaton_of(self.lexicon, wanted, in_turn), 0
        for token in self._open_sentence():
            phase = max(0, automaton.after[phase, automaton.kind[token]])
        self.draft.trail[0, walk.PHASE] = phase
        return automaton

    def _walk(self, automaton: Automaton, guide: Guide, task: walk.Task) -> list[int]:
        run = partial(
            walk.walk, self.graph.edges, automaton, self.ruler, self.rules, guide, self.runs, self.bridges
        )
        if task.separate and task.sentences >= _SHARED_SENTENCES:
            return self._walk_on_every_core(run, task)
        done, length, self.count = run(task, self.draft, self.count, self.rng)
        self._check_room(0)
        if done and not task.separate:
            self.length, self._fresh = self.length + length, False
        return self.draft.sentence_ends[:done].tolist()

    def _walk_on_every_core(self, run: Callable[..., tuple[int, int, int]], task: walk.Task) -> list[int]:
        def write(share: tuple[int, np.random.Generator]) -> tuple[walk.Draft, int, int]:
            words = self.draft.trail[0, walk.WORDS]
            draft = new_draft(2 * len(self.draft.tokens) // _PARTS, words)
            draft.trail[0], draft.hashes[: words + 1] = self.draft.trail[0], self.draft.hashes[: words + 1]
            done, _, count = run(task._replace(sentences=share[0]), draft, 0, share[1])
            return draft, done, count

        ends, sizes = [], [(task.sentences + part) // _PARTS for part in range(_PARTS)]
        for draft, done, count in threads.stream(write, zip(sizes, self.rng.spawn(_PARTS), strict=True)):
            self._check_room(count)
            filled = slice(self.count, self.count + count)
            self.draft.edges[filled], self.draft.tokens[filled] = draft.edges[:count], draft.tokens[:count]
            ends += (draft.sentence_ends[:done] + self.count).tolist()
            self.count += count
        return ends

    def _check_room(self, tokens: int) -> None:
        if self.count + tokens + walk.LONGEST_SENTENCE > len(self.draft.tokens):
            raise InputError(
                f"One request may write at most {limits.GENERATED_TOKENS:,} tokens; ask for less."
            )

    def _guide(self, wanted: Wanted, in_turn: bool, bounds: tuple[int, int] | None) -> Guide:
        state, phase = self.draft.trail[0, [walk.STATE, walk.PHASE]].tolist()
        try:
            product = _product_of(self.lexicon, self.graph, wanted, in_turn, self.terms.measure, state, phase)
            guide = _within(product, *bounds) if bounds else product.any_length()
        except TooLargeError:
            raise NoWayError("size") from None
        if not guide.weight[0, product.begin]:
            raise NoWayError("length" if bounds else "phrases")
        return guide

    def _open_sentence(self) -> list[int]:
        """The last tokens of the sentence under way, if one is."""
        if not self._fresh and not self.graph.layout.anywhere:
            return []
        tokens = (
            self.prompt.ids.tolist()
            if self._fresh
            else self.draft.tokens[max(0, self.count - 200) : self.count].tolist()
        )
        return tokens[len(tokens) - tokens[::-1].index(END) :] if END in tokens else tokens

    def _read_prompt(self) -> list[int]:
        """The first row of the trail."""
        ids, open_pairs, count, letters = self.prompt.ids, 0, 0, 0
        for token in ids[self.lexicon.is_paired(ids)]:
            nested = walk.nest(open_pairs, self.rules.opens[token], self.rules.closes[token])
            open_pairs = nested if nested >= 0 else open_pairs
        self.draft.hashes[0] = 0
        if self.runs.length and len(ids):
            words = find_words(self.lexicon, ids)
            count = len(words.firsts)
            self.draft.hashes[: count + 1] = words.hashes
            if self.lexicon.role[ids[-1]] == LETTER:  # Its last word may yet grow.
                count -= 1
                for token in ids[words.firsts[count] :].tolist():
                    letters = (
                        letters * LETTER_RADIX + int(self.lexicon.folded[token]) + 1 + 2**63
                    ) % 2**64 - 2**63
            if longest_matches(self.runs, words)[0][: max(0, count - self.runs.length + 1)].any():
                raise NoWayError("history")
        state, close = state_after(self.lexicon, self.graph, ids), walk.close_of(ids, self.bridges.length)
        return [
            state,
            0,
            0,
            self.prompt.last_token,
            count,
            letters,
            open_pairs,
            close,
        ]


@remember_briefly
def _product_of(
    lexicon: Lexicon, graph: Graph, wanted: Wanted, in_turn: bool, measure: str, state: int, phase: int
) -> Product:
    return Product(graph, automaton_of(lexicon, wanted, in_turn), lexicon.rulers[measure], state, phase)


_within = remember_briefly(Product.within)
