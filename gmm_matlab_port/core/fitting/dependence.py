"""Which columns are linearly dependent, at the precision at which they were written."""

import numpy as np

from ..arrays import EPSILON, Floats, Ints, epsilon_of
from ..data.precision import is_whole
from ..data.rows import as_rows
from ..model.mixture import Mixture
from .em import StoppingRule, run_em
from .m_step import MStep

_SINGLE = epsilon_of(np.dtype(np.float32))
# Coarse rounding, as of a rare 0/1 flag, must not make honest spread pass for rounding error.
_MOST_NOISE = 1e-4
_NOISE_MARGIN = 2.0
_LEAST_LOADING = 0.02
# Fewer rows than this, beyond the number of columns, are dependent by chance.
_SPARE_ROWS = 3
_PROBE_ITERATIONS, _PROBE_RIDGE = 20, 1e-6


def dependent_columns(values: Floats, steps: Floats, epsilon: float) -> Ints:
    """Return columns of which some combination varies no more than their rounding, if any."""
    columns = judged_columns(values)
    part = values[:, columns]
    return columns[_dependent(part[~np.isnan(part).any(axis=1)], steps[columns], epsilon)]


def judged_columns(values: Floats) -> Ints:
    """Return all the columns, or as many suspects as leave enough rows without a gap.

    The suspects make up the flattest direction of one Gaussian, fitted to every row.
    """
    missing, d = np.isnan(values), values.shape[1]
    if not missing.any() or (~missing.any(axis=1)).sum() >= d + _SPARE_ROWS:
        return np.arange(d)
    rows = as_rows((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    start = Mixture.of([1.0], np.zeros((1, d)), np.eye(d))
    fit = run_em(rows, start, MStep(ridge=_PROBE_RIDGE), StoppingRule(_PROBE_ITERATIONS))
    order = np.argsort(-np.abs(np.linalg.eigh(fit.mixture.matrices[0])[1][:, 0]))
    complete = np.logical_and.accumulate(~missing[:, order], axis=1).sum(axis=0)
    return np.sort(order[complete >= 2 * np.arange(1, d + 1) + _SPARE_ROWS])


def _significant_digit_noise(column: Floats) -> float:
    """Return the variance of rounding to significant digits, as %g and ``save -ascii`` do."""
    sizes = np.abs(column[np.abs(column) > 1e-290])
    if len(sizes):
        decades = 10.0 ** np.floor(np.log10(sizes))
        for digits in range(3, 13):
            units = decades * 10.0 ** (1 - digits)
            if is_whole(sizes / units, 8 * EPSILON * 10.0**digits):
                return float(np.mean(units**2) / 12)
    return 0.0


def _dependent(rows: Floats, steps: Floats, epsilon: float) -> Ints:
    n, d = rows.shape
    if d < 2 or n < d + _SPARE_ROWS or not np.ptp(rows, axis=0).all():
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


def flattest_direction(values: Floats) -> Floats:
    """Return the combination of the columns that varies least among the complete rows."""
    rows = values[~np.isnan(values).any(axis=1)]
    deviations = rows.std(axis=0)
    axes = np.linalg.svd((rows - rows.mean(axis=0)) / deviations, full_matrices=False)[2]
    return axes[-1] / deviations
