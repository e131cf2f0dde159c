"""Designing a chain for a wanted stationary distribution, by Metropolis-Hastings."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from chains.errors import InputError
from chains.markov.cells import number
from chains.markov.chain import MarkovChain, rows_of, shares, without_loops
from chains.markov.sizes import check_dense_size
from chains.markov.words import named_weights

PROPOSALS = ("line", "ring", "any")


def metropolis_hastings(
    wanted: Sequence[float] | np.ndarray, states: Iterable[object] | None = None, proposal: Any = "line"
) -> MarkovChain:
    """Propose a move from i to j, and accept it with probability min(1, π(j) Q(j,i) / (π(i) Q(i,j))).

    `proposal` is a transition matrix, or "line" or "ring" for a step to either neighbour, or "any".
    """
    weights = shares(np.asarray(wanted, dtype=float), len(wanted))
    proposer = MarkovChain(
        _proposal(proposal, len(weights)) if isinstance(proposal, str) else proposal, states
    )
    if len(proposer) != len(weights):
        raise InputError(
            f"The proposal has {len(proposer)} states; give one for each of the {len(weights)} weights."
        )
    offers = without_loops(proposer.matrix)
    sources, targets = rows_of(offers), offers.indices
    moves = offers.copy()
    if offers.nnz:
        with np.errstate(divide="ignore", invalid="ignore"):
            # fmin passes over the 0/0 between two unwanted states, so that the chain can leave them.
            moves.data = np.fmin(offers.data, weights[targets] * offers[targets, sources] / weights[sources])
    refused = offers.copy()
    refused.data = np.where(offers.data - moves.data > 1e-15 * offers.data, offers.data - moves.data, 0)
    staying = proposer.matrix.diagonal() + refused.sum(axis=1)
    chain = MarkovChain(moves + sparse.diags_array(staying), proposer.states)
    if chain.structure.closed.sum() > 1:
        raise InputError(
            "These proposals cannot carry the chain between all the wanted states, as when a weight of 0 "
            "lies between them; propose any state, or give every state some weight."
        )
    if not chain.structure.has_limit:
        lazy = (chain.matrix + sparse.eye_array(len(chain))) / 2
        return MarkovChain(
            lazy, chain.states, ["The chain stays put half the time, or it would be periodic."]
        )
    return chain


def design(text: str, proposal: str = "line") -> MarkovChain:
    """From typed shares, with names ("low: 1, high: 3") or without ("1, 3")."""
    bare = re.split(r"[\s;]+|,(?!\d)" if re.search(r"[\s;]", text.strip()) else ",", text.strip())
    typed = [number(cell) for cell in bare if cell]
    if None not in typed:
        return metropolis_hastings(np.array(typed), None, proposal)
    wanted = named_weights(text)
    return metropolis_hastings(list(wanted.values()), wanted, proposal)


def _proposal(name: str, size: int) -> Any:
    if name not in PROPOSALS:
        raise InputError(f"There is no proposal “{name}”; choose line, ring or any.")
    if name == "any":
        check_dense_size(size)
        return np.full((size, size), 1 / size)
    sources = np.tile(np.arange(size), 2)
    targets = sources + np.repeat([-1, 1], size)
    targets = targets % size if name == "ring" else targets.clip(0, size - 1)
    return sparse.csr_array((np.full(2 * size, 0.5), (sources, targets)), shape=(size, size))
