"""The sweep over rows with missing values, which integrates the missing entries out exactly.

Given the known part of a row, the whole row is Gaussian with a mean that is affine in that part.
So each pattern takes an ordinary sweep of its known columns under the marginal mixture,
and an affine map lifts those sums to all columns.
"""

import numpy as np
from numba import types

from ..arrays import Floats, Ints
from .jit import MATRIX, OUTPUTS, STACK, VECTOR, frozen, helper, kernel
from .missing import known_columns, marginal, pick_columns
from .sweep import sweep_rows


@helper
def _add_lifted_diagonal(
    row: Floats,
    count: float,
    known_first: Floats,
    known_second: Floats,
    offset: Floats,
    covariance: Floats,
    first: Floats,
    second: Floats,
) -> None:
    place = 0
    for j in range(len(row)):
        if np.isnan(row[j]):
            first[j] += count * offset[j]
            second[0, j] += count * (covariance[0, j] + offset[j] * offset[j])
        else:
            first[j] += known_first[place]
            second[0, j] += known_second[0, place]
            place += 1


@helper
def _add_lifted_full(
    row: Floats,
    known: Ints,
    count: float,
    known_first: Floats,
    known_second: Floats,
    offset: Floats,
    covariance: Floats,
    whitener: Floats,
    first: Floats,
    second: Floats,
    work: Floats,
) -> None:
    """Add the lower triangle. With y the known part, E[x - centre | y] = slope y + intercept."""
    d, p = len(row), len(known)
    slope, whitened, cross, spare = work[0], work[1], work[2], work[3]
    intercept, lifted = spare[0], spare[1]
    place = 0
    for i in range(d):
        if np.isnan(row[i]):
            for a in range(p):
                slope[i, a] = cross[i, a] = 0.0
            for a in range(p):
                total = 0.0
                for b in range(a + 1):
                    total += whitener[a, b] * covariance[i, known[b]]
                whitened[i, a] = total
                for b in range(a + 1):
                    slope[i, b] += total * whitener[a, b]
            intercept[i], lifted[i] = offset[i], 0.0
            for a in range(p):
                intercept[i] -= slope[i, a] * offset[known[a]]
                lifted[i] += slope[i, a] * known_first[a]
                for b in range(p):
                    cross[i, b] += slope[i, a] * known_second[a, b]
        else:
            intercept[i], lifted[i] = 0.0, known_first[place]
            for b in range(p):
                cross[i, b] = known_second[place, b]
            place += 1
        first[i] += lifted[i] + count * intercept[i]
        place_j = 0
        for j in range(i + 1):
            total = lifted[i] * intercept[j] + intercept[i] * (lifted[j] + count * intercept[j])
            if np.isnan(row[j]):
                for a in range(p):
                    total += cross[i, a] * slope[j, a]
                if np.isnan(row[i]):
                    conditional = covariance[i, j]
                    for a in range(p):
                        conditional -= whitened[i, a] * whitened[j, a]
                    total += count * conditional
            else:
                total += cross[i, place_j]
                place_j += 1
            second[i, j] += total


_BOUNDS, _FLOAT = frozen(1, dtype=types.int64), types.float64


@kernel(_FLOAT(MATRIX, VECTOR, _BOUNDS, VECTOR, MATRIX, STACK, MATRIX, _FLOAT, *OUTPUTS))
def sweep_patterns(
    rows: Floats,
    row_weights: Floats,
    bounds: Ints,
    weights: Floats,
    means: Floats,
    covariances: Floats,
    centres: Floats,
    cutoff: float,
    counts: Floats,
    first: Floats,
    second: Floats,
) -> float:
    """Do as `sweep_rows` does, for rows that miss the same columns between successive `bounds`."""
    k, depth, d = covariances.shape
    log_likelihood = 0.0
    work, offsets = np.empty((4, depth, d)), np.empty((k, d))
    for c in range(k):
        for j in range(d):
            offsets[c, j] = means[c, j] - centres[c, j]
    for pattern in range(len(bounds) - 1):
        start, stop = bounds[pattern], bounds[pattern + 1]
        known = known_columns(rows, start)
        whiteners, log_peaks = marginal(weights, covariances, known)
        known_counts, known_first = np.zeros(k), np.zeros((k, len(known)))
        known_second = np.zeros(whiteners.shape)
        log_likelihood += sweep_rows(
            pick_columns(rows, start, stop, known),
            row_weights[start:stop],
            pick_columns(means, 0, k, known),
            whiteners,
            log_peaks,
            pick_columns(centres, 0, k, known),
            cutoff,
            known_counts,
            known_first,
            known_second,
        )
        for c in range(k):
            count = known_counts[c]
            counts[c] += count
            if count > 0.0 and depth == 1:
                _add_lifted_diagonal(
                    rows[start], count, known_first[c], known_second[c], offsets[c],
                    covariances[c], first[c], second[c],
                )  # fmt: skip
            elif count > 0.0:
                _add_lifted_full(
                    rows[start], known, count, known_first[c], known_second[c], offsets[c],
                    covariances[c], whiteners[c], first[c], second[c], work,
                )  # fmt: skip
    for c in range(k):
        for i in range(1, depth):
            for j in range(i):
                second[c, j, i] = second[c, i, j]
    return log_likelihood
