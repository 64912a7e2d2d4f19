"""What each column can hold, so that synthetic rows can be possible rows."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .precision import Levels, grid_step
from .rows import Data, Rows

# So many rows of each part show a column's step. A finer one that they miss is all but unused.
_ROWS_FOR_STEPS = 5_000


class ColumnRanges(NamedTuple):
    """Each column's least and greatest value, and its kind: 'binary', 'whole' or 'real'.

    A binary column has exactly two values, which need not be 0 and 1. A column's values lie a
    whole number of steps from its least. The step is 0 if there is no such grid.
    """

    minima: Floats
    maxima: Floats
    kinds: tuple[str, ...]
    steps: Floats


def column_ranges(data: Data) -> ColumnRanges:
    """Describe the columns, from all the rows that have weight."""
    surveys, samples = zip(*data.map(_survey), strict=True)
    lows, highs, are_whole, have_inner = np.stack(surveys, axis=1)
    minima = np.fmin.reduce(lows)
    maxima = np.fmax.reduce(highs)
    ends = np.vstack((lows, highs))
    has_inner = have_inner.any(axis=0) | ((minima < ends) & (ends < maxima)).any(axis=0)
    kinds = np.select(
        [~has_inner & (minima < maxima), are_whole.all(axis=0)], ["binary", "whole"], "real"
    )
    levels = (Levels.of(np.unique(column)) for column in np.vstack((ends, *samples)).T)
    steps = np.array([grid_step(each, data.epsilon) for each in levels])
    return ColumnRanges(minima, maxima, tuple(kinds.tolist()), steps)


def _survey(rows: Rows) -> tuple[Floats, Floats]:
    """Return four facts on each column, and a sample of the rows."""
    found = []
    for column in rows.values.T:
        values = np.asarray(column[rows.weights > 0] if len(rows.weights) else column, np.float64)
        low, high = (reduce.reduce(values, initial=np.nan) for reduce in (np.fmin, np.fmax))
        is_whole = not (values > np.floor(values)).any()
        found.append((low, high, is_whole, ((low < values) & (values < high)).any()))
    sample, weights = rows.take(np.arange(0, rows.n_rows, 1 + rows.n_rows // _ROWS_FOR_STEPS))
    return np.transpose(found), sample[weights > 0]
