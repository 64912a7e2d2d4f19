"""The compiled loops.

Each kernel is serial, releases the GIL, and is compiled or read from the disk cache when it is
first named, so that importing the package does not import numba.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "sweep": "sweeping",
    "score": "scoring",
    "sweep_patterns": "pattern_sweeping",
    "score_patterns": "pattern_scoring",
    "estimate": "parameters",
    "factorize": "parameters",
    "first_collapsed": "parameters",
    "is_off_centre": "parameters",
    "nearest": "seeds",
    "own_distances": "centroids",
    "reassign": "centroids",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    kernel = globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return kernel
