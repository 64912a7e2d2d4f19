"""The work between two sweeps, compiled because on small data it would outweigh them.

Covariances and second moments are (k, d, d), or (k, 1, d) for diagonals.
"""

import math
from functools import partial

import numpy as np

from ..arrays import Floats
from .calls import CONSTRAIN, call_above_floor, call_projection
from .cholesky import cholesky, whiten
from .jit import helper, kernel
from .records import Matrix, OutMatrix, OutStack, OutVector, Rules, Stack, Vector, Workspace
from .simd import copy

# Subtracting the squared shift from the second moment may cost up to three digits.
_MOST_CANCELLED = 0.999
LEAST_SHARE = 1e-11
"""The floor includes this share of a component's own variances. A flatter one would fail the final
test for collapse, because double precision cannot hold it."""


@kernel
def is_off_centre(counts: Vector, first: Matrix, second: Stack) -> bool:
    """Return whether some mean lies so far from its centre that the variance loses digits."""
    k, depth, d = second.shape
    for c in range(k):
        for j in range(d):
            explained = first[c, j] / counts[c] * first[c, j]
            if explained > _MOST_CANCELLED * second[c, min(j, depth - 1), j]:
                return True
    return False


@kernel
def estimate(
    counts: Vector,
    first: Matrix,
    second: Stack,
    centres: Matrix,
    ridge: float,
    weights: OutVector,
    means: OutMatrix,
    scatter: OutStack,
) -> None:
    """Write each component's weight, mean, and sample covariance plus the ridge."""
    k, depth, d = second.shape
    total = sum(counts)
    shift = np.empty(d)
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
    copy(covariances[c], work)
    for j in range(len(least)):
        work[min(j, len(work) - 1), j] -= least[j]
    return cholesky(work)


@kernel
def factorize(
    of_variance: float,
    of_mean: float,
    floor: Vector,
    weights: Vector,
    means: Matrix,
    covariances: Stack,
    whiteners: OutStack,
    log_peaks: OutVector,
) -> int:
    """Write the whiteners and log peaks. Return the first component that is not valid, or -1.

    In a valid one, Sigma - diag(t) is positive definite, where

        t_j = of_variance Sigma_jj + (of_mean mu_j)^2 + floor_j.

    `floor` is empty, or has d values for all components, or d values for each.
    """
    k, depth, d = covariances.shape
    work = np.empty((depth, d))
    least = np.empty(d)
    for c in range(k):
        copy(covariances[c], work)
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


@helper
def _hold_scatter(work: Workspace, held: Floats) -> None:
    """Take the scatter about each mean that is given, or replace it by a given covariance."""
    k, depth, d = work.scatter.shape
    for c in range(k):
        mean = held[k + c * d :]
        covariance = held[k + k * d + c * depth * d :]
        for i in range(depth):
            for j in range(d):
                row = j if depth == 1 else i
                if not math.isnan(covariance[0]):
                    work.scatter[c, i, j] = covariance[i * d + j]
                elif not math.isnan(mean[0]):
                    offset = mean[row] - work.means[c, row]
                    work.scatter[c, i, j] += offset * (mean[j] - work.means[c, j])


@helper
def _hold(work: Workspace, held: Floats) -> None:
    """Set all that is given. The free weights share what is left, by size."""
    left = 1.0
    free = 0.0
    k = len(work.weights)
    for c in range(k):
        if math.isnan(held[c]):
            free += work.weights[c]
        else:
            left -= held[c]
    for i in range(len(held)):
        if not math.isnan(held[i]):
            work.packed[i] = held[i]
        elif i < k:
            work.weights[i] *= left / free


@partial(kernel, signature=CONSTRAIN)
def constrain(counts: Floats, work: Workspace, rules: Rules, has_previous: bool) -> bool:
    """Turn the scatter into the model's covariances, above the floor. Say if they are valid."""
    if len(rules.held):
        _hold_scatter(work, rules.held)
    if not has_previous:
        copy(work.scatter, work.covariances)
    previous = np.empty(work.axes.shape)
    axes = np.empty(work.axes.shape)
    copy(work.covariances, previous)
    copy(work.axes, axes)
    call_projection(rules.projection, (work, rules))
    parameters = work.weights, work.means, work.covariances, work.whiteners, work.log_peaks
    share = LEAST_SHARE if len(rules.floor) else rules.of_variance
    if factorize(share, rules.of_mean, rules.floor, *parameters) >= 0:
        if not len(rules.floor):
            return False
        for count in counts:
            if not count > rules.least_count:
                return False
        call_above_floor(rules.projection_above_floor, (work, rules, previous, axes, has_previous))
    elif not len(rules.held):
        return True
    if len(rules.held):
        _hold(work, rules.held)
    return factorize(rules.of_variance, rules.of_mean, rules.floor[:0], *parameters) < 0
