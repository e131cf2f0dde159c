"""Compiled loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import its whole compiler, which takes a third of a short command's time."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first call, keep the code on disk, and let other threads run meanwhile."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be taken in any order, and so several terms at a time."""
    return kernel(function, fastmath={"reassoc"})


def _count_bits(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


count_bits: Any = intrinsic(_count_bits)
"""For kernels: how many bits of an integer are set. numba has no `np.bitwise_count`."""
