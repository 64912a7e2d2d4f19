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
from .cache import KernelCache, folders, log
from .internals import attach, dispatcher_of

if numba.config.DISABLE_JIT:
    raise GMMError(
        "NUMBA_DISABLE_JIT is set, but this package's kernels exist only as compiled code. Remove "
        "that variable from the environment, or set it to 0."
    )

_NOT_KEPT = "every new process repeats it. To keep it, set NUMBA_CACHE_DIR to a writable folder"
_SIGNATURES: dict[Any, Any] = {}
_announced: list[str] = []


def frozen(ndim: int, layout: str = "C", dtype: Any = types.float64) -> Any:
    """Return the type of a read-only array; a writable one is accepted in its place."""
    return types.Array(dtype, ndim, layout, readonly=True)


VECTOR = frozen(1)
MATRIX = frozen(2)
STACK = frozen(3)
ROWS = frozen(2, "A")
OUTPUTS = (types.float64[::1], types.float64[:, ::1], types.float64[:, :, ::1])
"""A vector, a matrix and a stack to write to."""


def kernel(signature: Any, *, by_address: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Mark an entry point, which `compile_kernel` will compile for exactly this signature.

    It must write to arrays that it is given. To return one, numba calls back into Python, where
    Ctrl-C would turn into a SystemError. Python cannot call one that is called `by_address`.
    """

    def mark(function: Callable[..., Any]) -> Any:
        dispatcher = dispatcher_of(function, allocates=True, no_cpython_wrapper=by_address)
        _SIGNATURES[dispatcher] = signature
        return dispatcher

    return mark


def is_cached(dispatcher: Any) -> bool:
    """Return whether a kernel needs no compiling."""
    signature = _SIGNATURES.get(dispatcher)
    return signature is None or KernelCache(dispatcher).read(signature) is not None


def compile_kernel(dispatcher: Any) -> Any:
    """Compile a kernel, or read it from the disk cache, and return it."""
    if dispatcher in _SIGNATURES:
        attach(dispatcher, KernelCache(dispatcher))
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
    if _announced:
        return
    _announced.append(wait)
    _, folder = folders()
    fate = "the result is kept" if folder else _NOT_KEPT
    level = logging.WARNING if is_watched(sys.stderr) else logging.INFO
    log.log(level, "Compiling for this machine. %s, and %s.", wait, fate)


def allocator(function: Callable[..., Any]) -> Any:
    """Mark a function that only kernels call, and that makes arrays."""
    return dispatcher_of(function, allocates=True, no_cpython_wrapper=True)


def helper(function: Callable[..., Any]) -> Any:
    """Mark a function that only kernels call. It makes no arrays, so it counts no references."""
    return dispatcher_of(function, allocates=False, no_cpython_wrapper=True)


def inlined(function: Callable[..., Any]) -> Any:
    """Mark a helper of an innermost loop, whose call would cost as much as its work."""
    return dispatcher_of(function, allocates=False, no_cpython_wrapper=True, forceinline=True)
