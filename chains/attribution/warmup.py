"""Compile the kernels ahead of their first use."""

import numpy as np

from chains.attribution import fit
from chains.reading import Text


def warm_up() -> None:
    random = np.random.default_rng(0)
    proses = [" ".join(random.choice(list("abcdefgh"), 60)) for _ in range(5)]
    model = fit(Text(str(n), prose, author=str(n % 2)) for n, prose in enumerate(proses[:4]))
    model.judge(proses[4])
    model.evidence(proses[4])
