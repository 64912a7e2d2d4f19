"""The records that Python hands to the kernels of EM. This file does not import numba."""

from typing import NamedTuple

from ..arrays import Floats


class Workspace(NamedTuple):
    """A mixture that is updated in place. See `Mixture` for its first six arrays.

    Attributes
    ----------
    scatter : shaped like `covariances`
        The sample covariances, which the covariance model projects onto itself.
    packed : ndarray
        The first six arrays end to end. They are views of it.
    """

    weights: Floats
    means: Floats
    covariances: Floats
    whiteners: Floats
    log_peaks: Floats
    axes: Floats
    scatter: Floats
    packed: Floats


class Rules(NamedTuple):
    """An `MStep` as kernels take it. An array is empty where it does not apply.

    Attributes
    ----------
    constrain, projection, projection_above_floor : int
        The addresses of those kernels, so that a call compiles only the ones that it needs.
    of_variance, of_mean : float
        The margins of the test for collapse.
    held : ndarray
        The weights, means and covariances end to end, with NaN where they are free.
    """

    constrain: int
    projection: int
    projection_above_floor: int
    equal_volumes: bool
    factors: int
    ridge: float
    of_variance: float
    of_mean: float
    least_count: float
    floor: Floats
    held: Floats


class Source(NamedTuple):
    """Where a kernel gets its sums, and the arrays of `Sums` that receive them.

    Attributes
    ----------
    sweep : int
        The address of the kernel that sweeps `rows`, or 0 if Python has to do it.
    callback : int
        In that case, the `id` of a function that fills the arrays and returns the log-likelihood.
    """

    sweep: int
    callback: int
    rows: Floats
    weights: Floats
    total_weight: float
    cutoff: float
    counts: Floats
    first: Floats
    second: Floats
    centres: Floats
