"""The leap of SQUAREM, on parameters that are packed into one vector."""

import math

from numba import types

from ..arrays import Floats
from .jit import OUTPUTS, STACK, VECTOR, kernel


@kernel(types.void(VECTOR, STACK, OUTPUTS[0]))
def information_metric(weights: Floats, covariances: Floats, metric: Floats) -> None:
    """Write roughly the root of the information in each parameter, so lengths have no units."""
    k, depth, d = covariances.shape
    for c in range(k):
        scale, of_means = math.sqrt(max(weights[c], 1e-12)), k + c * d
        metric[c] = 1 / scale
        for j in range(d):
            metric[of_means + j] = scale / math.sqrt(covariances[c, min(j, depth - 1), j])
        for i in range(depth):
            for j in range(d):
                pair = metric[of_means + (j if depth == 1 else i)] * metric[of_means + j]
                metric[k + k * d + (c * depth + i) * d + j] = pair / scale


@kernel(types.float64(VECTOR, VECTOR, OUTPUTS[0], VECTOR, types.float64))
def extrapolate(first: Floats, second: Floats, third: Floats, metric: Floats, most: float) -> float:
    """Overwrite the third of three iterates with the leap, and return its stride.

    A stride of 1 is no leap. Entries beyond the metric are left alone.
    """
    length = curvature = 0.0
    for i in range(len(metric)):
        change = second[i] - first[i]
        length += (metric[i] * change) ** 2
        curvature += (metric[i] * (third[i] - second[i] - change)) ** 2
    if not 0 < curvature < length:
        return 1.0
    stride = min(math.sqrt(length / curvature), most)
    for i in range(len(metric)):
        change = second[i] - first[i]
        third[i] = first[i] + stride * (2 * change + stride * (third[i] - second[i] - change))
    return stride
