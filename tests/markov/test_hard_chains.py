"""Chains on which a small residual is not a small error."""

import numpy as np
import pytest
from scipy import sparse

from chains import InputError, markov
from chains.markov import MarkovChain, elimination
from chains.markov.answers import answer
from chains.markov.transience import Transience
from tests.markov.random_chains import circulation, expander


def two_towns(size, coupling):
    """Leaving the second is three times as easy, so the first holds 3/4."""
    bridge = sparse.csr_array(([coupling, 3 * coupling], ([0, size], [size, 0])), shape=(2 * size,) * 2)
    return MarkovChain.from_weights(
        sparse.block_diag([circulation(size), circulation(size, seed=1)]) + bridge
    )


def drift(size, up):
    weights = sparse.diags_array([up, 1 - up], offsets=[1, -1], shape=(size, size)).tolil()
    weights[0, 0], weights[-1, -1] = 1 - up, up
    return weights


@pytest.mark.parametrize("size", [5, 400, 1_200])
@pytest.mark.parametrize("coupling", [1e-12, 1e-40])
def test_nearly_decomposable(size, coupling):
    expected = np.repeat([0.75, 0.25], size) / size
    assert two_towns(size, coupling).stationary.weights == pytest.approx(expected, rel=1e-10, abs=0)


def test_nearly_decomposable_and_too_large_to_eliminate_says_it_is_an_estimate(monkeypatch):
    monkeypatch.setattr(elimination, "LARGEST_CORE", 100)
    monkeypatch.setattr(elimination, "LARGEST_FILL", 0)
    chain = two_towns(1_500, 1e-13)
    assert chain.stationary.weights[:1_500].sum() == pytest.approx(0.75, rel=1e-9)
    assert "estimate" in answer(chain, "long_run")["accuracy"]


def test_the_study_shows_a_small_residual_with_a_wrong_answer():
    chain = markov.preset("two-towns")
    power, *_, gth = markov.compare_methods(chain, np.arange(4))
    assert power.residual < 1e-14 < 0.4 < power.error
    assert gth.weights == pytest.approx([3 / 8, 3 / 8, 1 / 8, 1 / 8], rel=1e-13)
    assert markov.spectral_gap(chain).quality == "at most"


@pytest.mark.parametrize("reversible", [True, False])
def test_shares_that_span_more_than_floating_point(reversible):
    weights = drift(5_000, 0.9)
    if not reversible:
        weights[2, 0] = 0.5
    found = MarkovChain.from_weights(weights).stationary
    assert found.weights[::-1][:100] == pytest.approx(8 / 9 * (1 / 9) ** np.arange(100), rel=1e-11, abs=0)
    assert found.weights.min() >= 0


def test_a_long_slow_cycle():
    size = 20_000
    leaving = np.random.default_rng(0).uniform(1e-6, 1, size)
    forward = sparse.csr_array((leaving, (np.arange(size), np.roll(np.arange(size), -1))))
    chain = MarkovChain(forward + sparse.diags_array(1 - leaving))
    assert chain.stationary.weights == pytest.approx(1 / leaving / np.sum(1 / leaving), rel=1e-8, abs=0)


def test_hitting_times_on_a_long_slow_walk():
    size = 10_000
    states = np.arange(size)
    found = markov.hitting(MarkovChain(drift(size, 0.5)), size - 1)
    assert found.steps == pytest.approx(size * (size - 1) - states * (states + 1), rel=1e-11)


def test_a_wait_beyond_floating_point_is_not_called_infinite():
    with pytest.raises(InputError, match="finite but over"):
        markov.hitting(MarkovChain(drift(1_000, 0.1)), 999)


def test_a_large_periodic_chain():
    half = circulation(1_500)
    chain = MarkovChain.from_weights(sparse.block_array([[None, half], [half, None]]))
    assert list(chain.structure.periods) == [2]
    assert np.abs(chain.stationary.weights - 1 / 3_000).sum() <= chain.stationary.error < 1e-9


@pytest.mark.parametrize("left", [False, True])
@pytest.mark.parametrize("patience", [8, 15, 150])
def test_the_error_bound_of_iteration_holds_even_when_cut_short(left, patience):
    system = Transience(MarkovChain.from_weights(expander(600)).matrix, np.arange(5, 600))
    values = np.random.default_rng(1).random(595)
    found, truth = system.iterate(values, left, patience), system.eliminate(values, left).values
    norm = 1 if left else np.inf
    assert np.linalg.norm(found.values - truth, norm) / np.linalg.norm(found.values, norm) <= found.error < 1


def test_the_gap_of_a_walk_whose_eigenvalues_are_ill_conditioned():
    expected = 1 - 2 * np.sqrt(0.09) * np.cos(np.pi / 300)
    assert markov.spectral_gap(MarkovChain(drift(300, 0.9))).value == pytest.approx(expected)


def test_a_large_chain_gives_mixing_figures_as_estimates():
    found = answer(MarkovChain.from_weights(expander(1_200)), "mixing")
    assert (found["spectral_gap"]["quality"], found["mixing_time"]["quality"]) == ("estimate", "at least")
    assert 0.2 < found["spectral_gap"]["value"] < 0.6
