"""The work between two sweeps, compiled because on small data it would outweigh them.

Covariances and second moments are (k, d, d), or (k, 1, d) for diagonals.
"""

import math

import numpy as np
from numba import types

from ..arrays import Floats
from .cholesky import cholesky, copy_component, whiten
from .jit import MATRIX, OUTPUTS, STACK, VECTOR, helper, kernel

_FLOAT = types.float64
# Subtracting the squared shift from the second moment may cost up to three digits.
_MOST_CANCELLED = 0.999


@kernel(types.boolean(VECTOR, MATRIX, STACK))
def is_off_centre(counts: Floats, first: Floats, second: Floats) -> bool:
    """Return whether some mean lies so far from its centre that the variance loses digits."""
    k, depth, d = second.shape
    for c in range(k):
        for j in range(d):
            explained = first[c, j] / counts[c] * first[c, j]
            if explained > _MOST_CANCELLED * second[c, min(j, depth - 1), j]:
                return True
    return False


@kernel(types.void(VECTOR, MATRIX, STACK, MATRIX, _FLOAT, *OUTPUTS))
def estimate(
    counts: Floats,
    first: Floats,
    second: Floats,
    centres: Floats,
    ridge: float,
    weights: Floats,
    means: Floats,
    scatter: Floats,
) -> None:
    """Write each component's weight, mean, and sample covariance plus the ridge.

    `means` may be the same array as `centres`.
    """
    k, depth, d = second.shape
    total, shift = 0.0, np.empty(d)
    for c in range(k):
        total += counts[c]
    for c in range(k):
        weights[c] = counts[c] / total
        for j in range(d):
            shift[j] = first[c, j] / counts[c]
            means[c, j] = shift[j] + centres[c, j]
        for i in range(depth):
            for j in range(d):
                shift_squared = shift[j if depth == 1 else i] * shift[j]
                scatter[c, i, j] = second[c, i, j] / counts[c] - shift_squared
        for j in range(d):
            scatter[c, min(j, depth - 1), j] += ridge


@helper
def _exceeds(covariances: Floats, c: int, least: Floats, work: Floats) -> bool:
    copy_component(covariances, c, work)
    for j in range(len(least)):
        work[min(j, len(work) - 1), j] -= least[j]
    return cholesky(work)


@kernel(types.int64(VECTOR, MATRIX, STACK, _FLOAT, _FLOAT, VECTOR, OUTPUTS[2], OUTPUTS[0]))
def factorize(
    weights: Floats,
    means: Floats,
    covariances: Floats,
    of_variance: float,
    of_mean: float,
    floor: Floats,
    whiteners: Floats,
    log_peaks: Floats,
) -> int:
    """Write the whiteners and log peaks. Return the first component that is not valid, or -1.

    In a valid one, Sigma - diag(t) is positive definite, where

        t_j = of_variance Sigma_jj + (of_mean mu_j)^2 + floor_j.

    `floor` is empty, or has d values for all components, or d values for each.
    """
    k, depth, d = covariances.shape
    work, least = np.empty((depth, d)), np.empty(d)
    for c in range(k):
        copy_component(covariances, c, work)
        for j in range(d):
            rounding = of_mean * means[c, j]
            least[j] = of_variance * work[min(j, depth - 1), j] + rounding * rounding
            least[j] += floor[(c * d + j) % len(floor)] if len(floor) else 0.0
            for i in range(depth):
                whiteners[c, i, j] = 0.0
        log_peaks[c] = whiten(work, whiteners[c]) + math.log(weights[c])
        # If the trace of inv(Sigma) diag(t) is well below 1, there is no need to factorise again.
        trace = 0.0
        for i in range(depth):
            for j in range(d):
                trace += whiteners[c, i, j] * least[j] * whiteners[c, i, j]
        if math.isnan(log_peaks[c]) or not (trace < 0.5 or _exceeds(covariances, c, least, work)):
            return c
    return -1
