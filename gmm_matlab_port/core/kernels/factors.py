"""Factor-analytic covariances, L L' + diag(psi). See `projections.py` for the arguments.

The loadings L and the unique variances psi are each maximised in turn (Zhao, Yu and Jiang, 2008).
`axes` keeps psi in its first row and the factors' directions in the next, and is zero at first.
"""

import math

import numpy as np

from ..arrays import Floats
from .cholesky import expected_loss, whiten
from .e_step import strips_for
from .jacobi import diagonalize
from .jit import allocator, helper, inlined
from .projections import projection
from .records import Rules, Workspace
from .simd import LANES, at, broadcast, copy, load, store, sum_lanes

# A unique variance stays above this share of its column's. The maximum often lies at zero.
_LEAST_UNIQUENESS = 1e-6
# EM goes on anyway, so only an estimate that starts afresh needs several steps and passes.
_FRESH_STEPS = 3
_FRESH_PASSES = 8
_SMALL_CHANGE = 0.05


@inlined
def _add_multiple(total: Floats, factor: float, vector: Floats) -> None:
    for j in range(0, len(total), LANES):
        store(total, (j,), load(total, (j,)) + factor * load(vector, (j,)))


@inlined
def _dot(first: Floats, second: Floats) -> float:
    total = broadcast(0.0)
    for j in range(0, len(first), LANES):
        total += load(first, (j,)) * load(second, (j,))
    return sum_lanes(total)


@helper
def _multiply(rows: Floats, matrix: Floats, out: Floats) -> None:
    for m in range(len(rows)):
        for j in range(0, out.shape[1], LANES):
            total = broadcast(0.0)
            for i in range(len(matrix)):
                total += at(rows, (m, i)) * load(matrix, (i, j))
            store(out, (m, j), total)


@helper
def _orthonormalize(rows: Floats) -> None:
    for m in range(len(rows)):
        # Twice, because the precision matrix is a small difference of their products.
        for earlier in range(2 * m):
            _add_multiple(rows[m], -_dot(rows[m], rows[earlier % m]), rows[earlier % m])
        length = math.sqrt(_dot(rows[m], rows[m]))
        for j in range(0, rows.shape[1], LANES):
            store(rows, (m, j), load(rows, (m, j)) / length)


@helper
def _estimate_uniquenesses(scaled: Floats, precision: Floats, psi: Floats, image: Floats) -> float:
    """Give each unique variance in turn its most likely value. Return the largest change.

    A column's residual, given the others, must have the variance that the model gives it.
    """
    largest = 0.0
    for j in range(len(psi)):
        variance = 1 / precision[j, j]
        _multiply(precision[j : j + 1], scaled, image)
        residual = _dot(precision[j], image[0]) * variance * variance
        change = max(residual - variance, min(0.0, _LEAST_UNIQUENESS * scaled[j, j] - 1))
        psi[j] *= 1 + change
        largest = max(largest, abs(change) / variance)
        loss = change * variance / (variance + change)
        for i in range(j + 1, len(psi)):
            _add_multiple(precision[i], -loss * precision[j, i], precision[j])
    return largest


@allocator
def _improve(scatter: Floats, state: Floats, count: int, steps: int, covariance: Floats) -> float:
    """Write the covariance after one pass over both parts, and return the largest change in psi.

    In units of sqrt(psi), L has the scatter's leading axes, and their variances less 1. The axes
    come from so many steps of the power method. Rows are padded with zeros to whole lanes.
    """
    d = len(scatter)
    rows = np.zeros((2 * d + 2 * count + 1, strips_for(d) * LANES))
    scaled = rows[:d]
    precision = rows[d : 2 * d]
    roots = rows[-1]
    axes = rows[2 * d : 2 * d + count]
    images = rows[2 * d + count : -1]
    for j in range(d):
        roots[j] = math.sqrt(state[0, j])
    for i in range(d):
        precision[i, i] = 1.0
        for j in range(d):
            scaled[i, j] = scatter[i, j] / (roots[i] * roots[j])
        for m in range(count):
            axes[m, i] = state[m + 1, i] / roots[i]
    for _ in range(steps):
        _multiply(axes, scaled, images)
        _orthonormalize(images)
        copy(images, axes)
    _multiply(axes, scaled, images)
    inner = np.empty((1, count, count))
    variances = np.empty((1, 1, count))
    for m in range(count):
        for other in range(count):
            inner[0, m, other] = _dot(images[m], axes[other])
    turn = np.zeros((1, count, strips_for(count) * LANES))
    diagonalize(inner, turn, variances)
    _multiply(turn[0], axes, images)
    for m in range(count):
        variances[0, 0, m] = excess = max(variances[0, 0, m] - 1, 0.0)
        for i in range(d):
            state[m + 1, i] = images[m, i] * roots[i]
            _add_multiple(precision[i], -excess / (excess + 1) * images[m, i], images[m])
    largest = _estimate_uniquenesses(scaled, precision, state[0], axes)
    for i in range(d):
        for j in range(i + 1):
            total = state[0, i] * (i == j)
            for m in range(count):
                total += at(variances, (0, 0, m)) * at(state, (m + 1, i)) * at(state, (m + 1, j))
            covariance[i, j] = covariance[j, i] = total
    return largest


@allocator
def _start(scatter: Floats, state: Floats, count: int, result: Floats) -> None:
    """Estimate afresh, from the residual variances of the covariance in `result`.

    There are local maxima. So if that is no earlier estimate, also start from the variances.
    """
    d = len(scatter)
    best = math.nan
    is_estimate = result[0, 1] != scatter[0, 1]
    trial = np.zeros((d, d))
    covariance = np.empty((d, d))
    whitener = np.zeros((d, d))
    is_singular = math.isnan(whiten(result, whitener))
    for is_second in range(is_singular, 1 + (is_singular or not is_estimate)):
        for j in range(d):
            precision = 0.0
            for i in range(j, d):
                precision += whitener[i, j] * whitener[i, j]
            trial[0, j] = scatter[j, j] if is_second else 0.9 / precision
            for m in range(count):  # Any directions will do that have a part along each axis.
                trial[m + 1, j] = math.sqrt(scatter[j, j]) * math.cos((m + 0.3) * (j + 1) ** 2)
        for done in range(_FRESH_PASSES):
            steps = 1 if done else _FRESH_STEPS
            if not _improve(scatter, trial, count, steps, covariance) > _SMALL_CHANGE:
                break
        loss = expected_loss(scatter, covariance)
        if loss < best or math.isnan(best):
            best = loss
            copy(trial, state)
            copy(covariance, result)


@projection
def few_factors(work: Workspace, rules: Rules) -> None:
    """Project on some factors, which the components share or each has for itself."""
    scatter = work.scatter
    covariances = work.covariances
    axes = work.axes
    shared = rules.equal_volumes
    k, d, _ = scatter.shape
    own = np.empty((d, d))
    for c in range(k):
        if shared and c > 0:
            copy(covariances[0], covariances[c])
            copy(axes[0], axes[c])
            continue
        copy(scatter[c], own)
        for other in range(1, k if shared else 0):
            for i in range(d):
                for j in range(d):
                    own[i, j] += work.weights[other] * (scatter[other, i, j] - scatter[0, i, j])
        if axes[c, 0, 0] > 0:
            _improve(own, axes[c], rules.factors, np.int64(1), covariances[c])
        else:
            _start(own, axes[c], rules.factors, covariances[c])
