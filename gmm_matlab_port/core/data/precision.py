"""How precisely a column was written: on a grid, to significant digits, or in single precision."""

from typing import NamedTuple, Self

import numpy as np

from ..arrays import EPSILON, Floats, epsilon_of

# Values count as on a grid only if rounding moves them by less than this part of a step.
_OFF_GRID = 1e-3
# Each step that is seen excuses this share of rows from the grid, up to a limit.
_STRAYS_PER_STEP = 0.05
_MOST_STRAYS = 1 / 3
# Values off the grid tie too, but at a small part of the rate of those on it.
_CHANCE_TIES = 0.05


class Levels(NamedTuple):
    """A column's distinct values, ascending, and the number of rows at each."""

    values: Floats
    counts: Floats

    @classmethod
    def of(cls, column: Floats, weights: Floats | None = None) -> Self:
        """Count the known values."""
        known = ~np.isnan(column)
        values, places = np.unique(column[known], return_inverse=True)
        counts = np.bincount(places, None if weights is None else weights[known])
        return cls(values, counts.astype(np.float64))


def grid_steps(values: Floats, epsilon: float) -> Floats:
    """Return each column's step, or 0 for one that is on no grid."""
    return np.array([grid_step(Levels.of(column), epsilon) for column in values.T])


def grid_step(levels: Levels, epsilon: float) -> float:
    """Return the step of one column's grid, or 0."""
    exact = _exact_step(levels.values, epsilon)
    usual = _usual_step(levels)
    return usual if usual > 1.5 * exact else exact


def rounding_variances(rows: Floats, steps: Floats, epsilon: float) -> Floats:
    """Return the variance of the rounding error in each column of complete rows."""
    with np.errstate(over="ignore"):
        was_single = (rows.astype(np.float32) == rows).all(axis=0)
    epsilons = np.where(was_single, epsilon_of(np.dtype(np.float32)), epsilon)
    by_digits = [_significant_step(column[:: 1 + len(rows) // 500]) for column in rows.T]
    by_type = epsilons * np.abs(rows).max(axis=0)
    return np.maximum(np.maximum(steps, by_digits), by_type) ** 2 / 12


def _significant_step(column: Floats) -> float:
    """Return the usual step of rounding to significant digits, as %g and ``save -ascii`` do."""
    sizes = np.abs(column[np.abs(column) > 1e-290])
    if len(sizes):
        decades = 10.0 ** np.floor(np.log10(sizes))
        for digits in range(3, 13):
            units = decades * 10.0 ** (1 - digits)
            if _is_whole(sizes / units, 8 * EPSILON * 10.0**digits):
                return float(np.sqrt(np.mean(units**2)))
    return 0.0


def _is_whole(numbers: Floats, tolerance: float) -> bool:
    """Return whether all are whole numbers, to this tolerance."""
    return bool(np.abs(numbers - np.round(numbers)).max() <= tolerance)


def _exact_step(levels: Floats, epsilon: float) -> float:
    """Return the step of a grid that holds every value."""
    if len(levels) < 2:
        return 0.0
    size = np.abs(levels).max()
    offsets = levels - levels[0]
    smallest = np.diff(levels).min()
    # Any spacing, such as that of pixels / 255, provided that some neighbours on it occur.
    if epsilon * size < _OFF_GRID * smallest:
        step = offsets[-1] / np.round(offsets[-1] / smallest)
        if _is_whole(offsets / step, _OFF_GRID):
            return float(step)
    # Decimals, however sparse the values are.
    unit = 10.0 ** np.ceil(np.log10(smallest))
    while 4 * epsilon * size < _OFF_GRID * unit:
        if _is_whole(levels / unit, 4 * epsilon * size / unit):
            return float(unit * np.gcd.reduce(np.round(offsets / unit).astype(np.int64)))
        unit /= 10
    return 0.0


def _usual_step(levels: Levels) -> float:
    """Return the step of a grid that holds all but a few values, such as imputed ones."""
    if (levels.counts >= 2).sum() < 2:
        return 0.0
    is_tied = levels.counts >= max(2, _CHANCE_TIES * np.sort(levels.counts)[-2])
    values = levels.values[is_tied]
    counts = levels.counts[is_tied]
    gaps = np.diff(values)
    ascending = np.sort(gaps)
    equals = np.searchsorted(ascending, ascending * (1 + _OFF_GRID)) - np.arange(len(gaps))
    is_step = np.abs(gaps / ascending[equals.argmax()] - 1) <= _OFF_GRID
    on_grid = np.append(is_step, False) | np.append(False, is_step)
    # One value may be a filler, or a pile of zeros. So the commonest is no evidence either way.
    on_grid[counts.argmax()] = False
    strays = 1 - counts[on_grid].sum() / (levels.counts.sum() - counts.max())
    is_grid = strays <= min(_STRAYS_PER_STEP * is_step.sum(), _MOST_STRAYS)
    return float(gaps[is_step].mean()) if is_grid else 0.0
