"""Scores of rows with missing values: each pattern is scored under its own marginal."""

from numba import types

from ..arrays import Floats, Ints
from .jit import MATRIX, STACK, VECTOR, frozen, kernel
from .missing import known_columns, marginal, pick_columns
from .score import SCORES, score_rows


@kernel(types.void(MATRIX, frozen(1, dtype=types.int64), VECTOR, MATRIX, STACK, *SCORES))
def score_patterns(
    rows: Floats,
    bounds: Ints,
    weights: Floats,
    means: Floats,
    covariances: Floats,
    log_densities: Floats,
    labels: Ints,
    posteriors: Floats,
    distances: Floats,
) -> None:
    """Do as `score_rows` does, for rows that miss the same columns between successive `bounds`."""
    for pattern in range(len(bounds) - 1):
        start, stop = bounds[pattern], bounds[pattern + 1]
        known = known_columns(rows, start)
        whiteners, log_peaks = marginal(weights, covariances, known)
        score_rows(
            pick_columns(rows, start, stop, known),
            pick_columns(means, 0, len(means), known),
            whiteners,
            log_peaks,
            log_densities[start:stop],
            labels[start:stop],
            posteriors[start:stop],
            distances[start:stop],
        )
