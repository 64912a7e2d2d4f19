"""Turning a mixture's draws into rows that the columns can hold."""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.data.columns import ColumnRanges
from ..core.model.mixture import Mixture


def bounds(ranges: ColumnRanges, column: int) -> tuple[float, float]:
    """Return the interval of draws that stand for a value that the column can hold."""
    low, high, kind = ranges.minima[column], ranges.maxima[column], ranges.kinds[column]
    if kind == "real":
        return 0.0 if low >= 0 else -np.inf, 0.0 if high <= 0 else np.inf
    half_step = 0.5 if kind == "whole" else (high - low) / 2
    return low - half_step, high + half_step


def possible_values(values: Floats, ranges: ColumnRanges, column: int) -> Floats:
    """Return the values of one column, rounded and within its bounds."""
    least, most, kind = ranges.minima[column], ranges.maxima[column], ranges.kinds[column]
    if kind == "binary":
        return np.where(values > (least + most) / 2, most, least)
    low, high = bounds(ranges, column)
    if kind == "real" and 0 in (least, most):
        return values.clip(low, high)
    # Clipping would pile the draws up at a value that the data seldom or never has.
    mirrored = np.minimum(np.maximum(values, 2 * low - values), 2 * high - values)
    return mirrored if kind == "real" else np.rint(mirrored).clip(least, most) + 0.0  # Not -0.


def make_possible(rows: Floats, components: Ints, mixture: Mixture, ranges: ColumnRanges) -> None:
    """Change (n, d) draws from these components into possible rows, in place."""
    for j, kind in enumerate(ranges.kinds):
        if kind == "binary":
            from scipy.special import ndtri

            # Each component is cut where its mean is kept. A cut in the middle loses a rare value.
            least, most, means = ranges.minima[j], ranges.maxima[j], mixture.means[:, j]
            shares = ((means - least) / (most - least)).clip(0, 1)
            cuts = means - np.sqrt(mixture.variances[:, j]) * ndtri(shares)
            rows[:, j] = np.where(rows[:, j] > cuts[components], most, least)
        elif np.isfinite(bounds(ranges, j)).any():
            rows[:, j] = possible_values(rows[:, j], ranges, j)
