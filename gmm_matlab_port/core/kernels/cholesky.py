"""Cholesky factors of small matrices, where a call to LAPACK would cost more than the work."""

import math

from ..arrays import Floats
from .jit import helper
from .simd import at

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


@helper
def copy_component(stack: Floats, c: int, matrix: Floats) -> None:
    """Fill a matrix from ``stack[c]``."""
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            matrix[i, j] = stack[c, i, j]
