"""How much of a mixture's density is owed to the data's resolution. See `data/resolution.py`."""

import math

from ..arrays import Floats
from .jit import helper, kernel
from .records import IntVector, Matrix, Stack, Vector

_ROOT_2PI = math.sqrt(2 * math.pi)


@helper
def _grid_sum(steps_per_deviation: float) -> float:
    """Return the most that a Gaussian's density, times the step, sums to over a grid."""
    if steps_per_deviation > 3.5:  # Only the nearest point of the grid counts.
        return steps_per_deviation / _ROOT_2PI
    return 1 + 2 * math.exp(-2 * math.pi**2 / steps_per_deviation**2)


@helper
def _nearest(levels: Floats, low: int, high: int, value: float) -> int:
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if levels[middle] <= value else (low, middle)
    return low if value - levels[low] <= levels[high] - value else high


@kernel
def excess_log_density(
    weights: Vector,
    means: Matrix,
    covariances: Stack,
    whiteners: Stack,
    steps: Vector,
    levels: Vector,
    widths: Vector,
    bounds: IntVector,
) -> float:
    """Return it per row. Column j has the levels and widths from bounds[j] to bounds[j + 1]."""
    k, depth, d = covariances.shape
    total = 0.0
    for c in range(k):
        for j in range(d):
            precision = 0.0
            for i in range(depth):
                precision += whiteners[c, i, j] ** 2
            width = widths[_nearest(levels, bounds[j], bounds[j + 1] - 1, means[c, j])]
            alone = width / math.sqrt(covariances[c, min(j, depth - 1), j])
            total += weights[c] * math.log(_grid_sum(max(alone, steps[j] * math.sqrt(precision))))
    return total
