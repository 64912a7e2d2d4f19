"""A mixture's marginal over the columns that a pattern of missing values leaves known."""

import numpy as np

from ..arrays import Floats, Ints
from .cholesky import whiten
from .jit import allocator


@allocator
def pick_columns(matrix: Floats, start: int, stop: int, columns: Ints) -> Floats:
    """Return ``matrix[start:stop, columns]``."""
    picked = np.empty((stop - start, len(columns)))
    for row in range(start, stop):
        for j in range(len(columns)):
            picked[row - start, j] = matrix[row, columns[j]]
    return picked


@allocator
def known_columns(rows: Floats, row: int) -> Ints:
    """Return the columns in which a row has a value."""
    columns, count = np.empty(rows.shape[1], np.int64), 0
    for j in range(rows.shape[1]):
        if not np.isnan(rows[row, j]):
            columns[count] = j
            count += 1
    return columns[:count]


@allocator
def marginal(weights: Floats, covariances: Floats, known: Ints) -> tuple[Floats, Floats]:
    """Return the whiteners and log peaks of the marginal."""
    k, p = len(weights), len(known)
    diagonal = covariances.shape[1] == 1
    depth = 1 if diagonal else p
    whiteners, log_peaks, work = np.zeros((k, depth, p)), np.empty(k), np.empty((depth, p))
    for c in range(k):
        for i in range(depth):
            for j in range(p):
                work[i, j] = covariances[c, 0 if diagonal else known[i], known[j]]
        log_peaks[c] = whiten(work, whiteners[c]) + np.log(weights[c])
    return whiteners, log_peaks
