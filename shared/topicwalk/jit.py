"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    return numba.njit(cache=True, **_OPTIONS)(function)


def leaf(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that allocates nothing, and so can skip counting references to its arrays.

    That counting would cost more than the work itself in a function called once per token.
    """
    return numba.njit(cache=True, _nrt=False, **_OPTIONS)(function)


def inner(function: Callable[..., Any]) -> Callable[..., Any]:
    """A leaf that only kernels may call. With no entry from Python it compiles much faster."""
    return numba.njit(_nrt=False, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
