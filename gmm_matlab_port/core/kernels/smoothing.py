"""The sums of a density estimate with the normal kernel."""

from .exp_log import exp
from .jit import kernel
from .records import Matrix, OutVector, Vector
from .simd import LANES, at, broadcast, load, sum_lanes


@kernel
def sum_bells(columns: Matrix, scales: Vector, points: Matrix, out: OutVector) -> None:
    """For each finite point, sum exp(-z^2 / 2) over the sample, with z the scaled distance.

    The sample is (d, n), and is filled up with Inf to a multiple of the lanes.
    """
    d, n = columns.shape
    for i in range(len(points)):
        total = broadcast(0.0)
        for start in range(0, n, LANES):
            squares = broadcast(0.0)
            for j in range(d):
                z = (load(columns, (j, start)) - at(points, (i, j))) * at(scales, (j,))
                squares += z * z
            total += exp(squares * -0.5)
        out[i] = sum_lanes(total)
