"""One function for each kind of covariance model.

Each overwrites the components' sample covariances with the model's most likely ones.
"""

from numba import types

from ..arrays import Floats
from .jit import OUTPUTS, STACK, VECTOR, kernel

_projection = kernel(types.void(VECTOR, OUTPUTS[2], STACK))


@_projection
def keep(weights: Floats, covariances: Floats, previous: Floats) -> None:
    """Leave each component its own covariance."""


@_projection
def pool(weights: Floats, covariances: Floats, previous: Floats) -> None:
    """Give every component the weighted mean of the covariances."""
    k, depth, d = covariances.shape
    for i in range(depth):
        for j in range(d):
            pooled = 0.0
            for c in range(k):
                pooled += weights[c] * covariances[c, i, j]
            for c in range(k):
                covariances[c, i, j] = pooled


@_projection
def make_spherical(weights: Floats, covariances: Floats, previous: Floats) -> None:
    """Give every column of a component the mean of its variances."""
    k, _, d = covariances.shape
    for c in range(k):
        trace = 0.0
        for j in range(d):
            trace += covariances[c, 0, j]
        for j in range(d):
            covariances[c, 0, j] = trace / d


@_projection
def pool_spherical(weights: Floats, covariances: Floats, previous: Floats) -> None:
    """Give all columns of all components one variance."""
    make_spherical(weights, covariances, previous)
    pool(weights, covariances, previous)
