"""Which columns are linearly dependent, at the precision at which they were written."""

from collections.abc import Iterator

import numpy as np

from ..arrays import EPSILON, Floats, Ints
from ..data.precision import grid_steps, rounding_variances
from ..data.rows import as_rows, is_complete
from ..model.mixture import Mixture
from .em import StoppingRule, run_em
from .m_step import MStep

# Coarse rounding, as of a rare 0/1 flag, must not make honest spread pass for rounding error.
_MOST_NOISE = 1e-4
_NOISE_MARGIN = 2.0
# Fewer rows than this, beyond the number of columns, are dependent by chance.
_SPARE_ROWS = 3
_PROBE_ITERATIONS = 20
_PROBE_RIDGE = 1e-6


def relations_among(values: Floats, epsilon: float) -> Iterator[Ints]:
    """Yield each set of columns of which some combination varies no more than their rounding.

    The last column of a set follows from the others, and takes no part in the later sets.
    """
    n, d = values.shape
    if d < 2 or n < d + _SPARE_ROWS:
        return
    free = np.arange(d)
    steps = grid_steps(values, epsilon)
    while True:
        columns = free[_judged_columns(values[:, free])]
        judged = values[:, columns]
        rows = judged[is_complete(judged)]
        if not len(relation := columns[_first_relation(rows, steps[columns], epsilon)]):
            return
        yield relation
        free = free[free != relation[-1]]


def _judged_columns(values: Floats) -> Ints:
    """Return all the columns, or as many suspects as leave enough rows without a gap.

    The suspects make up the flattest direction of one Gaussian, fitted to every row.
    """
    missing = np.isnan(values)
    d = values.shape[1]
    if is_complete(values).sum() >= d + _SPARE_ROWS:
        return np.arange(d)
    rows = as_rows((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    start = Mixture.of([1.0], np.zeros((1, d)), np.eye(d))
    fit = run_em(rows, start, MStep(ridge=_PROBE_RIDGE), StoppingRule(_PROBE_ITERATIONS))
    order = np.argsort(-np.abs(np.linalg.eigh(fit.mixture.matrices[0])[1][:, 0]))
    complete = np.logical_and.accumulate(~missing[:, order], axis=1).sum(axis=0)
    return np.sort(order[complete >= 2 * np.arange(1, d + 1) + _SPARE_ROWS])


def _first_relation(rows: Floats, steps: Floats, epsilon: float) -> Ints:
    """Return the first column that those before it determine, after those that it needs."""
    n, d = rows.shape
    if d < 2 or n < d + _SPARE_ROWS or not np.ptp(rows, axis=0).all():
        return np.empty(0, np.int64)
    offsets = rows - rows[0]
    offsets -= offsets.mean(axis=0)
    variances = offsets.var(axis=0)
    sizes = np.abs(rows).max(axis=0)
    noise = np.minimum(rounding_variances(rows, steps, epsilon), _MOST_NOISE * variances)
    # No column may outweigh another by so much that the factorisation's own error shows.
    noise += (16 * EPSILON * sizes) ** 2 + 1e-26 * variances
    # The rows' triangle, and not their covariance, whose rounding would hide half the digits.
    # One more row of noise for each column keeps it invertible.
    triangle = np.array(np.linalg.qr(np.vstack((offsets / np.sqrt(noise), np.eye(d))), mode="r"))
    # Column j of the inverse is the regression of j on those before it, over its residual.
    inverse = np.linalg.inv(triangle)
    limit = _NOISE_MARGIN * (n - d) + 1
    if not (is_determined := limit * (inverse**2).sum(axis=0) >= 1).any():
        return np.empty(0, np.int64)
    last = int(is_determined.argmax())
    slopes = inverse[:last, last] / inverse[last, last]
    # Take the columns that it would miss most, until only rounding is left unexplained.
    order = np.argsort(-(slopes**2) / (inverse[:last, :last] ** 2).sum(axis=1))
    parts = np.array(np.linalg.qr(triangle[:, [*order, last]], mode="r"))[:, -1]
    residuals = (parts[::-1] ** 2).cumsum()[::-1]
    count = np.count_nonzero(residuals[:-1] > limit * (1 + slopes @ slopes))
    return np.append(np.sort(order[:count]), last)


def flattest_direction(values: Floats) -> Floats:
    """Return the combination of the columns that varies least among the complete rows."""
    rows = values[is_complete(values)]
    deviations = rows.std(axis=0)
    axes = np.linalg.svd((rows - rows.mean(axis=0)) / deviations, full_matrices=False)[2]
    return axes[-1] / deviations
