"""Compile the kernels ahead of their first use."""

import numpy as np

from chains.case import hidden
from chains.language.tokens import tokenize


def warm_up() -> None:
    hidden.decode(np.eye(2), 1.0, tokenize("a b " * hidden.BLOCK, lowercase=True).ids)
