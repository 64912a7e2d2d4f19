"""The sweep over rows with missing values, which integrates the missing entries out exactly.

For each component, the rows are filled with their conditional means and summed like complete
ones. The conditional covariances are then added to the second moments.
"""

from functools import partial

import numpy as np

from ..arrays import Floats
from .calls import SWEEP
from .e_step import scratch, strips_for, to_posteriors
from .jit import helper, kernel
from .missing import Block, block_for, invert_factors, read_block, regress
from .moments import BATCH_ROWS, FEW_COLUMNS, add_by_rows, add_by_strips, padded_sums, write_sums
from .simd import LANES, at, broadcast, load, store, sum_lanes


@helper
def _fill(block: Block, strips: int, means: Floats, c: int, padded_rows: Floats) -> None:
    """Put a component's conditional means into the padded rows, or else into the strips."""
    d = means.shape[1]
    for strip in range(strips):
        for lane in range(LANES):
            row = strip * LANES + lane
            if len(padded_rows) and not at(block.energies, (c, row)) > 0.0:
                continue
            for a in range(block.sizes[strip]):
                j = at(block.places, (strip, a, lane))
                if 0 <= j < d:
                    value = at(means, (c, j)) + at(block.shifts, (c, strip, a, lane))
                    if len(padded_rows):
                        padded_rows[row, j] = value
                    else:
                        block.values[strip, j, lane] = value


@helper
def _add_covariances(block: Block, strips: int, whiteners: Floats, c: int, second: Floats) -> None:
    """Add the rows' conditional covariances, times their posteriors, to the lower triangle."""
    factors = block.factors
    places = block.places
    work = block.residuals
    d = whiteners.shape[2]
    shares = broadcast(0.0)
    for strip in range(strips - 1, -1, -1):
        shares += load(block.energies, (c, strip * LANES))
        if block.leaders[strip] != strip or sum_lanes(shares) == 0.0:
            continue
        size = block.sizes[strip]
        if whiteners.shape[1] == 1:
            store(work, (0,), shares)
            for a in range(size):
                for lane in range(LANES):
                    j = at(places, (strip, a, lane))
                    if 0 <= j < d:
                        second[c, 0, j] += at(work, (0, lane)) / at(whiteners, (c, 0, j)) ** 2
        else:
            invert_factors(block, c, strip)
            for b in range(size):
                for a in range(b + 1):
                    total = load(factors, (c, strip, b, b))
                    if a < b:
                        total *= load(factors, (c, strip, a, b))
                    for e in range(b + 1, size):
                        term = load(factors, (c, strip, a, e)) * load(factors, (c, strip, e, e))
                        total += term * load(factors, (c, strip, b, e))
                    store(work, (0,), shares * total)
                    for lane in range(LANES):
                        i = at(places, (strip, a, lane))
                        j = at(places, (strip, b, lane))
                        if 0 <= j < d and i >= 0:
                            second[c, i, j] += at(work, (0, lane))
        shares = broadcast(0.0)


@partial(kernel, signature=SWEEP)
def sweep_patterns(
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
    """Do as `sweep_rows` does, for rows in which NaN marks a missing value."""
    n, d = rows.shape
    k, depth, _ = whiteners.shape
    block = block_for(rows, whiteners)
    padded_centres, first, second = padded_sums(centres, depth, counts)
    posteriors = block.energies
    wide = d > FEW_COLUMNS
    size = posteriors.shape[1]
    width = first.shape[1]
    row_weights = scratch(1, size)[0]
    log_densities = scratch(1, size)[0]
    padded_rows = scratch(size if wide else 0, width)
    members = np.empty(size, np.int64)
    buffers = members, scratch(BATCH_ROWS, width + LANES), scratch(BATCH_ROWS, width + LANES)

    log_likelihood = broadcast(0.0)
    for start in range(0, n, size):
        count = min(size, n - start)
        strips = strips_for(count)
        read_block(rows, start, count, block)
        for row in range(size):
            row_weights[row] = (
                0.0 if row >= count else weights[start + row] if len(weights) else 1.0
            )
        regress(block, strips, means, whiteners)
        to_posteriors(posteriors, strips, log_peaks, row_weights, cutoff, log_densities)
        for row in range(0, count, LANES):
            log_likelihood += load(row_weights, (row,)) * load(log_densities, (row,))
        if cutoff > 1.0:  # No posterior counts, so there are no moments.
            continue
        for row in range(count if wide else 0):
            for j in range(d):
                padded_rows[row, j] = at(rows, (start + row, j))
        for c in range(k):
            _fill(block, strips, means, c, padded_rows)
            own = slice(c, c + 1)
            shares = posteriors[own]
            centre = padded_centres[own]
            sums = counts[own], first[own], second[own]
            if wide:
                add_by_rows(padded_rows, count, d, shares, centre, *(sums + buffers))
            else:
                add_by_strips(block.values, strips, shares, centre, *sums)
            _add_covariances(block, strips, whiteners, c, second)

    write_sums(first, second, first_out, second_out)
    return sum_lanes(log_likelihood)
