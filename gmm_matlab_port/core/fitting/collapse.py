"""The test for collapse, which does not depend on units.

A component is valid if it is not empty and Sigma - diag(t) is positive definite, with

    t_j = 1e-12 Sigma_jj + (4 eps mu_j)^2

and eps the precision of the input. The first term finds columns that depend on each other, and the
second finds a spread that is mere rounding. The first applies to the final model only: on the way,
one component may span two clusters that lie 1e7 apart. With a ridge, t_j = 4 d eps Sigma_jj with
the eps of float64.
"""

import math

import numpy as np

from ...errors import CollapseError, named_columns
from .. import kernels
from ..arrays import EPSILON, NOTHING, Floats
from ..model.mixture import correlation_form, diagonals

START_REMEDY = (
    "Each component of Start must begin among many rows, in the units of X: move its mean, widen "
    "its Sigma, or leave out Start."
)
_DEPENDENCE = 1e-12
# Columns whose loading on the flat direction is smaller than this take no part in it.
_LEAST_LOADING = 1e-3


def margins(d: int, ridge: float, epsilon: float, final: bool = False) -> tuple[float, float]:
    """Return the factors of Sigma_jj and of mu_j in t."""
    if ridge > 0:
        return 4 * d * EPSILON, 0.0
    return _DEPENDENCE if final else 0.0, 4 * epsilon


def first_below(
    means: Floats, covariances: Floats, of_variance: float, of_mean: float, floor: Floats = NOTHING
) -> int:
    """Return the first component for which Sigma - diag(t + floor) is not definite, or -1."""
    ones = np.ones(len(means))
    whiteners = np.empty(covariances.shape)
    return kernels.factorize(of_variance, of_mean, floor, ones, means, covariances, whiteners, ones)


def collapse_error(
    counts: Floats,
    means: Floats,
    covariances: Floats,
    ridge: float,
    epsilon: float,
    *,
    final: bool = False,
) -> CollapseError | None:
    """Return an error that names the cause, unless every component is valid."""
    of_variance, of_mean = margins(means.shape[1], ridge, epsilon, final)
    if (c := first_below(means, covariances, of_variance, of_mean)) < 0:
        return None
    if not np.isfinite(counts).all() or np.isinf(covariances).any():
        return CollapseError("The values are so large that their squares overflow; rescale them.")
    if counts.min() <= 0:
        return CollapseError(f"Component {counts.argmin() + 1} is empty: no row belongs to it.")
    variances = diagonals(covariances)[c]
    cause = _describe_flatness(covariances[c], variances, (of_mean * means[c]) ** 2)
    message = (
        f"Component {c + 1} has collapsed: it is estimated from {counts[c]:.4g} row(s), {cause}."
    )
    if ridge > 0 and (largest := variances.max()) > 0:
        enough = 10.0 ** math.ceil(math.log10(4 * of_variance * largest))
        message += f" A ridge of {ridge:g} is lost in rounding here; {enough:g} would suffice."
    return CollapseError(message)


def _describe_flatness(matrix: Floats, variances: Floats, resolution: Floats) -> str:
    flat = np.flatnonzero(~(variances > resolution))
    if len(flat) or len(matrix) == 1:
        return f"which have no spread in {named_columns(flat)}"
    _, correlations = correlation_form(matrix)
    direction = np.linalg.eigh(correlations)[1][:, 0]
    columns = np.flatnonzero(np.abs(direction) > _LEAST_LOADING)
    return f"among which {named_columns(columns)} are linearly dependent"
