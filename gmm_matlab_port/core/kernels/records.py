"""The arrays and records that Python hands to the kernels. This file does not import numba.

An array's annotation gives its number of axes. It is contiguous and only read, unless it says
otherwise. A writable array is accepted for one that is only read.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints

Words = NDArray[np.uint32]

Vector = Annotated[Floats, 1]
Matrix = Annotated[Floats, 2]
Stack = Annotated[Floats, 3]
IntVector = Annotated[Ints, 1]
StridedVector = Annotated[Vector, "strided"]
StridedMatrix = Annotated[Matrix, "strided"]
OutVector = Annotated[Vector, "written"]
OutMatrix = Annotated[Matrix, "written"]
OutStack = Annotated[Stack, "written"]
OutStacks = Annotated[Floats, 4, "written"]
OutIntVector = Annotated[IntVector, "written"]
OutIntMatrix = Annotated[Ints, 2, "written"]


class Workspace(NamedTuple):
    """A mixture that is updated in place. See `Mixture` for its first six arrays.

    Attributes
    ----------
    scatter : shaped like `covariances`
        The sample covariances, which the covariance model projects onto itself.
    packed : ndarray
        The first six arrays end to end. They are views of it.
    """

    weights: OutVector
    means: OutMatrix
    covariances: OutStack
    whiteners: OutStack
    log_peaks: OutVector
    axes: OutStack
    scatter: OutStack
    packed: OutVector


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
    floor: Vector
    held: Vector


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
    rows: Matrix
    weights: Vector
    total_weight: float
    cutoff: float
    counts: OutVector
    first: OutMatrix
    second: OutStack
    centres: OutMatrix
