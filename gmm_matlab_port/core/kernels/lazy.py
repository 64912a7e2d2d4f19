"""Loading a module of kernels at its first use, so that importing the package stays quick."""

import logging  # noqa: F401  # First, so that a fork takes its lock after ours, as loading does.
import os
import threading
from functools import cache
from importlib import import_module
from typing import Any

_loading = threading.RLock()
if hasattr(os, "register_at_fork"):
    # A child that is forked while another thread loads would wait for that thread for ever.
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


@cache
def compiled(module: str) -> Any:
    """Return the module of this name, with its kernels compiled or read from the disk cache."""
    with _loading:
        import_module("numpy.ma")  # numba would import it in a kernel's first call, without a lock.
        return import_module(f"{__package__}.{module}")
