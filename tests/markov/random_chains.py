import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from chains.markov import MarkovChain


@st.composite
def small_chains(draw, most=7):
    """Sparse enough to be reducible or periodic quite often."""
    size = draw(st.integers(1, most))
    weights = np.zeros((size, size))
    for row in weights:
        for column in draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=3)):
            row[column] += draw(st.integers(1, 5))
    return MarkovChain.from_weights(weights)


def expander(size, degree=4, seed=0):
    """The weights of an irreducible chain that mixes quickly."""
    rng = np.random.default_rng(seed)
    targets = rng.integers(size, size=(size, degree))
    targets[:, 0] = np.roll(np.arange(size), -1)
    places = np.repeat(np.arange(size), degree), targets.ravel()
    return sparse.csr_array((rng.random(size * degree) + 0.1, places), shape=(size, size))


def circulation(size, degree=4, seed=0):
    """Equal weight enters and leaves every state, so π is uniform, yet detailed balance fails."""
    rng = np.random.default_rng(seed)
    targets = np.concatenate(
        [np.roll(np.arange(size), -1), *(rng.permutation(size) for _ in range(degree - 1))]
    )
    return sparse.csr_array((np.ones(size * degree), (np.tile(np.arange(size), degree), targets)))
