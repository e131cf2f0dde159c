"""What the pictures of a chain show, and the counts behind a fitted one."""

import numpy as np
from scipy import sparse

from chains.errors import InputError
from chains.markov.answers.figures import (
    Json,
    counted,
    figure,
    leading,
    prominence,
    state_named,
    unit_of,
    usual_start,
)
from chains.markov.answers.future import table
from chains.markov.chain import MarkovChain, rows_of
from chains.markov.estimation import FittedChain
from chains.markov.passage import numbers
from chains.markov.stationary import row_of

DRAWN_STATES, DRAWN_ARROWS = 25, 64
NEIGHBOURS = 7
MAPPED_STATES = 40


def picture(chain: MarkovChain, around: str = "") -> Json:
    """A small chain is drawn whole, and a large one as the neighbourhood of the state `around`."""
    whole = len(chain) <= DRAWN_STATES and not around
    weights = prominence(chain)
    shown = leading(weights, MAPPED_STATES)
    block = chain.matrix[shown][:, shown].toarray()
    found = {
        "sentence": (
            f"The chain has {counted(len(chain), 'state')} and "
            f"{counted(chain.matrix.nnz, 'possible transition')}."
        ),
        "size": len(chain),
        "notes": chain.notes,
        "diagram": whole_diagram(chain)
        if whole
        else _neighbourhood(chain, state_named(chain, around, int(weights.argmax()))),
        "heat": {"states": chain.names(shown), "matrix": block.tolist()},
        "table": table(chain.states, block if chain.exact is None else chain.exact)
        if len(chain) <= 12
        else None,
        "walk": _walk(chain) if whole else None,
    }
    if isinstance(chain, FittedChain) and chain.unit:
        found["unigrams"] = {
            "states": chain.names(shown),
            "shares": (weights[shown] / weights.sum()).tolist(),
        }
        found["letters"] = None if unit_of(chain) == "char" else _letters(chain.states, weights)
    return found


def whole_diagram(chain: MarkovChain) -> Json:
    strongest = leading(chain.matrix.data, DRAWN_ARROWS)
    pairs = list(
        zip(rows_of(chain.matrix)[strongest].tolist(), chain.matrix.indices[strongest].tolist(), strict=True)
    )
    return _diagram(chain, list(range(len(chain))), pairs) | {"hidden_arrows": chain.matrix.nnz - len(pairs)}


def _neighbourhood(chain: MarkovChain, centre: int) -> Json:
    traffic = chain.counts if isinstance(chain, FittedChain) and not chain.prior else chain.matrix
    after, before = row_of(chain.matrix, centre), traffic[:, [centre]].toarray()[:, 0]
    pairs = [(centre, state) for state in leading(after, NEIGHBOURS).tolist() if after[state]]
    pairs += [
        (state, centre) for state in leading(before, NEIGHBOURS).tolist() if before[state] and state != centre
    ]
    states = list(dict.fromkeys([centre, *(state for pair in pairs for state in pair)]))
    return _diagram(chain, states, pairs) | {
        "centre": chain.states[centre],
        "successors": int(np.count_nonzero(after)),
        "predecessors": int(np.count_nonzero(before)),
    }


def _diagram(chain: MarkovChain, states: list[int], pairs: list[tuple[int, int]]) -> Json:
    matrix = numbers(chain)
    return {
        "states": chain.names(states),
        "arrows": [
            {"from": states.index(i), "to": states.index(j), "probability": figure(matrix[i, j])}
            for i, j in pairs
        ],
    }


def _walk(chain: MarkovChain) -> Json:
    """What an animated walk needs. A walk's visits approach the distribution of the class it ends in."""
    return {
        "states": chain.states,
        "matrix": chain.matrix.toarray().tolist(),
        "stationary": chain.stationary.weights.tolist(),
        "classes": chain.structure.class_of.tolist(),
        "start": usual_start(chain),
    }


def _letters(words: list[str], counts: np.ndarray) -> Json | None:
    """Shares of the commonest letters and of what follows each, within and between the words."""
    spelled = [
        (f"␣{word.lower()}", count) for word, count in zip(words, counts, strict=True) if word[:1].isalpha()
    ]
    if not spelled:
        return None
    text = "".join(word for word, _ in spelled) + "␣"
    letters, codes = np.unique(np.frombuffer(text.encode("utf-32-le"), np.uint32), return_inverse=True)
    weights = np.repeat([count for _, count in spelled], [len(word) for word, _ in spelled])
    pairs = sparse.csr_array((weights, (codes[:-1], codes[1:])), shape=(len(letters), len(letters)))
    totals = pairs.sum(axis=1)
    shown = np.sort(leading(totals, 27))
    return {
        "states": [chr(letter) for letter in letters[shown]],
        "shares": (totals[shown] / totals.sum()).tolist(),
        "matrix": (pairs[shown][:, shown].toarray() / np.maximum(totals[shown, None], 1)).tolist(),
    }


def estimates(chain: MarkovChain, most: int | None = None) -> Json:
    if not isinstance(chain, FittedChain):
        raise InputError(
            "This chain was not fitted to counts, so it has no intervals; bring observed sequences."
        )
    rows, columns = rows_of(chain.matrix), chain.matrix.indices
    seen = chain.counts[rows, columns]
    shown = leading(seen, most)
    low, high = chain.credible_intervals(rows[shown], columns[shown])
    how = (
        f"with a Dirichlet prior of {chain.prior:g} added to every count"
        if chain.prior
        else "by maximum likelihood"
    )
    return {
        "sentence": f"The chain was fitted to {counted(round(seen.sum()), 'transition')}, {how}.",
        "prior": chain.prior,
        "count": len(seen),
        "rows": [
            {
                "from": chain.states[rows[entry]],
                "to": chain.states[columns[entry]],
                "count": float(seen[entry]),
                "probability": figure(
                    chain.matrix.data[entry]
                    if chain.exact is None
                    else chain.exact[rows[entry], columns[entry]]
                ),
                "interval": [float(lower), float(upper)],
            }
            for entry, lower, upper in zip(shown, low, high, strict=True)
        ],
    }
