"""A hidden Markov model whose states are authors, over blocks of a few tokens.

A work departs from its author's known style as a whole, so its scores share an offset, which is estimated.
The text's own vocabulary helps to place the hand-overs; whether there are any is decided by the scores alone.
The constants were chosen on the tuning half of the splice benchmark.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel
from chains.progress import Progress, silent

Doubles = NDArray[np.float64]
Ids = NDArray[np.int32]

BLOCK = 10
_LEAD = 6.0  # How far an author's own score is expected to stand above the others'.
_OFFSET = 0.6  # The share of the text's mean departure that is put down to the work.
_MOST_AT_THE_START, _ROUNDS = 4, 5
_FIRST_HEAT, _STYLE_HEAT, _VOCABULARY_HEAT = 0.5, 0.35, 0.35
_EAGER, _USUAL, _RELUCTANT = 1e-2, 2e-3, 1e-5  # Chances of a hand-over after a block.
_RADIUS = 100  # Nearby tokens are no evidence for one another: words come in bursts.
# In nats: what a path must gain over one author, for each hand-over and for every so many blocks;
_PROOF, _PLAIN_PROOF, _ENTRY, _ENTRY_BLOCKS = 11, 30, 20, 2000
_CHOICE, _PLAIN_CHOICE = 5, 9  # and what each hand-over costs in the choice among paths that do.


def shortlist(scores: Doubles, slope: float, most: int) -> NDArray[np.int64]:
    """The candidates who hold most of the text when hand-overs are cheap."""
    held = forward_backward(scores * slope * _FIRST_HEAT, _EAGER).sum(axis=0)
    return np.argsort(-held, kind="stable")[:most]


def decode(scores: Doubles, slope: float, ids: Ids, progress: Progress = silent) -> Doubles:
    """Each state's probability at each block.

    `scores` is by block and state, the likeliest state first. `slope` turns a score into nats.
    """
    scores = scores - scores.mean(axis=1, keepdims=True)
    best = np.zeros_like(scores)
    best[:, scores.sum(axis=0).argmax()] = 1
    alone, top = slope * _agreement(scores, best.argmax(axis=1)), 0.0
    entry = _ENTRY * max(1, len(scores) / _ENTRY_BLOCKS)
    for posterior, proof, choice in _proposals(scores, slope, ids, progress):
        path = posterior.argmax(axis=1)
        gain, changes = slope * _agreement(scores, path) - alone, np.count_nonzero(np.diff(path))
        if changes and gain > entry + proof * changes and gain - choice * changes > top:
            best, top = posterior, gain - choice * changes
    return best


def _proposals(
    scores: Doubles, slope: float, ids: Ids, progress: Progress
) -> Iterator[tuple[Doubles, int, int]]:
    # A lone insertion has no other stretch to share words with, so one path goes by the scores alone.
    yield forward_backward(scores * slope * _FIRST_HEAT, _RELUCTANT), _PLAIN_PROOF, _PLAIN_CHOICE
    starts = min(_MOST_AT_THE_START, scores.shape[1])
    for authors in range(1, starts + 1):
        progress("Placing the hand-overs", (authors - 1) / starts)
        even = (np.arange(scores.shape[1]) < authors) / authors
        style = scores - _OFFSET * _departure(scores, even) if authors > 1 else scores
        posterior = forward_backward(style * slope * _FIRST_HEAT, _EAGER)
        for _ in range(_ROUNDS):
            style = scores - _OFFSET * _departure(scores, posterior.mean(axis=0))
            words = own_words(ids, posterior, _RADIUS)
            posterior = forward_backward(style * slope * _STYLE_HEAT + words * _VOCABULARY_HEAT, _USUAL)
        yield posterior, _PROOF, _CHOICE


def _departure(scores: Doubles, shares: Doubles) -> Doubles:
    """The mean block, less what authors who held these shares of the text would be expected to score."""
    return scores.mean(axis=0) - _LEAD * BLOCK * (shares - 1 / len(shares))


def _agreement(scores: Doubles, path: NDArray[np.intp]) -> float:
    """The path's log-likelihood over the slope, with normal scores and the offset integrated out."""
    blocks, states = scores.shape
    departure = _departure(scores, np.bincount(path, minlength=states) / blocks)
    explained = _OFFSET * blocks * (departure @ departure) / (2 * _LEAD * BLOCK)
    return float(scores[np.arange(blocks), path].sum() + explained)


@kernel
def forward_backward(log_likelihoods: Doubles, change: float) -> Doubles:
    """Posteriors by step and state. The state changes with probability `change`, to any other alike."""
    steps, states = log_likelihoods.shape
    likelihoods, posterior = np.empty((steps, states)), np.empty((steps, states))
    move = change / (states - 1)
    belief = np.full(states, 1 / states)
    for step in range(steps):
        top, total = log_likelihoods[step].max(), 0.0
        for state in range(states):
            likelihoods[step, state] = np.exp(log_likelihoods[step, state] - top)
            belief[state] = (move + belief[state] * (1 - change - move)) * likelihoods[step, state]
            total += belief[state]
        for state in range(states):
            belief[state] /= total
            posterior[step, state] = belief[state]
    belief[:] = 1
    for step in range(steps - 1, -1, -1):
        joint = total = 0.0
        for state in range(states):
            posterior[step, state] *= belief[state]
            joint += posterior[step, state]
            belief[state] *= likelihoods[step, state]
            total += belief[state]
        for state in range(states):
            posterior[step, state] /= joint
            belief[state] = move + belief[state] / total * (1 - change - move)
    return posterior


@kernel
def own_words(ids: Ids, posterior: Doubles, radius: int) -> Doubles:
    """By block and state, the sum over its tokens of log((uses + 1) / (expected uses + 1)).

    The uses are those of the same word in the state's parts of the text, more than `radius` tokens away.
    """
    tokens, states = len(ids), posterior.shape[1]
    uses, sizes = np.zeros((ids.max() + 1, states)), np.zeros(states)
    ratios = np.ones(posterior.shape)
    for i in range(-tokens, tokens):
        # The first lap counts every token from `radius` on. The second moves the gap along the text.
        enters, leaves = (i + tokens + radius, tokens) if i < 0 else (i - radius - 1, i + radius)
        for token, sign in ((enters, 1.0), (leaves, -1.0)):
            if 0 <= token < tokens:
                for state in range(states):
                    uses[ids[token], state] += sign * posterior[token // BLOCK, state]
                    sizes[state] += sign * posterior[token // BLOCK, state]
        if i >= 0:
            count, size = 0.0, 1e-6
            for state in range(states):
                count += uses[ids[i], state]
                size += sizes[state]
            for state in range(states):
                ratios[i // BLOCK, state] *= (uses[ids[i], state] + 1) / (count * sizes[state] / size + 1)
    return np.log(ratios)
