"""The singular values and right singular vectors of a centred matrix, without copying it."""

from collections.abc import Iterator

import numpy as np

from ...errors import GMMError
from ..arrays import Floats
from ..model.mixture import correlation_form

# Up to so many multiply-adds, and for wide data, a plain SVD is as quick.
_SMALL = 1 << 22
# A block of so many values stays in cache.
_BLOCK_VALUES = 1 << 17
# Inner products of columns lose as many digits as this condition number of their correlations has.
_MOST_CONDITION = 1e3
# Each pass resolves about eight more digits, so the third one is exact to rounding.
_MOST_PASSES = 3
_SAMPLE_PER_COLUMN = 20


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
    # A sample of the rows finds a good rotation at almost no cost, which spares one pass.
    _, axes, is_accurate = _refined(rows[:: max(1, n // (_SAMPLE_PER_COLUMN * d))], mean, None)
    for _ in range(_MOST_PASSES):
        # Columns that are far from dependent need no rotation.
        singular, axes, is_accurate = _refined(rows, mean, None if is_accurate else axes)
        if is_accurate:
            break
    if singular[0] < 1e-125:
        raise GMMError("The values are so small that their squares vanish. Rescale the data.")
    return singular, axes


def _refined(rows: Floats, mean: Floats, axes: Floats | None) -> tuple[Floats, Floats, bool]:
    """Return singular values and axes of the rows turned onto `axes`, and if they are accurate."""
    products = np.zeros((len(mean), len(mean)))
    buffer = None
    for _, block in centred_blocks(rows, mean):
        if axes is not None:
            buffer = block = np.matmul(
                block, axes, out=None if buffer is None else buffer[: len(block)]
            )
        with np.errstate(over="ignore", invalid="ignore"):
            products += block.T @ block
    if not np.isfinite(products).all():
        raise GMMError("The values are so large that their squares overflow. Rescale the data.")
    lengths, correlations = correlation_form(products)
    np.fill_diagonal(correlations, 1.0)
    values, vectors = np.linalg.eigh(correlations)
    _, singular, turn = np.linalg.svd((vectors * np.sqrt(np.abs(values))).T * lengths)
    is_accurate = bool(values[-1] < _MOST_CONDITION * values[0])
    return singular, turn.T if axes is None else axes @ turn.T, is_accurate
