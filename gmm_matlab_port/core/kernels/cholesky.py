"""Cholesky factors of small matrices, where a call to LAPACK would cost more than the work."""

import math

import numpy as np

from ..arrays import Floats
from .jit import allocator, helper
from .simd import at, copy

_LOG_2PI = math.log(2 * math.pi)


@helper
def cholesky(matrix: Floats) -> bool:
    """Overwrite a lower triangle with its factor. Return whether it is positive definite.

    A matrix of one row is a diagonal.
    """
    depth, d = matrix.shape
    if depth == 1:
        for j in range(d):
            if not 0.0 < matrix[0, j] < math.inf:
                return False
            matrix[0, j] = math.sqrt(matrix[0, j])
        return True
    for i in range(d):
        for j in range(i + 1):
            rest = matrix[i, j]
            for m in range(j):
                rest -= at(matrix, (i, m)) * at(matrix, (j, m))
            if j < i:
                matrix[i, j] = rest / matrix[j, j]
            elif 0.0 < rest < math.inf:
                matrix[i, i] = math.sqrt(rest)
            else:
                return False
    return True


@helper
def whiten(covariance: Floats, whitener: Floats) -> float:
    """Write the inverse Cholesky factor into zeros, and return the log density at the mean.

    `covariance` is overwritten. The result is NaN unless it is positive definite.
    """
    depth, d = covariance.shape
    if not cholesky(covariance):
        return math.nan
    log_peak = -0.5 * d * _LOG_2PI
    for i in range(d):
        row = min(i, depth - 1)
        pivot = covariance[row, i]
        log_peak -= math.log(pivot)
        for m in range(row):
            multiple = covariance[i, m] / pivot
            for j in range(m + 1):
                whitener[i, j] -= multiple * at(whitener, (m, j))
        whitener[row, i] = 1.0 / pivot
    return log_peak


@allocator
def expected_loss(scatter: Floats, covariance: Floats) -> float:
    """Return what the M step minimises: the negative log density of rows with this scatter."""
    depth, d = covariance.shape
    work = np.empty((depth, d))
    whitener = np.zeros((depth, d))
    copy(covariance, work)
    loss = -whiten(work, whitener)
    for m in range(depth):
        for i in range(m + 1):
            for j in range(d if depth == 1 else m + 1):
                product = whitener[m, j if depth == 1 else i] * whitener[m, j]
                loss += product * scatter[i, j] / 2
    return loss
