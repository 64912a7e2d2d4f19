"""The work between two sweeps, compiled because on small data it would outweigh them.

Covariances and second moments are (k, d, d), or (k, 1, d) for diagonals.
"""

import math

import numpy as np
from numba import types

from ..arrays import Floats
from .cholesky import cholesky, whiten
from .jit import MATRIX, OUTPUTS, STACK, VECTOR, helper, kernel

_FLAG, _FLOAT = types.boolean, types.float64
# Subtracting the squared shift from the second moment may cost up to three digits.
_MOST_CANCELLED = 0.999


@helper
def _copy_component(stack: Floats, c: int, matrix: Floats) -> None:
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            matrix[i, j] = stack[c, i, j]


@kernel(_FLAG(VECTOR, MATRIX, STACK))
def is_off_centre(counts: Floats, first: Floats, second: Floats) -> bool:
    """Return whether some mean lies so far from its centre that the variance loses digits."""
    k, depth, d = second.shape
    for c in range(k):
        for j in range(d):
            explained = first[c, j] / counts[c] * first[c, j]
            if explained > _MOST_CANCELLED * second[c, min(j, depth - 1), j]:
                return True
    return False


@kernel(types.void(VECTOR, MATRIX, STACK, MATRIX, *OUTPUTS))
def estimate(
    counts: Floats,
    first: Floats,
    second: Floats,
    centres: Floats,
    weights: Floats,
    means: Floats,
    covariances: Floats,
) -> None:
    """Write each component's weight, mean and sample covariance."""
    k, depth, d = second.shape
    total = 0.0
    for c in range(k):
        total += counts[c]
    for c in range(k):
        weights[c] = counts[c] / total
        for j in range(d):
            means[c, j] = first[c, j] / counts[c]
        for i in range(depth):
            for j in range(d):
                shift_squared = means[c, j if depth == 1 else i] * means[c, j]
                covariances[c, i, j] = second[c, i, j] / counts[c] - shift_squared
        for j in range(d):
            means[c, j] += centres[c, j]


@kernel(types.int64(VECTOR, STACK, types.float64[:, :, ::1], types.float64[::1]))
def factorize(weights: Floats, covariances: Floats, whiteners: Floats, log_peaks: Floats) -> int:
    """Fill zeroed whiteners and log peaks. Return the first component without a factor, or -1."""
    k, depth, d = covariances.shape
    work = np.empty((depth, d))
    for c in range(k):
        _copy_component(covariances, c, work)
        log_peaks[c] = whiten(work, whiteners[c]) + math.log(weights[c])
        if math.isnan(log_peaks[c]):
            return c
    return -1


@kernel(types.int64(MATRIX, STACK, _FLOAT, _FLOAT, VECTOR))
def first_collapsed(
    means: Floats, covariances: Floats, of_variance: float, of_mean: float, floor: Floats
) -> int:
    """Return the first component for which Sigma - diag(t) is not positive definite, or -1.

    t_j = of_variance Sigma_jj + (of_mean mu_j)^2 + floor_j, and `floor` may be empty.
    """
    k, depth, d = covariances.shape
    work = np.empty((depth, d))
    for c in range(k):
        _copy_component(covariances, c, work)
        for j in range(d):
            i = min(j, depth - 1)
            resolution = of_mean * means[c, j]
            work[i, j] -= of_variance * work[i, j] + resolution * resolution
            if len(floor):
                work[i, j] -= floor[j]
        if not cholesky(work):
            return c
    return -1
