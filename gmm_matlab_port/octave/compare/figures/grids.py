"""Whether two images, surfaces or sets of contours have the same values."""

from typing import Any

import numpy as np

from ..differences import Comparer
from .marks import NEAR, Grid

# Of a grid's range. np.arange leaves out the last step, which a:step:b has.
_LAST_STEP = 1 / 50


def grid_difference(theirs: Grid, ours: Grid, comparer: Comparer) -> str:
    """Return how two grids differ, in what both sides give."""
    has_axes = theirs.x is not None and ours.x is not None
    if has_axes and (theirs.has_open_range or theirs.values.shape != ours.values.shape):
        return _interpolated_difference(theirs, ours)
    for name, first, second in zip(("values", "x", "y", "levels"), theirs, ours, strict=False):
        if first is not None and second is not None:
            for finding in comparer.findings(f"the grid's {name}", first, second):
                return str(finding)
    return ""


def _have_same_ends(theirs: Any, ours: Any) -> bool:
    slack = _LAST_STEP * np.ptp(theirs)
    return np.allclose((theirs.min(), theirs.max()), (ours.min(), ours.max()), 0, slack)


def _interpolated_difference(theirs: Any, ours: Any) -> str:
    """Compare grids with other nodes, at those of the reference."""
    from scipy.interpolate import RegularGridInterpolator

    try:
        nodes = (ours.y[:, 0], ours.x[0])
        surface = RegularGridInterpolator(nodes, ours.values, method="cubic", bounds_error=False)
    except ValueError:
        return "the grids have other nodes."
    found = surface((theirs.y, theirs.x))
    errors = np.abs(found - theirs.values)
    has_same_range = all(map(_have_same_ends, (theirs.x, theirs.y), (ours.x, ours.y)))
    if np.isfinite(errors).mean() < 0.5 or not (has_same_range or theirs.has_open_range):
        return "the grids cover other ranges."
    worst = np.unravel_index(np.nanargmax(errors), errors.shape)
    if errors[worst] <= NEAR * np.ptp(ours.values):
        return ""
    return (
        f"at ({theirs.x[worst]:.6g}, {theirs.y[worst]:.6g}) the height is "
        f"{theirs.values[worst]:.6g} in the reference, and {found[worst]:.6g} in Python."
    )
