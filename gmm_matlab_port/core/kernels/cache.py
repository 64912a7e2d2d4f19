"""The disk cache of compiled kernels. Every use of numba's private interface is in this file.

The cache only saves time. Whatever goes wrong with it, from a damaged file or a full disk to a
change in numba, the kernel is compiled instead.
"""

import hashlib
import logging
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_log = logging.getLogger("gmm_matlab_port.compiler")

_SOURCE_DIGEST = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()


@contextmanager
def _optional(action: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        _log.debug("Could not %s the cache of compiled code.", action, exc_info=True)


def attach_cache(dispatcher: Any) -> None:
    """Give a numba function the cache, if that is possible."""
    with _optional("open"):
        from numba.core.caching import FunctionCache
        from numba.core.runtime import rtsys

        class KernelCache(FunctionCache):
            def _index_key(self, *args: Any) -> Any:
                # numba's own key misses an edit to a callee in another file.
                return (*super()._index_key(*args), _SOURCE_DIGEST)

            def load_overload(self, *args: Any) -> Any:
                with _optional("read"):
                    # numba would first import its whole compiler and scipy.linalg, which doubles
                    # the start-up time. Finished machine code needs only the memory manager.
                    rtsys.initialize(args[1])
                    if (compiled := self._load_overload(*args)) is not None:
                        return compiled
                _log.info("Compiling for this machine. It takes seconds, and the result is kept.")
                return None

            def save_overload(self, *args: Any) -> None:
                with _optional("write"):
                    try:
                        super().save_overload(*args)
                    except (EOFError, pickle.UnpicklingError):  # The index is damaged.
                        self.flush()
                        super().save_overload(*args)

        dispatcher._cache = KernelCache(dispatcher.py_func)
