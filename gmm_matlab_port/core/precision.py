"""How precisely data was written: its grid, and which columns are dependent at that precision."""

import numpy as np

from .arrays import EPSILON, Floats, Ints, epsilon_of

# Values count as on a grid only if rounding moves them by less than this part of a step.
_OFF_GRID = 1e-3
_SINGLE = epsilon_of(np.dtype(np.float32))
# Coarse rounding, as of a rare 0/1 flag, must not make honest spread pass for rounding error.
_MOST_NOISE = 1e-4
_NOISE_MARGIN = 2.0
_LEAST_LOADING = 0.02


def grid_steps(values: Floats, epsilon: float) -> Floats:
    """Return each column's step, or 0 for one that is on no grid."""
    return np.array([_step(np.unique(column[~np.isnan(column)]), epsilon) for column in values.T])


def _step(levels: Floats, epsilon: float) -> float:
    if len(levels) < 2:
        return 0.0
    size, offsets = np.abs(levels).max(), levels - levels[0]
    smallest = np.diff(levels).min()
    # Any spacing, such as that of pixels / 255, provided that some neighbours on it occur.
    if len(levels) > 3 and epsilon * size < _OFF_GRID * smallest:
        step = offsets[-1] / np.round(offsets[-1] / smallest)
        if _is_whole(offsets / step, _OFF_GRID):
            return float(step)
    # Decimals, however sparse the values are.
    unit = 10.0 ** np.ceil(np.log10(smallest))
    while 4 * epsilon * size < _OFF_GRID * unit:
        if _is_whole(levels / unit, 4 * epsilon * size / unit):
            multiple = np.gcd.reduce(np.round(offsets / unit).astype(np.int64))
            return float(unit * (multiple if len(levels) > 3 else 1))
        unit /= 10
    return 0.0


def _is_whole(numbers: Floats, tolerance: float) -> bool:
    return bool(np.abs(numbers - np.round(numbers)).max() <= tolerance)


def _significant_digit_noise(column: Floats) -> float:
    """Return the variance of rounding to significant digits, as %g and ``save -ascii`` do."""
    sizes = np.abs(column[np.abs(column) > 1e-290])
    if len(sizes):
        decades = 10.0 ** np.floor(np.log10(sizes))
        for digits in range(3, 13):
            units = decades * 10.0 ** (1 - digits)
            if _is_whole(sizes / units, 8 * EPSILON * 10.0**digits):
                return float(np.mean(units**2) / 12)
    return 0.0


def dependent_columns(values: Floats, steps: Floats, epsilon: float) -> Ints:
    """Return columns of which some combination varies no more than their rounding, if any."""
    rows = values[~np.isnan(values).any(axis=1)]
    n, d = rows.shape
    varies = np.ptp(rows, axis=0) > 0 if n else np.zeros(d, bool)
    # Too few complete rows are dependent by chance.
    if d < 2 or n < d + 3 or not varies.all():
        return np.empty(0, np.int64)
    offsets = rows - rows[0]
    offsets -= offsets.mean(axis=0)
    variances, sizes = offsets.var(axis=0), np.abs(rows).max(axis=0)
    with np.errstate(over="ignore"):
        was_single = (rows.astype(np.float32) == rows).all(axis=0)
    by_digits = [_significant_digit_noise(column[:: 1 + n // 500]) for column in rows.T]
    by_type = (np.where(was_single, _SINGLE, epsilon) * sizes) ** 2 / 12
    written = np.maximum(np.maximum(steps**2 / 12, by_digits), by_type)
    noise = np.minimum(written, _MOST_NOISE * variances) + (16 * EPSILON * sizes) ** 2
    # No column may outweigh another by so much that the factorisation's own error shows.
    noise += 1e-26 * variances
    # The rows' triangle, and not their covariance, whose rounding would hide half the digits.
    _, spreads, axes = np.linalg.svd(np.linalg.qr(offsets / np.sqrt(noise), mode="r"))
    if spreads[-1] ** 2 > _NOISE_MARGIN * (n - d):
        return np.empty(0, np.int64)
    loadings = np.abs(axes[-1]) * np.sqrt(variances / noise)
    return np.flatnonzero(loadings > _LEAST_LOADING * loadings.max())
