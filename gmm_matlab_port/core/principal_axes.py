"""The singular values and right singular vectors of a centred matrix, without copying it."""

from collections.abc import Iterator

import numpy as np

from ..errors import GMMError
from .arrays import Floats

# Up to so many multiply-adds, and for wide data, a plain SVD is as quick.
_SMALL = 1 << 22
# A block of so many values stays in cache.
_BLOCK_VALUES = 1 << 17
# Inner products of columns lose as many digits as this condition number of their correlations has.
_MOST_CONDITION = 1e3
# Each pass resolves about eight more digits, so the third one is exact to rounding.
_MOST_PASSES = 3


def centred_blocks(rows: Floats, mean: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield the places of each block of rows, and its values minus the mean, in one buffer."""
    n, d = rows.shape
    size = max(_BLOCK_VALUES // d, 4 * d)
    buffer = np.empty_like(rows[:size])
    for start in range(0, n, size):
        block = rows[start : start + size]
        yield slice(start, start + size), np.subtract(block, mean, out=buffer[: len(block)])


def principal_axes(rows: Floats, mean: Floats) -> tuple[Floats, Floats]:
    """Return the singular values of ``rows - mean``, descending, and its axes as columns.

    Tall data is first reduced to a d-by-d root of its inner products. That is accurate only if the
    columns are far from dependent, so it is repeated on the rotated columns until they are.
    """
    n, d = rows.shape
    if n * d * d < _SMALL or n < 4 * d:
        _, singular, turn = np.linalg.svd(rows - mean, full_matrices=False)
        return singular, turn.T
    axes = np.eye(d)
    for passes in range(_MOST_PASSES):
        products = np.zeros((d, d))
        for _, block in centred_blocks(rows, mean):
            rotated = block @ axes if passes else block
            with np.errstate(over="ignore", invalid="ignore"):
                products += rotated.T @ rotated
        if not 1e-250 < products.trace() < np.inf:
            raise GMMError("The values are too large or too small to square. Rescale the data.")
        lengths = np.sqrt(products.diagonal())
        units = np.where(lengths > 0, lengths, 1.0)
        correlations = products / units / units[:, None]
        np.fill_diagonal(correlations, 1.0)
        values, vectors = np.linalg.eigh(correlations)
        _, singular, turn = np.linalg.svd((vectors * np.sqrt(np.abs(values))).T * lengths)
        axes = axes @ turn.T
        if values[-1] < _MOST_CONDITION * values[0]:
            break
    return singular, axes
