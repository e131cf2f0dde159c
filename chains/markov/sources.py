"""From whatever the user brought to a chain."""

from pathlib import Path

import numpy as np

from chains import limits
from chains.errors import InputError
from chains.markov.cells import WORKBOOKS, read_rows, text_of
from chains.markov.chain import MarkovChain, checked
from chains.markov.estimation import FittedChain, fit, from_sentence
from chains.markov.links import (
    content_of,
    is_matrix_market,
    links_from_rows,
    looks_like_links,
    read_matrix_market,
    scanned_links,
)
from chains.markov.matrices import read_matrix

KINDS = ("auto", "matrix", "edges", "sequences", "sentence")


def read_chain(
    source: Path | bytes | str,
    kind: str = "auto",
    prior: float = 0,
    normalise: bool = False,
    transpose: bool = False,
) -> MarkovChain:
    """`source` is a Path or the content itself. "auto" tells a matrix from an edge list."""
    if kind not in KINDS:
        raise InputError(f"There is no kind of input called “{kind}”; choose from {', '.join(KINDS)}.")
    content = content_of(source)
    if kind == "sentence":
        return from_sentence(text_of(content), prior)
    if kind == "sequences":
        return _read_sequences(content, prior)
    chain = _read_table(content, kind, normalise, transpose)
    if not prior:
        return chain
    if not isinstance(chain, FittedChain):
        raise InputError("A prior needs counts, and these are probabilities or weights; leave it out.")
    return FittedChain(
        chain.counts, chain.states, prior, notes=[f"A prior of {prior:g} was added to every count."]
    )


def _read_table(content: bytes | str, kind: str, normalise: bool, transpose: bool) -> MarkovChain:
    if is_matrix_market(content):
        matrix, states = checked(*read_matrix_market(content))
        weighed = normalise or not np.any(matrix.data % 1)
        return (FittedChain if weighed else MarkovChain)(matrix.T if transpose else matrix, states)
    # With more lines than a matrix may have, it can only be an edge list.
    lines = content.count(b"\n") if isinstance(content, bytes) else content.count("\n")
    long = lines > limits.DENSE_STATES + 50
    links = scanned_links(content) if kind == "edges" or (kind == "auto" and long) else None
    if links is None:
        rows = read_rows(content)
        if kind == "matrix" or (kind == "auto" and not looks_like_links(rows)):
            return read_matrix(rows, normalise, transpose)
        links = links_from_rows(rows)
    weights = links.matrix().T if transpose else links.matrix()
    notes = links.notes() + ["This was read as an edge list."] * (kind == "auto")
    if np.any(np.abs(weights.sum(axis=1) - 1) > 1e-9):
        notes.append("The weights that leave each state were divided by their sum.")
    if links.weights is not None and np.any(links.weights % 1):
        return MarkovChain.from_weights(weights, links.pages, notes)
    return FittedChain(weights, links.pages, notes=notes)


def _read_sequences(content: bytes | str, prior: float) -> FittedChain:
    """A sequence on each line; or one down a single column; or one word whose letters are the states."""
    if not (isinstance(content, bytes) and content.startswith(WORKBOOKS)):
        content = text_of(content)
    runs = [[cell for cell in row.cells if cell] for row in read_rows(content)]
    if any(len(run) > 1 for run in runs):
        return fit(runs, prior)
    if len(runs) == 1:
        return fit(runs[0], prior, ["Each character was read as a state."])
    column = [run[0] for run in runs]
    return fit([column], prior, [f"The column was read as one sequence, beginning with “{column[0]}”."])
