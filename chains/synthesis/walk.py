"""The walk itself.

A sentence that misses its phrases or its length is begun afresh, which leaves the distribution exact.
A step that would copy too much or unbalance the quotes is taken back, since those depend on all before.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel
from chains.language.tokens import END, Ids
from chains.language.trie import Nodes
from chains.synthesis.graph import ESCAPE, SIDES, Edges
from chains.synthesis.guide import DONE, Guide
from chains.synthesis.lexicon import LETTER, WORD, Ruler
from chains.synthesis.phrases import Automaton
from chains.synthesis.source_index import LETTER_RADIX, RADIX, Bridges, Hashes, Runs, bucket

LONGEST_SENTENCE = 4096
_TRIES = 12  # Different edges to try from one place before stepping back from it.
_STEPS_BACK = 300  # In one attempt at a sentence.
_ENDS_REFUSED = 1  # For an open quote. Refusing every one would make sentences run on for pages.

# The columns of a trail, which has a row for each step of the sentence under way.
STATE, PHASE, LENGTH, PREVIOUS, WORDS, LETTERS, OPEN_PAIRS, CLOSE, _EDGE, _TRIED, _FIRST_TRIED = range(11)
TRAIL_SHAPE = (LONGEST_SENTENCE + 2, _FIRST_TRIED + _TRIES)


class Rules(NamedTuple):
    role: NDArray[np.int8]
    folded: Ids
    opens: NDArray[np.int8]
    closes: NDArray[np.int8]


class Task(NamedTuple):
    """Up to `sentences`, each `least` to `most` long, until there is `enough` but no more than `total`."""

    sentences: int
    least: int
    most: int
    enough: int
    total: int
    separate: bool
    """Each sentence is a sample of its own, and begins where the first did."""
    anywhere: bool
    patience: int
    """Steps to spend on one sentence."""


class Draft(NamedTuple):
    edges: Nodes
    tokens: Ids
    sentence_ends: Ids
    hashes: Hashes
    """The running hashes of the sample's words."""
    trail: NDArray[np.int64]


@kernel
def nest(open_pairs: int, opens: int, closes: int) -> int:
    """The stack of open quotes and brackets after a token, five bits each, or -1 if it does not fit."""
    if closes and open_pairs & 31 == closes:
        return open_pairs >> 5
    if not opens:
        return -1 if closes else open_pairs
    return (
        -1
        if opens in (open_pairs & 31, open_pairs >> 5 & 31) or open_pairs >> 15
        else open_pairs << 5 | opens
    )


@kernel
def _edge_of(tokens: Ids, low: int, high: int, token: int) -> int:
    """The edge from `low` up to `high` that writes `token`, or -1."""
    stop = high
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if tokens[middle] < token else (low, middle)
    return low if low < stop and tokens[low] == token else -1


@kernel
def close_of(written: Ids, length: int) -> int:
    """The key in `Bridges` of the sentence that `written` has just ended, or 0."""
    key = 0
    if len(written) > length and written[-1] == END:
        for i in range(len(written) - 1 - length, len(written) - 1):
            key = key * RADIX + written[i]
    return key


@kernel
def _bridge(bridges: Bridges, key: int, rng: np.random.Generator) -> int:
    """A token that began a sentence of the source after one that closed in the same way, or -1."""
    low, high = np.searchsorted(bridges.keys, key), np.searchsorted(bridges.keys, key, side="right")
    for _ in range(8 * (high > low)):
        chosen = low + int(rng.random() * (high - low))
        if rng.random() < bridges.shares[chosen]:
            return bridges.tokens[chosen]
    return -1


@kernel
def _weigh(
    edges: Edges, automaton: Automaton, ruler: Ruler, guide: Guide, anywhere: bool, place: Hashes, draw: float
) -> int:
    """Draw an untried edge from `place`, a row of the trail, under the guide if any. -1 if none is left."""
    first, _, tokens, targets, final, probability, _ = edges
    kind, after, accepting = automaton
    size, leads, follows = ruler
    joint, weight = guide
    total, chosen = 0.0, -1
    for edge in range(first[place[STATE]], first[place[STATE] + 1]):
        token, odds = tokens[edge], float(probability[edge])
        phase = after[place[PHASE], kind[token]]
        if phase < 0:
            continue
        if len(weight):
            row = min(
                place[LENGTH] + size[token] + (leads[place[PREVIOUS]] & follows[token]), len(weight) - 1
            )
            onward = weight[row, joint[targets[edge], phase]] if anywhere or not final[edge] else 0.0
            odds *= onward + (weight[row, DONE] if final[edge] and accepting[phase] else 0.0)
        for tried in range(place[_TRIED]):
            odds *= place[_FIRST_TRIED + tried] != edge
        # One pass: each edge displaces the choice so far with its share of the total so far.
        if odds > 0:
            total += odds
            if draw * total < odds:
                chosen, draw = edge, draw * total / odds
            else:
                draw = (draw * total - odds) / (total - odds) if total > odds else 0.0
    return chosen


