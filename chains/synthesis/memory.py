"""Bounded memory of what was worked out for recent requests, so that changing one control is quick."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
from cachetools import LRUCache, cached
from cachetools.keys import hashkey

Maker = TypeVar("Maker", bound=Callable[..., Any])

_BYTES = 1_000_000_000  # Enough for a class, each with the chain of a novel.
_FEWEST, _MOST = 16, 2_000  # One request's parts stay together however large they are.


def _weigh(made: Any) -> int:
    """The bytes of its own arrays. What else it refers to is remembered, and weighed, apart."""

    def held(parts: Any) -> int:
        if isinstance(parts, tuple):
            return sum(map(held, parts))
        return parts.nbytes if isinstance(parts, np.ndarray) else 0

    parts = made if isinstance(made, tuple) else tuple(vars(made).values())
    return min(max(held(parts), _BYTES // _MOST), _BYTES // _FEWEST)


_memory: LRUCache = LRUCache(_BYTES, getsizeof=_weigh)
_latest: LRUCache = LRUCache(8)
_turn = threading.Condition()


def remember(make: Maker) -> Maker:
    return cast(Maker, cached(_memory, partial(hashkey, make), condition=_turn)(make))


def remember_briefly(make: Maker) -> Maker:
    """For what is large and serves one setting of the controls, so that its memory is soon used again."""
    return cast(Maker, cached(_latest, partial(hashkey, make), condition=_turn)(make))


def forget() -> None:
    """Let go of every chain that has generated, for instance because its file is to be deleted."""
    with _turn:
        _memory.clear()
        _latest.clear()
