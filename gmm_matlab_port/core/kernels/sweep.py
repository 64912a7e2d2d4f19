"""The fused sweep: densities, posteriors and sums in one pass, with no n-by-k array."""

import numpy as np

from ..arrays import Floats
from .calls import SWEEP
from .e_step import (
    block_rows,
    fill_block,
    new_block,
    scratch,
    squared_distances,
    strips_for,
    to_posteriors,
)
from .jit import kernel
from .moments import BATCH_ROWS, add_by_rows, add_by_strips
from .simd import LANES, at, broadcast, load, sum_lanes

_FEW_COLUMNS = 6


@kernel(SWEEP)
def sweep_rows(
    rows: Floats,
    weights: Floats,
    means: Floats,
    whiteners: Floats,
    log_peaks: Floats,
    centres: Floats,
    cutoff: float,
    counts: Floats,
    first_out: Floats,
    second_out: Floats,
) -> float:
    """Fill the arrays of `Sums`, and return the log-likelihood.

    The rows are complete, and empty `weights` stand for ones.
    """
    n, d = rows.shape
    k, depth, _ = whiteners.shape
    size = block_rows(n, k)
    wide = d > _FEW_COLUMNS
    width = strips_for(d) * LANES if wide else d

    block = new_block(size, d)
    posteriors = scratch(k, size)
    per_row = scratch(2, size)
    block_weights, log_densities = per_row[0], per_row[1]
    centred = scratch(d, LANES)
    padded_rows = scratch(size if wide else 0, width)
    padded_centres = scratch(k, width)
    members = np.empty(size, np.int64)
    batch_weighted = scratch(BATCH_ROWS if wide else 0, width + LANES)
    batch_centred = scratch(BATCH_ROWS if wide else 0, width + LANES)
    for c in range(k):
        counts[c] = 0.0
        for j in range(d):
            padded_centres[c, j] = centres[c, j]

    log_likelihood = broadcast(0.0)
    first = scratch(k, width)
    padded_depth = 1 if depth == 1 else width
    second = scratch(k * padded_depth, width).reshape((k, padded_depth, width))
    for start in range(0, n, size):
        count = min(size, n - start)
        strips = strips_for(count)
        fill_block(rows, start, count, block)
        for row in range(count):
            block_weights[row] = at(weights, (start + row,)) if len(weights) else 1.0
        for row in range(count, size):
            block_weights[row] = 0.0
        squared_distances(block, strips, means, whiteners, centred, posteriors)
        to_posteriors(posteriors, strips, log_peaks, block_weights, cutoff, log_densities)
        block_total = broadcast(0.0)
        for row in range(0, count, LANES):
            block_total += load(block_weights, (row,)) * load(log_densities, (row,))
        log_likelihood += block_total
        if cutoff > 1.0:  # No posterior counts, so there are no moments.
            continue
        if wide:
            for row in range(count):
                for j in range(d):
                    padded_rows[row, j] = at(rows, (start + row, j))
            add_by_rows(
                padded_rows, count, d, posteriors, padded_centres, counts, first, second,
                members, batch_weighted, batch_centred,
            )  # fmt: skip
        else:
            add_by_strips(block, strips, posteriors, padded_centres, counts, first, second)

    for c in range(k):
        for j in range(d):
            first_out[c, j] = first[c, j]
        for i in range(depth):
            for j in range(d):
                second_out[c, i, j] = second[c, i, j] if j <= i or depth == 1 else second[c, j, i]
    return sum_lanes(log_likelihood)
