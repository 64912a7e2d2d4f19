"""The compiled loops, as ``kernels.name``.

Each kernel is serial, releases the GIL, and is compiled or read from the disk cache when it is
first named, so that importing the package does not import numba.
"""

import logging  # noqa: F401  # First, so that a fork takes its lock after ours, as loading does.
import os
import sys
import threading
from collections.abc import Callable, Collection
from functools import cache
from importlib import import_module
from typing import Any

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


def _marked(name: str) -> Any:
    import_module("numpy.ma")  # numba would import it in a kernel's first call, without a lock.
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with _loading:
        kernel = globals()[name] = import_module(f"{__name__}.jit").compile_kernel(_marked(name))
    return kernel


@cache
def address(name: str) -> int:
    """Return where a kernel's machine code begins, so that another kernel can call it."""
    [compiled] = __getattr__(name).overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def expect(names: Collection[str], cores: Callable[[], int]) -> None:
    """Compile side by side those of these kernels that the disk cache lacks."""
    if _expected.issuperset(names):
        return
    with _loading:
        jit = import_module(f"{__name__}.jit")
        lacking = {name for name in names if jit.is_cached(_marked(name)) is False}
        groups = (" ".join(n for n in own.split() if n in lacking) for own in _KERNELS_OF.values())
        if len(work := list(filter(None, groups))) > 1:
            count = 1 if getattr(sys, "frozen", False) else min(cores(), len(work))
            jit.announce(f"On {count} of its cores that takes 10 to 40 seconds")
            import_module(f"{__name__}.workers").share_out(__getattr__, work, count - 1)
        _expected.update(names)
