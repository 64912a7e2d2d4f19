"""The compiled loops, as ``kernels.name``.

Each kernel is serial, releases the GIL, and is compiled or read from the disk cache when it is
first named, so that importing the package does not import numba.
"""

import logging  # noqa: F401  # First, so that a fork takes its lock after ours, as loading does.
import os
import threading
from importlib import import_module
from typing import Any

LANES = 8
"""The doubles that one instruction serves. Some kernels take rows in multiples of it."""

_KERNELS_OF = {
    "draws": "find_bins deal_rows",
    "floor": "raise_to_floor expected_loss",
    "gamma": "fill_gammas",
    "kmeans": "reassign own_distances",
    "legacy": "seed_lagged fill_legacy",
    "m_step": "is_off_centre estimate factorize",
    "missing_marginals": "score_marginals",
    "missing_score": "score_patterns",
    "missing_sweep": "sweep_patterns",
    "permutations": "sort_uniforms select_in_order shuffle draw_from_pool",
    "projections": "free_shapes equal_shapes spheres",
    "resolution": "excess_log_density",
    "rotations": "own_axes common_axes",
    "score": "score_rows",
    "seeds": "nearest",
    "smoothing": "sum_bells",
    "squarem": "information_metric extrapolate",
    "sweep": "sweep_rows",
    "twister": "seed_state fill_uniforms",
    "ziggurat": "fill_normals",
}
_MODULE_OF = {name: module for module, names in _KERNELS_OF.items() for name in names.split()}

_loading = threading.RLock()
if hasattr(os, "register_at_fork"):
    # A child that is forked while another thread loads would wait for that thread for ever.
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with _loading:
        import_module("numpy.ma")  # numba would import it in a kernel's first call, without a lock.
        marked = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        kernel = globals()[name] = import_module(f"{__name__}.jit").compile_kernel(marked)
    return kernel
