"""The compiled loops, as ``kernels.name``.

Each kernel is serial, releases the GIL, and is compiled or read from the disk cache when it is
first named, so that importing the package does not import numba.
"""

import logging  # First, so that a fork takes its lock after ours, as loading does.
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from typing import Any

from ...errors import GMMError

LANES = 8
"""The doubles that one instruction serves. Some kernels take rows in multiples of it."""

# The slowest to compile come first, so that processes which share them out end together.
_KERNELS_OF = {
    "factors": "few_factors",
    "missing_sweep": "sweep_patterns",
    "rotations": "own_axes common_axes",
    "sweep": "sweep_rows",
    "missing_score": "score_patterns",
    "floor": "project_above_floor",
    "m_step": "is_off_centre estimate factorize constrain",
    "kmeans": "reassign own_distances nearest",
    "squarem": "accelerate",
    "em": "iterate",
    "projections": "free_shapes equal_shapes spheres",
    "score": "score_rows",
    "draws": "find_bins deal_rows",
    "gamma": "fill_gammas",
    "legacy": "seed_lagged fill_legacy",
    "missing_marginals": "score_marginals",
    "permutations": "sort_uniforms select_in_order shuffle draw_from_pool",
    "resolution": "excess_log_density",
    "smoothing": "sum_bells",
    "twister": "seed_state fill_uniforms",
    "ziggurat": "fill_normals",
}
_MODULE_OF = {name: module for module, names in _KERNELS_OF.items() for name in names.split()}

_expected: set[str] = set()
_loading = threading.RLock()
if hasattr(os, "register_at_fork"):
    # A child that is forked while another thread loads would wait for that thread for ever.
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


def _module(name: str) -> Any:
    return import_module(f"{__name__}.{name}")


def _marked(name: str) -> Any:
    import_module("numpy.ma")  # numba would import it in a kernel's first call, without a lock.
    return getattr(_module(_MODULE_OF[name]), name)


def load(name: str) -> Any:
    """Compile a kernel or read it, without waiting for other processes."""
    return _module("jit").compile_kernel(_marked(name))


@contextmanager
def _using_numba() -> Iterator[None]:
    """Let in one thread at a time, and put a failure of numba in one sentence."""
    try:
        with _loading:
            yield
    except (GMMError, MemoryError):
        raise
    except Exception as error:
        logging.getLogger("gmm_matlab_port.compiler").debug("numba failed.", exc_info=True)
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        raise GMMError(
            f"numba could not compile this package's kernels ({cause}). Run `pip install "
            "gmm_matlab_port` again, which installs a version of numba that is known to work."
        ) from None


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    expect([name], lambda: 1)
    with _using_numba():
        kernel = globals()[name] = load(name)
    return kernel


@lru_cache
def address(name: str) -> int:
    """Return where a kernel's machine code begins, so that another kernel can call it."""
    with _using_numba():
        return _module("internals").entry_address(__getattr__(name))


def _lacking(names: Collection[str]) -> list[str]:
    """Return the kernels that need compiling, as one string of names for each file."""
    lacking = {name for name in names if not _module("jit").is_cached(_marked(name))}
    groups = (" ".join(n for n in own.split() if n in lacking) for own in _KERNELS_OF.values())
    return list(filter(None, groups))


def expect(names: Collection[str], cores: Callable[[], int]) -> None:
    """Compile side by side those of these kernels that the disk cache lacks."""
    if _expected.issuperset(names):
        return
    with _using_numba():
        if groups := _lacking(names):
            _, folder = _module("cache").folders()
            can_share = folder and not getattr(sys, "frozen", False)
            count = cores() if can_share else 1
            wait = "10 to 40 seconds" if groups[1:] else "a few seconds for each new kind of call"
            _module("jit").announce(f"It takes {wait}")
            with _module("cache").locked():
                groups = _lacking(names)  # Another process may have compiled them meanwhile.
                _module("workers").share_out(load, groups, min(count, len(groups)) - 1)
        _expected.update(names)
