"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def leaf(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that allocates nothing, and so can skip counting references to its arrays.

    That counting would cost more than the work itself in a function called once per token.
    """
    return numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function)
