"""Compiled loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first call, keep the code on disk, and let other threads run meanwhile."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be taken in any order, and so several terms at a time."""
    return kernel(function, fastmath={"reassoc"})


def _count_bits(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


count_bits: Any = intrinsic(_count_bits)
"""For kernels: how many bits of an integer are set. numba has no `np.bitwise_count`."""
