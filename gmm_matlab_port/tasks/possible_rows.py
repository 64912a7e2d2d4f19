"""Turning a mixture's draws into rows that the columns can hold."""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.data.columns import ColumnRanges
from ..core.model.mixture import Mixture

# In steps: a bound this near to a point of the grid is that point.
_ON_GRID = 1e-6
# Rounding to so many digits turns 0.1 + 0.2 into 0.3.
_DIGITS = 14


def limits(ranges: ColumnRanges, column: int) -> tuple[float, float]:
    """Return the least and the greatest value that the column can hold."""
    least = ranges.minima[column]
    most = ranges.maxima[column]
    if ranges.kinds[column] != "real":
        return least, most
    if least >= 0:
        return 0.0, 1.0 if most <= 1 else np.inf
    return -np.inf, 0.0 if most <= 0 else np.inf


def _step(ranges: ColumnRanges, column: int) -> float:
    kind = ranges.kinds[column]
    step = ranges.steps[column]
    if kind == "binary":
        return ranges.maxima[column] - ranges.minima[column]
    return max(np.rint(step), 1.0) if kind == "whole" else step


def bounds(ranges: ColumnRanges, column: int) -> tuple[float, float]:
    """Return the interval of draws that stand for a value that the column can hold."""
    low, high = limits(ranges, column)
    margin = 0.0 if ranges.kinds[column] == "real" else _step(ranges, column) / 2
    return low - margin, high + margin


def possible_values(values: Floats, ranges: ColumnRanges, column: int) -> Floats:
    """Return the values of one column, within its bounds and on its grid."""
    least = ranges.minima[column]
    most = ranges.maxima[column]
    kind = ranges.kinds[column]
    if kind == "binary":
        return np.where(values > (least + most) / 2, most, least)
    low, high = bounds(ranges, column)
    # Clipping would pile the draws up at a bound, so they are mirrored unless the data has it.
    values = np.maximum(values, low if least == low else 2 * low - values)
    values = np.minimum(values, high if most == high else 2 * high - values)
    if step := _step(ranges, column):
        inner = low + _ON_GRID * step, high - _ON_GRID * step
        first, last = (np.array(inner) - least) / step
        ends = min(np.ceil(first), 0), max(np.floor(last), np.rint((most - least) / step))
        values = least + step * np.rint((values - least) / step).clip(*ends)
        if kind == "real":
            values = values.round(_DIGITS - int(np.ceil(np.log10(max(-least, most)))))
    return values.clip(*limits(ranges, column)) + 0.0  # Not -0.


def make_possible(rows: Floats, components: Ints, mixture: Mixture, ranges: ColumnRanges) -> None:
    """Change (n, d) draws from these components into possible rows, in place."""
    for j, kind in enumerate(ranges.kinds):
        if kind == "binary":
            from scipy.special import ndtri

            # Each component is cut where its mean is kept. A cut in the middle loses a rare value.
            least = ranges.minima[j]
            most = ranges.maxima[j]
            means = mixture.means[:, j]
            shares = ((means - least) / (most - least)).clip(0, 1)
            cuts = means - np.sqrt(mixture.variances[:, j]) * ndtri(shares)
            rows[:, j] = np.where(rows[:, j] > cuts[components], most, least)
        elif ranges.steps[j] or np.isfinite(limits(ranges, j)).any():
            rows[:, j] = possible_values(rows[:, j], ranges, j)
