"""Factor-analytic covariances, L L' + diag(psi). See `projections.py` for the arguments.

The loadings L and the unique variances psi are each maximised in turn (Zhao, Yu and Jiang, 2008).
`axes` keeps psi in its first row and the factors' directions in the next, and is zero at first.
"""

import math

import numpy as np
from numba import types

from ..arrays import Floats
from .cholesky import copy_component, whiten
from .jacobi import diagonalize, padded
from .jit import OUTPUTS, STACK, VECTOR, allocator, helper, kernel

# A unique variance stays above this share of its column's. The maximum often lies at zero.
_LEAST_UNIQUENESS = 1e-6
# EM goes on anyway, so only an estimate that starts afresh needs several passes.
_FRESH_PASSES, _SMALL_CHANGE = 8, 0.05


@helper
def _add_multiple(total: Floats, factor: float, vector: Floats) -> None:
    for j in range(len(total)):
        total[j] += factor * vector[j]


@helper
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for j in range(len(first)):
        total += first[j] * second[j]
    return total


@helper
def _multiply(rows: Floats, matrix: Floats, out: Floats) -> None:
    for m in range(len(rows)):
        for j in range(out.shape[1]):
            out[m, j] = 0.0
        for i in range(len(matrix)):
            _add_multiple(out[m], rows[m, i], matrix[i])


@allocator
def _invert(stack: Floats, c: int, precision: Floats) -> float:
    """Write a covariance's inverse. Return its log density at the mean, or NaN if it has none."""
    d = len(precision)
    work, whitener = np.empty((d, d)), np.zeros((d, d))
    copy_component(stack, c, work)
    log_peak = whiten(work, whitener)
    for i in range(d):
        for j in range(d):
            precision[i, j] = 0.0
        for m in range(i, d):
            _add_multiple(precision[i], whitener[m, i], whitener[m])
    return log_peak


@allocator
def _estimate_loadings(scatter: Floats, state: Floats, count: int, covariance: Floats) -> None:
    """Write the most likely covariance for the present psi, after one step of the power method.

    In units of sqrt(psi), L has the scatter's leading axes, and their variances less 1.
    """
    d = len(scatter)
    units, scaled = np.empty(d), np.empty((d, d))
    images, basis, inner = np.empty((count, d)), np.empty((count, d)), np.empty((1, count, count))
    for j in range(d):
        units[j] = 1 / math.sqrt(state[0, j])
    for i in range(d):
        for j in range(d):
            scaled[i, j] = scatter[i, j] * units[i] * units[j]
            covariance[i, j] = state[0, i] * (i == j)
        for m in range(count):
            images[m, i] = state[m + 1, i] * units[i]
    _multiply(images, scaled, basis)
    for m in range(count):
        for earlier in range(m):
            _add_multiple(basis[m], -_dot(basis[m], basis[earlier]), basis[earlier])
        length = math.sqrt(_dot(basis[m], basis[m]))
        for j in range(d):
            basis[m, j] /= length
    _multiply(basis, scaled, images)
    for m in range(count):
        for other in range(count):
            inner[0, m, other] = _dot(images[m], basis[other])
    turn, variances = padded(np.zeros((1, count, count))), np.empty((1, 1, count))
    diagonalize(inner, turn, variances)
    _multiply(turn[0], basis, images)
    for m in range(count):
        for j in range(d):
            state[m + 1, j] = images[m, j] / units[j]
        for i in range(d):
            excess = max(variances[0, 0, m] - 1, 0.0)
            _add_multiple(covariance[i], excess * state[m + 1, i], state[m + 1])


@allocator
def _estimate_uniquenesses(
    scatter: Floats, psi: Floats, covariance: Floats, precision: Floats
) -> float:
    """Give each unique variance in turn its most likely value. Return the largest change.

    A column's residual, given the others, must have the variance that the model gives it.
    """
    d, largest = len(psi), 0.0
    row, image = np.empty((1, d)), np.empty((1, d))
    for j in range(d):
        for i in range(d):
            row[0, i] = precision[j, i] / precision[j, j]
        _multiply(row, scatter, image)
        variance = 1 / precision[j, j]
        least = min(psi[j], _LEAST_UNIQUENESS * scatter[j, j])
        change = max(_dot(row[0], image[0]) - variance, least - psi[j])
        psi[j] += change
        covariance[j, j] += change
        largest = max(largest, abs(change) / variance)
        loss = change / variance / (variance + change)
        for i in range(j + 1, d):
            _add_multiple(precision[i], -loss * row[0, i], row[0])
    return largest


@allocator
def _improve(scatter: Floats, state: Floats, count: int, passes: int, result: Floats) -> None:
    """Write the covariance, as (1, d, d), after at most so many passes over both parts."""
    precision = np.empty(scatter.shape)
    for _ in range(passes):
        _estimate_loadings(scatter, state, count, result[0])
        if math.isnan(_invert(result, 0, precision)):
            break  # The test for collapse says so.
        if _estimate_uniquenesses(scatter, state[0], result[0], precision) < _SMALL_CHANGE:
            break


@allocator
def _start(scatter: Floats, state: Floats, count: int, result: Floats) -> None:
    """Estimate afresh, from the residual variances of the covariance in `result`.

    There are local maxima. So if that is no earlier estimate, also start from the variances.
    """
    d, best, is_estimate = len(scatter), -math.inf, result[0, 0, 1] != scatter[0, 1]
    trial, covariance, precision = np.empty((1, d, d)), np.empty((1, d, d)), np.empty((d, d))
    is_singular = math.isnan(_invert(result, 0, precision))
    for is_second in range(is_singular, 1 + (is_singular or not is_estimate)):
        for j in range(d):
            trial[0, 0, j] = scatter[j, j] if is_second else 0.9 / precision[j, j]
            for m in range(count):  # Any directions will do that have a part along each axis.
                trial[0, m + 1, j] = math.sqrt(scatter[j, j]) * math.cos((m + 0.3) * (j + 1) ** 2)
        for _ in range(2):
            _estimate_loadings(scatter, trial[0], count, covariance[0])
        _improve(scatter, trial[0], count, _FRESH_PASSES, covariance)
        merit = _invert(covariance, 0, precision)
        for j in range(d):
            merit -= _dot(precision[j], scatter[j]) / 2
        if merit > best or best == -math.inf:
            best = merit if merit > best else best
            copy_component(trial, 0, state)
            copy_component(covariance, 0, result[0])


@kernel(types.void(VECTOR, STACK, OUTPUTS[2], OUTPUTS[2], types.boolean, types.int64))
def few_factors(
    weights: Floats, scatter: Floats, covariances: Floats, axes: Floats, shared: bool, count: int
) -> None:
    """Project on `count` factors, which the components share or each has for itself."""
    k, d, _ = scatter.shape
    own = np.empty((d, d))
    for c in range(1 if shared else k):
        copy_component(scatter, c, own)
        for other in range(1, k if shared else 0):
            for i in range(d):
                for j in range(d):
                    own[i, j] += weights[other] * (scatter[other, i, j] - scatter[0, i, j])
        if axes[c, 0, 0] > 0:
            _improve(own, axes[c], count, 1, covariances[c : c + 1])
        else:
            _start(own, axes[c], count, covariances[c : c + 1])
    for c in range(k):
        source = 0 if shared else c
        for i in range(d):
            for j in range(i + 1):
                covariances[c, j, i] = covariances[c, i, j] = covariances[source, i, j]
