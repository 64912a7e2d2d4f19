"""The covariance models that keep the data's own axes. `rotations.py` has the others.

A projection receives each component's weight and sample covariance, `scatter`. It overwrites
`covariances`, which hold the previous estimate, with the model's most likely ones. An iterative
model may stop at ones that are only more likely than the previous, which is all that EM needs.
The estimates are those of Celeux and Govaert (1995).
"""

import math
from functools import partial

import numpy as np

from ..arrays import Floats
from .calls import PROJECTION
from .cholesky import whiten
from .jit import allocator, helper, kernel
from .records import Rules, Workspace
from .simd import copy

projection = partial(kernel, signature=PROJECTION, by_address=True)
_VOLUME_PASSES = 3


@helper
def _trace(stack: Floats, c: int) -> float:
    total = 0.0
    for j in range(stack.shape[2]):
        total += stack[c, min(j, stack.shape[1] - 1), j]
    return total


@helper
def scale(matrix: Floats, factor: float, out: Floats) -> None:
    """Write a multiple of a matrix."""
    depth, d = matrix.shape
    for i in range(depth):
        for j in range(d):
            out[i, j] = factor * matrix[i, j]


@allocator
def estimate_free_shapes(
    weights: Floats, scatter: Floats, covariances: Floats, equal_volumes: bool
) -> None:
    """Leave each component its own shape, at its own volume or at the mean volume."""
    k, depth, d = scatter.shape
    volumes = np.ones(k)
    common = 1.0
    if equal_volumes:
        work = np.empty((depth, d))
        whitener = np.zeros((depth, d))
        common = 0.0
        for c in range(k):
            copy(scatter[c], work)
            volumes[c] = math.exp(-2 * whiten(work, whitener) / d)
            common += weights[c] * volumes[c]
    for c in range(k):
        scale(scatter[c], common / volumes[c], covariances[c])


@allocator
def estimate_equal_shapes(
    weights: Floats, scatter: Floats, previous: Floats, covariances: Floats, equal_volumes: bool
) -> None:
    """Pool the shapes. Where volumes vary, estimate the shape and the volumes in turn."""
    k, depth, d = scatter.shape
    volumes = np.ones(k)
    shape = np.empty((depth, d))
    work = np.empty((depth, d))
    for c in range(0 if equal_volumes else k):
        volumes[c] = _trace(previous, c) / _trace(previous, 0)
    for _ in range(_VOLUME_PASSES):
        for i in range(depth):
            for j in range(d):
                pooled = 0.0
                for c in range(k):
                    pooled += weights[c] / volumes[c] * scatter[c, i, j]
                shape[i, j] = work[i, j] = pooled
        if equal_volumes:
            break
        whitener = np.zeros((depth, d))
        whiten(work, whitener)
        for c in range(k):
            volumes[c] = 0.0
        for i in range(depth):
            for j in range(d):
                inverse = 0.0
                for m in range(0 if depth == 1 else max(i, j), depth):
                    inverse += whitener[m, j if depth == 1 else i] * whitener[m, j]
                for c in range(k):
                    volumes[c] += inverse * scatter[c, i, j] / d
    for c in range(k):
        scale(shape, volumes[c], covariances[c])


@projection
def free_shapes(work: Workspace, rules: Rules) -> None:
    """Project on VVV, VVI, EVV or EVI."""
    estimate_free_shapes(work.weights, work.scatter, work.covariances, rules.equal_volumes)


@projection
def equal_shapes(work: Workspace, rules: Rules) -> None:
    """Project on EEE, EEI, VEE or VEI."""
    previous = work.covariances
    estimate_equal_shapes(work.weights, work.scatter, previous, previous, rules.equal_volumes)


@projection
def spheres(work: Workspace, rules: Rules) -> None:
    """Project on VII or EII."""
    k, _, d = work.scatter.shape
    pooled = 0.0
    for c in range(k):
        pooled += work.weights[c] * (_trace(work.scatter, c) / d)
    for c in range(k):
        variance = pooled if rules.equal_volumes else _trace(work.scatter, c) / d
        for j in range(d):
            work.covariances[c, 0, j] = variance
