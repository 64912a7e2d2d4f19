"""Covariances that are at least diag(floor): their difference is positive semi-definite."""

import math
from functools import partial

import numpy as np

from ..arrays import Floats
from .calls import ABOVE_FLOOR, call_projection
from .cholesky import expected_loss, whiten
from .jacobi import diagonalize, padded
from .jit import allocator, kernel
from .m_step import LEAST_SHARE
from .projections import scale
from .records import Rules, Workspace
from .simd import at, copy


@allocator
def _raise_to_floor(given: Floats, least: Floats, covariances: Floats, shortfalls: Floats) -> float:
    """Write for each given covariance the most likely one above least_j + LEAST_SHARE Sigma_jj.

    `shortfalls` receives the factor, at least 1, by which each could have been scaled instead, and
    the largest is returned. In coordinates where Sigma + floor is the identity, both are diagonal,
    with entries 1 - s and s, and the answer is the larger of the two, also where a floor is zero.
    """
    copy(given, covariances)
    k, depth, d = covariances.shape
    factor = np.empty((depth, d))
    shares = np.empty((1, 1, d))
    lift = np.empty(d)
    floor = np.empty(d)
    for c in range(k):
        shortfalls[c] = 1.0
        for j in range(d):
            floor[j] = least[(c * d + j) % len(least)]
        if depth == 1:
            for j in range(d):
                if covariances[c, 0, j] < floor[j]:
                    shortfalls[c] = max(shortfalls[c], floor[j] / covariances[c, 0, j])
                    covariances[c, 0, j] = floor[j]
            continue
        copy(covariances[c], factor)
        for j in range(d):
            floor[j] += LEAST_SHARE * factor[j, j]
            factor[j, j] += floor[j]
        whitener = np.zeros((d, d))
        whitened = np.zeros((1, d, d))
        if math.isnan(whiten(factor, whitener)):
            continue  # Flat in a direction that has no floor: the test for collapse says so.
        basis = padded(whitened)
        trace = 0.0
        for i in range(d):
            for j in range(i + 1):
                for m in range(j + 1):
                    whitened[0, i, j] += whitener[i, m] * floor[m] * whitener[j, m]
                whitened[0, j, i] = whitened[0, i, j]
            trace += whitened[0, i, i]
        if trace <= 0.5:
            continue
        diagonalize(whitened, basis, shares)
        for axis in range(d):
            share = shares[0, 0, axis]
            if share > 0.5:
                shortfalls[c] = max(shortfalls[c], share / (1 - share))
                for i in range(d):
                    lift[i] = 0.0
                    for m in range(i + 1):
                        lift[i] += factor[i, m] * basis[0, axis, m]
                for i in range(d):
                    for j in range(d):
                        covariances[c, i, j] += (2 * share - 1) * (lift[i] * lift[j])
    return max(shortfalls)


@partial(kernel, signature=ABOVE_FLOOR, by_address=True)
def project_above_floor(
    work: Workspace, rules: Rules, previous: Floats, axes: Floats, has_previous: bool
) -> None:
    """Raise the scatter, project it, and then grow the volumes as far as is still needed.

    That is the exact maximum where covariances are free. For the other models it is close, and the
    previous covariances and axes stay if they are better, so that the likelihood never falls.
    """
    covariances = work.covariances
    k = len(previous)
    scatter = np.empty(previous.shape)
    raised = np.empty(previous.shape)
    shortfalls = np.empty(k)
    copy(work.scatter, scatter)
    _raise_to_floor(scatter, rules.floor, work.scatter, shortfalls)
    copy(previous if has_previous else work.scatter, covariances)
    copy(axes, work.axes)
    call_projection(rules.projection, (work, rules))
    is_free = True
    for i in range(covariances.size):
        is_free &= at(covariances, (0, 0, i)) == at(work.scatter, (0, 0, i))
    copy(scatter, work.scatter)
    largest = math.inf if is_free else _raise_to_floor(covariances, rules.floor, raised, shortfalls)
    if largest == math.inf:
        return
    loss = 0.0
    for c in range(k):
        scale(covariances[c], largest if rules.equal_volumes else shortfalls[c], covariances[c])
        if has_previous:
            new = expected_loss(scatter[c], covariances[c])
            loss += work.weights[c] * (new - expected_loss(scatter[c], previous[c]))
    if loss > 0 and _raise_to_floor(previous, rules.floor, raised, shortfalls) < 1.001:
        copy(previous, covariances)
        copy(axes, work.axes)
