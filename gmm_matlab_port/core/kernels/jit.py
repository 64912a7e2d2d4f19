"""How kernels are compiled."""

import gc
import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numba
from numba import types

from ...errors import GMMError, is_watched
from .cache import attach_cache

if numba.config.DISABLE_JIT:
    raise GMMError(
        "NUMBA_DISABLE_JIT is set, but this package's kernels exist only as compiled code. Remove "
        "that variable from the environment, or set it to 0."
    )

# No fastmath: the arithmetic happens in the order written, and NaN behaves.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


_SIGNATURES: dict[Any, Any] = {}
_announced: list[str] = []


def frozen(ndim: int, layout: str = "C", dtype: Any = types.float64) -> Any:
    """Return the type of a read-only array; a writable one is accepted in its place."""
    return types.Array(dtype, ndim, layout, readonly=True)


VECTOR, MATRIX, STACK = frozen(1), frozen(2), frozen(3)
ROWS = frozen(2, "A")
OUTPUTS = (types.float64[::1], types.float64[:, ::1], types.float64[:, :, ::1])
"""A vector, a matrix and a stack to write to."""


def kernel(signature: Any, *, by_address: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Mark an entry point, which `compile_kernel` will compile for exactly this signature.

    It must write to arrays that it is given. To return one, numba calls back into Python, where
    Ctrl-C would turn into a SystemError. Python cannot call one that is called `by_address`.
    """

    def mark(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(no_cpython_wrapper=by_address, _nrt=True, **_OPTIONS)(function)
        _SIGNATURES[dispatcher] = signature
        return dispatcher

    return mark


def is_cached(dispatcher: Any) -> bool | None:
    """Return whether a kernel needs no compiling, or None if it does and there is no cache."""
    return dispatcher not in _SIGNATURES or attach_cache(dispatcher, _SIGNATURES[dispatcher])


def compile_kernel(dispatcher: Any) -> Any:
    """Compile a kernel, or read it from the disk cache, and return it."""
    if not is_cached(dispatcher):
        announce("It takes a few seconds for each new kind of call")
    if dispatcher in _SIGNATURES:
        with ExitStack() as stack:
            if gc.isenabled():  # Collecting the compiler's many objects takes a tenth of its time.
                stack.callback(gc.enable)
                gc.disable()
            dispatcher.compile(_SIGNATURES[dispatcher])
        dispatcher.disable_compile()
        del _SIGNATURES[dispatcher]
    return dispatcher


def announce(wait: str) -> None:
    """Say once that there will be a wait. As a warning, it shows even if logging is not set up."""
    if not _announced:
        level = logging.WARNING if is_watched(sys.stderr) else logging.INFO
        _announced.append(f"Compiling for this machine. {wait}, and the result is kept.")
        logging.getLogger("gmm_matlab_port.compiler").log(level, _announced[0])


def allocator(function: Callable[..., Any]) -> Any:
    """Mark a function that only kernels call, and that makes arrays."""
    return numba.njit(no_cpython_wrapper=True, _nrt=True, **_OPTIONS)(function)


def helper(function: Callable[..., Any]) -> Any:
    """Mark a function that only kernels call. It makes no arrays, so it counts no references."""
    return numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Mark a helper of an innermost loop, whose call would cost as much as its work."""
    return numba.njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **_OPTIONS)(function)
