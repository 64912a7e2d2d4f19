"""numba's private interface, for compiling, storing and finding machine code.

The only other private uses are the code generators of `calls.py` and `simd.py`, which take numba's
`cgutils` and its code-generation context.
"""

import pickle
from collections.abc import Callable
from typing import Any

import numba
from numba.misc.appdirs import user_cache_dir

USER_CACHE = user_cache_dir("numba", appauthor=False)


def dispatcher_of(function: Callable[..., Any], allocates: bool, **options: bool) -> Any:
    """Return the function that numba will compile. Unless it allocates, it counts no references."""
    # No fastmath: the arithmetic happens in the order written, and NaN behaves.
    common = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return numba.njit(_nrt=allocates, **common, **options)(function)


def entry_address(dispatcher: Any) -> int:
    """Return where the machine code of a function with one signature begins."""
    [compiled] = dispatcher.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def processor(dispatcher: Any) -> Any:
    """Return what tells the processors apart for which a function may be compiled."""
    return dispatcher.targetctx.codegen().magic_tuple()


def serialized(compiled: Any) -> bytes:
    """Return machine code as bytes."""
    return numba.core.serialize.dumps(compiled._reduce())


def restored(code: bytes, context: Any) -> Any:
    """Return the machine code that was serialized."""
    from numba.core.runtime import rtsys

    # numba's own cache would first import its whole compiler and scipy.linalg, which doubles the
    # start-up time. Finished machine code needs only the memory manager.
    rtsys.initialize(context)
    return numba.core.compiler.CompileResult._rebuild(context, *pickle.loads(code))


def attach(dispatcher: Any, cache: Any) -> None:
    """Have numba call `cache.load_overload` before it compiles, and `save_overload` afterwards."""
    dispatcher._cache = cache
