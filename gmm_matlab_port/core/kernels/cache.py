"""The disk cache of compiled kernels.

The cache only saves time. Whatever goes wrong with it, from a damaged file or a full disk to a
change in numba, the kernel is compiled instead.
"""

import hashlib
import logging
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numba

from . import internals

log = logging.getLogger("gmm_matlab_port.compiler")

_HERE = Path(__file__).parent
# numba's own stamp misses an edit to a callee in another file.
_SOURCES = b"".join(path.read_bytes() for path in sorted(_HERE.glob("*.py")))
_STAMP = hashlib.sha256(_SOURCES + numba.__version__.encode()).digest()
# Longer than any compiling. A process that holds the lock for so long has been suspended.
_MOST_WAITING_SECONDS = 180


@contextmanager
def _optional(action: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        log.debug("Could not %s the cache of compiled code.", action, exc_info=True)


def _short_hash(*values: Any) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:8]


@cache
def folders() -> tuple[list[Path], Path | None]:
    """Return the folders to read, and the one to write to, if any.

    They are `NUMBA_CACHE_DIR`, the installation and the user's cache, as far as the first that can
    be written to.
    """
    own = f"gmm_matlab_port-{_short_hash(_HERE)}"
    places = [_HERE / "__pycache__", Path(internals.USER_CACHE, own)]
    if numba.config.CACHE_DIR:
        places.insert(0, Path(numba.config.CACHE_DIR, own))
    for count, folder in enumerate(places, 1):
        with _optional("open"):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return places[:count], folder
    return places, None


@contextmanager
def locked() -> Iterator[None]:
    """Wait for any other process that compiles, whose results can then be read."""
    from filelock import FileLock

    _, folder = folders()
    with ExitStack() as stack:
        if folder:
            with _optional("lock"):
                stack.enter_context(FileLock(folder / "compiling.lock", _MOST_WAITING_SECONDS))
        yield


class KernelCache:
    """A file for each signature and processor. Damaged code may still run, hence a checksum."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def _file_name(self, signature: Any) -> str:
        processor = internals.processor(self._dispatcher)
        variant = _short_hash(signature, processor, sys.implementation.cache_tag)
        return f"{self._dispatcher.__name__}.{variant}.nbc"

    def read(self, signature: Any) -> bytes | None:
        """Return the serialized code, if some folder has it whole and up to date."""
        readable, _ = folders()
        for folder in readable:
            with _optional("read"):
                content = (folder / self._file_name(signature)).read_bytes()
                code = content[len(_STAMP) :]
                if content.startswith(hashlib.sha256(_STAMP + code).digest()):
                    return code
        return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the compiled function, or None."""
        with _optional("load"):
            code = self.read(signature)
            return code and internals.restored(code, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Write the compiled function, so that no reader sees a part of it."""
        _, folder = folders()
        if not folder:
            return
        with _optional("write"), ExitStack() as stack:
            code = internals.serialized(compiled)
            draft = folder / secrets.token_hex(6)
            stack.callback(draft.unlink, missing_ok=True)
            draft.write_bytes(hashlib.sha256(_STAMP + code).digest() + code)
            draft.replace(folder / self._file_name(signature))
