"""The fused sweep: densities, posteriors and sums in one pass, with no n-by-k array."""

from functools import partial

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
from .moments import BATCH_ROWS, FEW_COLUMNS, add_by_rows, add_by_strips, padded_sums, write_sums
from .simd import LANES, at, broadcast, load, sum_lanes


@partial(kernel, signature=SWEEP)
def sweep_rows(
    rows: Floats,
    weights: Floats,
    means: Floats,
    whiteners: Floats,
    log_peaks: Floats,
    cutoff: float,
    counts: Floats,
    first_out: Floats,
    second_out: Floats,
    centres: Floats,
) -> float:
    """Fill the arrays of `Sums`, and return the log-likelihood.

    The rows are complete, and empty `weights` stand for ones.
    """
    n, d = rows.shape
    k, depth, _ = whiteners.shape
    size = block_rows(n, k)
    padded_centres, first, second = padded_sums(centres, depth, counts)
    wide = d > FEW_COLUMNS
    width = first.shape[1]

    block = new_block(size, d)
    posteriors = scratch(k, size)
    per_row = scratch(2, size)
    block_weights = per_row[0]
    log_densities = per_row[1]
    centred = scratch(d, LANES)
    padded_rows = scratch(size if wide else 0, width)
    members = np.empty(size, np.int64)
    batch_weighted = scratch(BATCH_ROWS if wide else 0, width + LANES)
    batch_centred = scratch(BATCH_ROWS if wide else 0, width + LANES)

    log_likelihood = broadcast(0.0)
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

    write_sums(first, second, first_out, second_out)
    return sum_lanes(log_likelihood)
