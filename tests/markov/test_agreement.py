"""Random chains against QuantEcon, networkx and slow, obvious versions."""

import json
from itertools import count

import networkx as nx
import numpy as np
import pytest
import quantecon
from hypothesis import given
from hypothesis import strategies as st

from chains import InputError, markov
from chains.markov import MarkovChain
from chains.markov.answers import QUESTIONS, answer
from chains.markov.cover import simulated_cover_time
from tests.markov.random_chains import expander, small_chains


def in_floats(chain):
    twin = MarkovChain(chain.matrix)
    twin.exact = None
    return twin


@given(small_chains())
def test_structure_and_stationary_distributions(chain):
    peer = quantecon.MarkovChain(chain.matrix.toarray())
    graph = nx.from_scipy_sparse_array(chain.matrix, create_using=nx.DiGraph)
    found = chain.structure
    assert set(map(frozenset, found.classes)) == set(map(frozenset, nx.strongly_connected_components(graph)))
    assert set(map(frozenset, found.closed_classes)) == set(map(frozenset, peer.recurrent_classes))
    assert np.lcm.reduce(found.periods[found.closed]) == peer.period
    expected = np.array(sorted(peer.stationary_distributions, key=lambda vector: np.flatnonzero(vector)[0]))
    assert chain.stationary.vectors == pytest.approx(expected, abs=1e-14)
    assert in_floats(chain).stationary.vectors == pytest.approx(expected, abs=1e-14)
    flows = chain.stationary.exact[:, None] * chain.exact
    assert all(chain.stationary.reversible) == np.array_equal(flows, flows.T)


@pytest.mark.parametrize("size", [100, 700])
def test_larger_stationary_distributions(size):
    chain = MarkovChain.from_weights(expander(size))
    expected = quantecon.gth_solve(chain.matrix.toarray())
    assert np.abs(chain.stationary.weights - expected).sum() <= max(chain.stationary.error, 1e-14) < 1e-9
    for attempt in markov.compare_methods(chain, np.arange(size))[::3]:
        assert attempt.weights == pytest.approx(expected, rel=1e-9, abs=0)


@given(small_chains())
def test_hitting_is_the_sum_over_steps(chain):
    stopped = chain.matrix.toarray()
    stopped[0] = 0
    total, power = np.eye(len(chain)), stopped
    for _ in range(24):
        total, power = total + power @ total, power @ power
    sure = total[:, 0] > 1 - 1e-9
    for found in (markov.hitting(chain, 0), markov.hitting(in_floats(chain), 0)):
        assert found.probabilities.astype(float) == pytest.approx(total[:, 0])
        assert found.steps.astype(float) == pytest.approx(np.where(sure, total[:, 1:].sum(axis=1), np.inf))


@given(small_chains())
def test_the_long_run_is_the_limit_of_the_lazy_chain(chain):
    lazy = MarkovChain((chain.matrix.toarray() + np.eye(len(chain))) / 2)
    assert markov.long_run(chain, 0).values == pytest.approx(markov.power(lazy, 2**30)[0], abs=1e-12)


@given(small_chains(most=5))
def test_cover_time_is_a_hitting_time_of_states_with_memory(chain):
    size = len(chain)
    weights = np.zeros((size << size, size << size))
    for seen in range(1 << size):
        for (source, target), probability in chain.matrix.todok().items():
            weights[seen * size + source, (seen | 1 << target) * size + target] = probability
    expected = markov.hitting(MarkovChain(weights), range(len(weights) - size, len(weights))).steps[size]
    assert float(markov.cover_time(chain, 0).steps) == pytest.approx(float(expected))


def test_a_simulated_cover_time_brackets_the_true_one():
    size = 40
    found = markov.cover_time(MarkovChain(np.full((size, size), 1 / size)), 0)
    low, high = found.interval
    assert found.method == "simulated"
    assert low < size * sum(1 / k for k in range(1, size)) < high < 1.05 * low
    assert simulated_cover_time(markov.preset("blocked-walk"), 10, seed=1).steps == pytest.approx(
        520, rel=0.06
    )


def test_a_walk_takes_each_arrow_as_often_as_it_should():
    chain = markov.preset("web")
    fitted = markov.fit([markov.walk(chain, "1", 100_000, seed=3)])
    order = [fitted.index(state) for state in chain.states]
    assert fitted.matrix.toarray()[np.ix_(order, order)] == pytest.approx(chain.matrix.toarray(), abs=0.02)
    assert fitted.matrix.nnz == chain.matrix.nnz


@given(small_chains().filter(lambda chain: chain.structure.forgets_start))
def test_mixing(chain):
    matrix, settled = chain.matrix.toarray(), chain.stationary.weights
    distances = (np.abs(np.linalg.matrix_power(matrix, n) - settled).sum(axis=1).max() / 2 for n in count())
    assert markov.mixing_time(chain).value == next(
        n for n, far in enumerate(distances) if far <= 0.25 + 1e-13
    )
    second = np.abs(np.linalg.eigvals(matrix - settled)).max()
    assert markov.spectral_gap(chain).value == pytest.approx(1 - second, abs=0.01)


def test_entropy_rate_of_the_weather():
    first = -(0.75 * np.log2(0.75) + 0.25 * np.log2(0.25))
    assert markov.entropy_rates(markov.preset("weather")) == pytest.approx([0.2 * first + 0.8 * 1.5])


@given(st.lists(st.integers(1, 50), min_size=1, max_size=9), st.sampled_from(["line", "ring", "any"]))
def test_a_designed_chain_settles_where_it_was_meant_to(wanted, proposal):
    chain = markov.metropolis_hastings(wanted, proposal=proposal)
    assert chain.structure.ergodic
    assert chain.stationary.reversible == [True]
    assert chain.stationary.weights == pytest.approx(np.array(wanted) / sum(wanted))


def test_designing_around_unwanted_states():
    assert markov.metropolis_hastings([1, 0, 0, 3], proposal="any").stationary.vectors.tolist() == [
        [0.25, 0, 0, 0.75]
    ]
    with pytest.raises(InputError, match="weight of 0"):
        markov.metropolis_hastings([1, 0, 3])


@given(small_chains(most=5))
def test_every_answer_is_json_with_a_sentence(chain):
    for twin in (chain, in_floats(chain)):
        for question in QUESTIONS.keys() - {"estimates"}:
            found = json.loads(json.dumps(answer(twin, question, sequence="1 1", most=3), allow_nan=False))
            assert found["sentence"].endswith(".")
