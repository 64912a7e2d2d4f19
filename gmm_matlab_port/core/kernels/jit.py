"""How kernels are compiled and cached. Every use of numba's internals is in this file."""

import contextlib
import hashlib
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

_log = logging.getLogger("gmm_matlab_port.compiler")

_SOURCE_DIGEST = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()

# No fastmath: the arithmetic happens in the order written, and NaN behaves.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def frozen(ndim: int, layout: str = "C", dtype: Any = types.float64) -> Any:
    """Return the type of a read-only array; a writable one is accepted in its place."""
    return types.Array(dtype, ndim, layout, readonly=True)


VECTOR, MATRIX, STACK = frozen(1), frozen(2), frozen(3)
ROWS = frozen(2, "A")
OUTPUTS = (types.float64[::1], types.float64[:, ::1], types.float64[:, :, ::1])
"""A vector, a matrix and a stack to write to."""


class _KernelCache(FunctionCache):
    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # numba's own key misses an edit to a callee in another file.
        return (*super()._index_key(sig, codegen), _SOURCE_DIGEST)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import its whole compiler and scipy.linalg, which doubles the
        # start-up time. Finished machine code needs only the memory manager.
        rtsys.initialize(target_context)
        compiled = self._load_overload(sig, target_context)
        if compiled is None:
            _log.info("Compiling for this machine. This happens once and takes a few seconds.")
        return compiled


def kernel(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Compile an entry point for exactly one signature, through the disk cache.

    It must write to arrays that it is given. To return one, numba calls back into Python, where
    Ctrl-C would turn into a SystemError.
    """

    def compile_now(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**_OPTIONS)(function)
        with contextlib.suppress(RuntimeError):  # No folder is writable: compile in each process.
            dispatcher._cache = _KernelCache(function)
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher

    return compile_now


def allocator(function: Callable[..., Any]) -> Any:
    """Mark a function that only kernels call, and that makes arrays."""
    return numba.njit(no_cpython_wrapper=True, _nrt=True, **_OPTIONS)(function)


def helper(function: Callable[..., Any]) -> Any:
    """Mark a function that only kernels call. It makes no arrays, so it counts no references."""
    return numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Mark a helper of an innermost loop, whose call would cost as much as its work."""
    return numba.njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **_OPTIONS)(function)
