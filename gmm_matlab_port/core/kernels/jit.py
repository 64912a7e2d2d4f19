"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types

from ...errors import GMMError
from .cache import attach_cache

if numba.config.DISABLE_JIT:
    raise GMMError(
        "NUMBA_DISABLE_JIT is set, but this package's kernels exist only as compiled code. Remove "
        "that variable from the environment, or set it to 0."
    )

# No fastmath: the arithmetic happens in the order written, and NaN behaves.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


_SIGNATURES: dict[Any, Any] = {}


def frozen(ndim: int, layout: str = "C", dtype: Any = types.float64) -> Any:
    """Return the type of a read-only array; a writable one is accepted in its place."""
    return types.Array(dtype, ndim, layout, readonly=True)


VECTOR, MATRIX, STACK = frozen(1), frozen(2), frozen(3)
ROWS = frozen(2, "A")
OUTPUTS = (types.float64[::1], types.float64[:, ::1], types.float64[:, :, ::1])
"""A vector, a matrix and a stack to write to."""


def kernel(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Mark an entry point, which `compile_kernel` will compile for exactly this signature.

    It must write to arrays that it is given. To return one, numba calls back into Python, where
    Ctrl-C would turn into a SystemError.
    """

    def mark(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**_OPTIONS)(function)
        _SIGNATURES[dispatcher] = signature
        return dispatcher

    return mark


def compile_kernel(dispatcher: Any) -> Any:
    """Compile a kernel, or read it from the disk cache, and return it."""
    if (signature := _SIGNATURES.pop(dispatcher, None)) is not None:
        attach_cache(dispatcher)
        dispatcher.compile(signature)
        dispatcher.disable_compile()
    return dispatcher


def allocator(function: Callable[..., Any]) -> Any:
    """Mark a function that only kernels call, and that makes arrays."""
    return numba.njit(no_cpython_wrapper=True, _nrt=True, **_OPTIONS)(function)


def helper(function: Callable[..., Any]) -> Any:
    """Mark a function that only kernels call. It makes no arrays, so it counts no references."""
    return numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Mark a helper of an innermost loop, whose call would cost as much as its work."""
    return numba.njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **_OPTIONS)(function)
