"""Spreading kernels over the cores. numba's own `parallel=True` is unsafe under threads and fork."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stream(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on every core, in order. Work not yet begun is dropped when the caller stops reading."""
    items = list(items)
    if len(items) < 2 or cores() == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(cores()) as pool:
        yield from pool.map(function, items)


def spread(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """All the results of `stream`."""
    return list(stream(function, items))


def slices(start: int, stop: int, least: int = 50_000) -> list[tuple[int, int]]:
    """Cut a range into a part for each core, unless that would leave a part under `least` long."""
    parts = max(1, min(cores(), (stop - start) // least))
    return list(pairwise(start + (stop - start) * part // parts for part in range(parts + 1)))