@kernel
def _attempt(
    edges: Edges,
    automaton: Automaton,
    ruler: Ruler,
    rules: Rules,
    guide: Guide,
    runs: Runs,
    draft: Draft,
    least: int,
    most: int,
    anywhere: bool,
    opener: int,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """Try for one sentence from the trail's first row. Returns its steps (0 if it failed) and the cost."""
    first, _, tokens, targets, final, probability, dice = edges
    kind, after, accepting = automaton
    size, leads, follows = ruler
    role, folded, opens, closes = rules
    limit, shift, source, latest, earlier = runs
    hashes, trail, guided = draft.hashes, draft.trail, len(guide.weight) > 0
    depth = spent = steps_back = ends_refused = trail[0, _TRIED] = 0
    while depth < LONGEST_SENTENCE:
        spent += 1
        low, high = first[trail[depth, STATE]], first[trail[depth, STATE] + 1]
        tried, edge = trail[depth, _TRIED], -1
        if spent == 1 and opener >= 0:
            edge = _edge_of(tokens, low, high, opener)
        if edge < 0 and not guided and tried < _TRIES and high > low:
            edge = low
            if high - low > 1:
                point = rng.random() * (high - low)
                edge += int(point)
                if (point - int(point)) * SIDES >= dice[edge, 0]:
                    edge = dice[edge, 1]
            for column in range(tried):
                edge = -1 if trail[depth, _FIRST_TRIED + column] == edge else edge
        if edge < 0 and tried < min(_TRIES, high - low):
            edge = _weigh(edges, automaton, ruler, guide, anywhere, trail[depth], rng.random())
            spent += (high - low) >> 5
        if edge < 0:
            depth, steps_back = depth - 1, steps_back + 1
            if depth < 0 or steps_back > _STEPS_BACK:
                break
            continue
        token = tokens[edge]
        if depth and tokens[trail[depth - 1, _EDGE]] == ESCAPE and token != ESCAPE:
            longer = trail[depth - 1, STATE]  # Having backed off, leave out what the longer context knew.
            if _edge_of(tokens, first[longer], first[longer + 1], token) >= 0:
                steps_back += not spent & 15
                if steps_back > _STEPS_BACK:
                    break
                continue
        trail[depth, _FIRST_TRIED + tried], trail[depth, _TRIED], trail[depth, _EDGE] = edge, tried + 1, edge
        phase = after[trail[depth, PHASE], kind[token]]
        open_pairs = nest(trail[depth, OPEN_PAIRS], opens[token], closes[token])
        if phase < 0 or open_pairs < 0 or not probability[edge]:
            continue
        if open_pairs and final[edge] and not anywhere:
            ends_refused += 1
            if ends_refused > _ENDS_REFUSED:
                break
            continue
        length = trail[depth, LENGTH] + size[token] + (leads[trail[depth, PREVIOUS]] & follows[token])
        if length > most:
            break
        finished = final[edge] and accepting[phase] and length >= least and not open_pairs
        if final[edge] and not finished and not anywhere:
            break

        words, letters, copied = trail[depth, WORDS], trail[depth, LETTERS], False
        if limit and token != ESCAPE:
            for part in range(2):  # The word that this token ends, then the one that it is.
                if part and role[token] in (WORD, LETTER):
                    letters = letters * LETTER_RADIX + folded[token] + 1
                if letters and (role[token] != LETTER or (part and finished)):
                    words += 1
                    hashes[words] = hashes[words - 1] * RADIX + letters
                    letters = 0
                    if words >= limit:
                        key = hashes[words] - hashes[words - limit] * shift
                        stop = latest[bucket(key, len(latest))]
                        while stop and source[stop] - source[stop - limit] * shift != key:
                            stop = earlier[stop]
                        copied |= stop > 0
        if copied:
            continue
        depth += 1
        trail[depth, STATE], trail[depth, PHASE], trail[depth, LENGTH] = targets[edge], phase, length
        trail[depth, PREVIOUS] = trail[depth - 1, PREVIOUS] if token == ESCAPE else token
        trail[depth, WORDS], trail[depth, LETTERS], trail[depth, OPEN_PAIRS] = words, letters, open_pairs
        trail[depth, _TRIED] = 0
        if finished:
            return depth, spent
    return 0, spent


@kernel
def walk(
    edges: Edges,
    automaton: Automaton,
    ruler: Ruler,
    rules: Rules,
    guide: Guide,
    runs: Runs,
    bridges: Bridges,
    task: Task,
    draft: Draft,
    count: int,
    rng: np.random.Generator,
) -> tuple[int, int, int]:
    """Append to a draft of `count` tokens. Returns the sentences written, their length, and the new count."""
    trail = draft.trail
    sentences = length = spent = attempts = 0
    while sentences < task.sentences and length < task.enough and spent < task.patience:
        if count + LONGEST_SENTENCE > len(draft.tokens):
            break
        carried = attempts < 3 and trail[0, CLOSE] != 0 and not len(guide.weight)
        opener = _bridge(bridges, trail[0, CLOSE], rng) if carried else -1
        most = min(task.most, task.total - length)
        steps, cost = _attempt(
            edges, automaton, ruler, rules, guide, runs, draft, task.least, most, task.anywhere, opener, rng
        )
        spent, attempts = spent + cost + 8, attempts + 1
        if not steps:
            continue
        for step in range(steps):
            draft.edges[count], draft.tokens[count] = trail[step, _EDGE], edges.token[trail[step, _EDGE]]
            count += draft.tokens[count] != ESCAPE
        draft.sentence_ends[sentences] = count
        sentences, length, spent, attempts = sentences + 1, length + trail[steps, LENGTH], 0, 0
        if not task.separate:
            for column in range(CLOSE):
                trail[0, column] = trail[steps, column]
            trail[0, LENGTH], trail[0, CLOSE] = 0, close_of(draft.tokens[:count], bridges.length)
            trail[0, PHASE] *= task.anywhere  # A cut in mid-sentence must not hide a banned phrase.
    return sentences, length, count
