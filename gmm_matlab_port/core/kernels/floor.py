"""Covariances that are at least diag(floor): their difference is positive semi-definite."""

import math

import numpy as np
from numba import types

from ..arrays import Floats
from .cholesky import copy_component, whiten
from .jacobi import diagonalize, padded
from .jit import OUTPUTS, STACK, VECTOR, kernel


@kernel(types.void(OUTPUTS[2], VECTOR, types.float64, OUTPUTS[0]))
def raise_to_floor(
    covariances: Floats, least: Floats, of_variance: float, shortfalls: Floats
) -> None:
    """Raise each covariance to the most likely one above least_j + of_variance Sigma_jj.

    `shortfalls` receives the factor, at least 1, by which each could have been scaled instead.
    In coordinates where Sigma + floor is the identity, both are diagonal, with entries 1 - s and
    s, and the answer is the larger of the two. This holds also where some floors are zero.
    """
    k, depth, d = covariances.shape
    factor, shares, lift = np.empty((depth, d)), np.empty((1, 1, d)), np.empty(d)
    floor = np.empty(d)
    for c in range(k):
        shortfalls[c] = 1.0
        for j in range(d):
            floor[j] = least[(c * d + j) % len(least)]
            floor[j] += 0.0 if depth == 1 else of_variance * covariances[c, j, j]
        if depth == 1:
            for j in range(d):
                if covariances[c, 0, j] < floor[j]:
                    shortfalls[c] = max(shortfalls[c], floor[j] / covariances[c, 0, j])
                    covariances[c, 0, j] = floor[j]
            continue
        copy_component(covariances, c, factor)
        for j in range(d):
            factor[j, j] += floor[j]
        whitener, whitened = np.zeros((d, d)), np.zeros((1, d, d))
        if math.isnan(whiten(factor, whitener)):
            continue  # Flat in a direction that has no floor: the test for collapse says so.
        basis, trace = padded(whitened), 0.0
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


@kernel(types.float64(VECTOR, STACK, STACK))
def expected_loss(weights: Floats, scatter: Floats, covariances: Floats) -> float:
    """Return what the M step minimises: the negative log density of rows with this scatter."""
    k, depth, d = covariances.shape
    loss, work = 0.0, np.empty((depth, d))
    for c in range(k):
        copy_component(covariances, c, work)
        whitener = np.zeros((depth, d))
        loss -= weights[c] * whiten(work, whitener)
        for m in range(depth):
            for i in range(m + 1):
                for j in range(d if depth == 1 else m + 1):
                    product = whitener[m, j if depth == 1 else i] * whitener[m, j]
                    loss += weights[c] * product * scatter[c, i, j] / 2
    return loss
