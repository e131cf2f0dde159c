import numpy as np
import pytest

import chains


@pytest.mark.parametrize("order", [0, 1, 2, 3])
def test_the_order_of_a_known_source_is_found(order):
    rng = np.random.default_rng(order)
    table = rng.dirichlet([0.3] * 4, size=4**order).cumsum(axis=1)
    state, letters = 0, []
    for draw in rng.random(20_000):
        letters.append(int(np.searchsorted(table[state], draw)))
        state = (state * 4 + letters[-1]) % 4**order
    choice = chains.choose("".join("acgt"[letter] for letter in letters), unit="char", split="text")
    assert choice.settings.order == order
    assert all(len(bits) > order + 1 for bits in choice.curve.values())


def test_too_little_text_gets_a_remedy():
    with pytest.raises(chains.InputError, match="set the order yourself"):
        chains.choose("One line.")
