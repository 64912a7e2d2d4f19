"""Results for each row with missing values: its scores, and its regression on what is known."""

import math

import numpy as np

from ..arrays import Floats
from .e_step import scratch, strips_for, to_posteriors
from .jit import helper, kernel
from .missing import Block, block_for, invert_factors, read_block, regress
from .records import Matrix, OutIntVector, OutMatrix, OutStack, OutStacks, OutVector, Stack, Vector
from .score import write_rows
from .simd import LANES, at


@helper
def _write_regressions(
    block: Block,
    count: int,
    means: Floats,
    whiteners: Floats,
    c: int,
    fills: Floats,
    roots: Floats,
) -> None:
    """Write one component's results, in ascending order of the missing columns."""
    m = fills.shape[2]
    factors = block.factors
    is_diagonal = whiteners.shape[1] == 1
    for row in range(count):
        strip = row // LANES
        lane = row % LANES
        leader = block.leaders[strip]
        if len(roots) and row == leader * LANES and not is_diagonal:
            invert_factors(block, c, strip)
        for b in range(m):
            j = block.places[strip, b, lane]
            place = m - 1 - b
            fills[row, c, place] = means[c, j] + block.shifts[c, strip, b, lane]
            if not len(roots):
                continue
            if is_diagonal:
                roots[row, c, place, place] = 1.0 / whiteners[c, 0, j]
            else:
                deviation = math.sqrt(factors[c, leader, b, b, lane])
                roots[row, c, place, place] = deviation
                for a in range(b):
                    roots[row, c, m - 1 - a, place] = deviation * factors[c, leader, a, b, lane]


@kernel
def score_patterns(
    rows: Matrix,
    means: Matrix,
    whiteners: Stack,
    log_peaks: Vector,
    log_densities: OutVector,
    labels: OutIntVector,
    posteriors: OutMatrix,
    distances: OutMatrix,
    fills: OutStack,
    roots: OutStacks,
) -> None:
    """Do as `score_rows` does, for rows in which NaN marks a missing value.

    If every row misses m values, `fills` (n, k, m) can take the conditional means, and the zeroed
    `roots` (n, k, m, m) the lower Cholesky factors of the conditional covariances. Outputs with no
    rows are skipped.
    """
    n = len(rows)
    k = len(means)
    block = block_for(rows, whiteners)
    shares = block.energies
    size = shares.shape[1]
    ones = np.ones(size)
    block_log_densities = scratch(1, size)[0]
    for start in range(0, n, size):
        count = min(size, n - start)
        read_block(rows, start, count, block)
        regress(block, strips_for(count), means, whiteners)
        to_posteriors(shares, strips_for(count), log_peaks, ones, 0.0, block_log_densities)
        write_rows(shares, start, count, posteriors)
        write_rows(block.distances, start, count, distances)
        for row in range(count):
            top = 0.0
            label = 0
            for c in range(k):
                share = at(shares, (c, row))
                label, top = (c, share) if top < share else (label, top)
            labels[start + row] = label
            # A row whose every distance overflowed has no posterior, and density zero.
            log_densities[start + row] = block_log_densities[row] if top > 0.0 else -math.inf
        for c in range(k if len(fills) else 0):
            _write_regressions(block, count, means, whiteners, c, fills[start:], roots[start:])
