"""The compiled loops.

Each kernel is serial, releases the GIL, and is compiled or read from the disk cache when it is
first named, so that importing the package does not import numba.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "sweep_rows": "sweep",
    "score_rows": "score",
    "sweep_patterns": "missing_sweep",
    "score_patterns": "missing_score",
    "score_marginals": "missing_marginals",
    "estimate": "m_step",
    "factorize": "m_step",
    "is_off_centre": "m_step",
    "free_shapes": "projections",
    "equal_shapes": "projections",
    "spheres": "projections",
    "own_axes": "rotations",
    "common_axes": "rotations",
    "raise_to_floor": "floor",
    "expected_loss": "floor",
    "information_metric": "squarem",
    "extrapolate": "squarem",
    "excess_log_density": "resolution",
    "nearest": "seeds",
    "own_distances": "kmeans",
    "reassign": "kmeans",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    kernel = globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return kernel
