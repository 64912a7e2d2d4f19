"""The covariance models that find axes of their own. See `projections.py` for the arguments.

Along the right axes the matrices are diagonal, so each of these is a diagonal model after a turn.
`axes` keeps them from one iteration to the next, and is zero at first.
"""

import numpy as np

from .jacobi import compose, diagonalize, images_of, is_zero, padded, turn_axes
from .projections import estimate_equal_shapes, estimate_free_shapes, projection
from .records import Rules, Workspace

# Axes and variances are estimated in turn. EM goes on anyway, so they need not converge.
_SMALL_ANGLE = 0.05
_MOST_PASSES = 4


@projection
def own_axes(work: Workspace, rules: Rules) -> None:
    """Project on EEV or VEV: each component's own axes, with their variances matched by rank."""
    weights = work.weights
    scatter = work.scatter
    covariances = work.covariances
    axes = work.axes
    k, d, _ = scatter.shape
    bases = padded(axes)
    values = np.empty((k, 1, d))
    variances = np.empty(values.shape)
    for c in range(k):
        diagonalize(scatter[c : c + 1], bases[c : c + 1], values[c : c + 1])
    estimate_equal_shapes(weights, values, covariances, variances, rules.equal_volumes)
    for c in range(k):
        compose(bases[c : c + 1], variances[c, 0], covariances[c], axes[c])


@projection
def common_axes(work: Workspace, rules: Rules) -> None:
    """Project on VVE or EVE, by the rotations of Flury and Gautschi (1986)."""
    weights = work.weights
    scatter = work.scatter
    covariances = work.covariances
    axes = work.axes
    k, d, _ = scatter.shape
    basis = padded(axes[:1])
    values = np.empty((k, 1, d))
    variances = np.empty(values.shape)
    if is_zero(basis):  # Matrices with common axes share them with their mean.
        mean = np.zeros((1, d, d))
        for c in range(k):
            for i in range(d):
                for j in range(d):
                    mean[0, i, j] += weights[c] * covariances[c, i, j]
        diagonalize(mean, basis, values[:1])
    images = images_of(scatter, basis, values)
    costs = np.empty((k, d))
    estimate_free_shapes(weights, values, variances, rules.equal_volumes)
    for _ in range(_MOST_PASSES):
        for c in range(k):
            for j in range(d):
                costs[c, j] = weights[c] / variances[c, 0, j]
        angle = turn_axes(basis, images, values, costs)
        estimate_free_shapes(weights, values, variances, rules.equal_volumes)
        if angle < _SMALL_ANGLE:
            break
    for c in range(k):
        compose(basis, variances[c, 0], covariances[c], axes[c])
