"""Numba's compiler, with a cache that is quick to read."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_TESTED_NUMBA = "0.68."  # that of the envs; the next class reaches into its internals


class _QuickCache(FunctionCache):
    """Numba's own first loads the whole compiler and SciPy's BLAS, which takes longer than a small cell's fits do.

    Our loops call only its memory manager. On a miss, compiling loads the rest.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def cached_jit(function: Function, **options: Any) -> Function:
    loop = numba.njit(cache=True, **options)(function)
    if numba.__version__.startswith(_TESTED_NUMBA):
        loop._cache = _QuickCache(function)
    return cast(Function, loop)
