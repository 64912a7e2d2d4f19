"""The E step with results for each row."""

import numpy as np

from ..arrays import Floats
from .e_step import (
    block_rows,
    fill_block,
    new_block,
    scratch,
    squared_distances,
    strips_for,
    to_posteriors,
)
from .jit import helper, kernel
from .records import Matrix, OutIntVector, OutMatrix, OutVector, Stack, StridedMatrix, Vector
from .simd import LANES, at, broadcast, if_less, load, store


@helper
def write_rows(values: Floats, start: int, count: int, out: Floats) -> None:
    """Copy a block's (k, rows) results to their place in (n, k), if that has any rows."""
    if len(out):
        for row in range(count):
            for c in range(len(values)):
                out[start + row, c] = at(values, (c, row))


@kernel
def score_rows(
    rows: StridedMatrix,
    means: Matrix,
    whiteners: Stack,
    log_peaks: Vector,
    log_densities: OutVector,
    labels: OutIntVector,
    posteriors: OutMatrix,
    distances: OutMatrix,
) -> None:
    """Write the fields of `Scores` for complete rows. Outputs with no rows are skipped."""
    n, d = rows.shape
    k = len(log_peaks)
    size = block_rows(n, k)
    block = new_block(size, d)
    values = scratch(k, size)
    centred = scratch(d, LANES)
    per_row = scratch(3, size)
    ones = per_row[0]
    block_log_densities = per_row[1]
    block_labels = per_row[2]
    for row in range(size):
        ones[row] = 1.0
    for start in range(0, n, size):
        count = min(size, n - start)
        strips = strips_for(count)
        fill_block(rows, start, count, block)
        squared_distances(block, strips, means, whiteners, centred, values)
        write_rows(values, start, count, distances)
        to_posteriors(values, strips, log_peaks, ones, 0.0, block_log_densities)
        write_rows(values, start, count, posteriors)
        for row in range(0, count, LANES):
            top = label = broadcast(0.0)
            for c in range(k):
                posterior = load(values, (c, row))
                label = if_less(top, posterior, float(c), label)
                top = if_less(top, posterior, posterior, top)
            store(block_labels, (row,), label)
            # A row whose every distance overflowed has no posterior, and density zero.
            log_density = if_less(0.0, top, load(block_log_densities, (row,)), -np.inf)
            store(block_log_densities, (row,), log_density)
        for row in range(count):
            log_densities[start + row] = block_log_densities[row]
            labels[start + row] = int(block_labels[row])
