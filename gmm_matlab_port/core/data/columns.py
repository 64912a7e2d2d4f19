"""What each column can hold, so that synthetic rows can be possible rows."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .rows import Data, Rows


class ColumnRanges(NamedTuple):
    """Each column's least and greatest value, and its kind: 'binary', 'whole' or 'real'.

    A binary column has exactly two values, which need not be 0 and 1.
    """

    minima: Floats
    maxima: Floats
    kinds: tuple[str, ...]


def column_ranges(data: Data) -> ColumnRanges:
    """Describe the columns, from all the rows that have weight."""
    lows, highs, are_whole, have_inner = np.stack(data.map(_survey), axis=1)
    minima, maxima = np.fmin.reduce(lows), np.fmax.reduce(highs)
    ends = np.vstack((lows, highs))
    has_inner = have_inner.any(axis=0) | ((minima < ends) & (ends < maxima)).any(axis=0)
    kinds = np.select(
        [~has_inner & (minima < maxima), are_whole.all(axis=0)], ["binary", "whole"], "real"
    )
    return ColumnRanges(minima, maxima, tuple(kinds.tolist()))


def _survey(rows: Rows) -> Floats:
    found = []
    for column in rows.values.T:
        values = np.asarray(column[rows.weights > 0] if len(rows.weights) else column, np.float64)
        low, high = (reduce.reduce(values, initial=np.nan) for reduce in (np.fmin, np.fmax))
        is_whole = not (values > np.floor(values)).any()
        found.append((low, high, is_whole, ((low < values) & (values < high)).any()))
    return np.transpose(found)
