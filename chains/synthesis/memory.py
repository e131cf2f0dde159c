"""Bounded memory of what was worked out for recent requests, so that changing one control is quick."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Maker = TypeVar("Maker", bound=Callable[..., Any])

_caches: list[Any] = []


def remember(most: int) -> Callable[[Maker], Maker]:
    def wrap(make: Maker) -> Maker:
        _caches.append(lru_cache(most)(make))
        return cast(Maker, _caches[-1])

    return wrap


def forget() -> None:
    """Let go of every chain that has generated, for instance because its file is to be deleted."""
    for cache in _caches:
        cache.cache_clear()
