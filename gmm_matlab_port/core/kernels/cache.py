"""The disk cache of compiled kernels. Every use of numba's private interface is in this file.

The cache only saves time. Whatever goes wrong with it, from a damaged file or a full disk to a
change in numba, the kernel is compiled instead.
"""

import hashlib
import logging
import pickle
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba

_log = logging.getLogger("gmm_matlab_port.compiler")

# numba's own stamp misses an edit to a callee in another file.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_STAMP = hashlib.sha256(_SOURCES + numba.__version__.encode()).digest()


@contextmanager
def _optional(action: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        _log.debug("Could not %s the cache of compiled code.", action, exc_info=True)


class _CheckedFiles:
    """A file for each signature and processor. Damaged code may still run, hence a checksum."""

    def __init__(self, stem: Path) -> None:
        self._stem = stem

    def _path(self, key: Any) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key[:2]).encode()).hexdigest()[:8]}.nbc")

    def read(self, key: Any) -> bytes | None:
        content = self._path(key).read_bytes() if self._path(key).exists() else b""
        checksum, code = content[: len(_STAMP)], content[len(_STAMP) :]
        return code if checksum == hashlib.sha256(_STAMP + code).digest() else None

    def load(self, key: Any) -> Any:
        return (code := self.read(key)) and pickle.loads(code)

    def save(self, key: Any, compiled: Any) -> None:
        code = numba.core.serialize.dumps(compiled)
        draft = self._path(key).with_suffix(f".{secrets.token_hex(6)}")
        try:
            draft.write_bytes(hashlib.sha256(_STAMP + code).digest() + code)
            draft.replace(self._path(key))
        finally:
            draft.unlink(missing_ok=True)


def attach_cache(dispatcher: Any, signature: Any) -> bool | None:
    """Give a numba function the cache. Return whether it is in there, or None if there is none."""
    with _optional("open"):
        from numba.core.caching import FunctionCache
        from numba.core.runtime import rtsys

        class KernelCache(FunctionCache):
            def load_overload(self, *args: Any) -> Any:
                with _optional("read"):
                    # numba would first import its whole compiler and scipy.linalg, which doubles
                    # the start-up time. Finished machine code needs only the memory manager.
                    rtsys.initialize(args[1])
                    return self._load_overload(*args)
                return None

            def save_overload(self, *args: Any) -> None:
                with _optional("write"):
                    super().save_overload(*args)

        cache = KernelCache(dispatcher.py_func)
        files = cache._cache_file = _CheckedFiles(Path(cache.cache_path, cache._impl.filename_base))
        dispatcher._cache = cache
        return files.read(cache._index_key(signature, dispatcher.targetctx.codegen())) is not None
    return None
