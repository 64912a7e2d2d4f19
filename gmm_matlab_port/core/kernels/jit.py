"""How kernels are compiled."""

import gc
import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, get_args, get_origin

import numba
from numba import types

from ...errors import GMMError, is_watched
from ..arrays import Floats, Ints
from .cache import KernelCache, folders, log
from .internals import attach, dispatcher_of
from .records import Words

if numba.config.DISABLE_JIT:
    raise GMMError(
        "NUMBA_DISABLE_JIT is set, but this package's kernels exist only as compiled code. Remove "
        "that variable from the environment, or set it to 0."
    )

_NOT_KEPT = "every new process repeats it. To keep it, set NUMBA_CACHE_DIR to a writable folder"
_NUMBERS = {None: types.void, bool: types.boolean, int: types.int64, float: types.float64}
_ENTRIES = {Floats: types.float64, Ints: types.int64, Words: types.uint32}
_SIGNATURES: dict[Any, Any] = {}
_announced: list[str] = []


def _numba_type(annotation: Any) -> Any:
    """Return numba's type for a number, a tuple, or an array or a record of `records.py`."""
    if annotation in _NUMBERS:
        return _NUMBERS[annotation]
    if get_origin(annotation) is tuple:
        return types.Tuple(list(map(_numba_type, get_args(annotation))))
    if isinstance(annotation, type):
        fields = annotation.__annotations__.values()
        return types.NamedTuple(list(map(_numba_type, fields)), annotation)
    array, ndim, *traits = get_args(annotation)
    layout = "A" if "strided" in traits else "C"
    return types.Array(_ENTRIES[array], ndim, layout, readonly="written" not in traits)


def signature_of(*annotations: Any) -> Any:
    """Return numba's signature for the annotations of the arguments, and last of the result."""
    *arguments, result = map(_numba_type, annotations)
    return result(*arguments)


def kernel(function: Callable[..., Any], signature: Any = None, by_address: bool = False) -> Any:
    """Mark an entry point, which `compile_kernel` will compile for exactly its annotations.

    One that other kernels call takes its `signature` from `calls.py` instead, so that both sides
    agree. Python cannot call one that is called only `by_address`.

    It must write to arrays that it is given. To return one, numba calls back into Python, where
    Ctrl-C would turn into a SystemError.
    """
    dispatcher = dispatcher_of(function, allocates=True, no_cpython_wrapper=by_address)
    _SIGNATURES[dispatcher] = signature or signature_of(*function.__annotations__.values())
    return dispatcher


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
