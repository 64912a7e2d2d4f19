"""Whether a row of numbers holds the columns' names, or the table's size, and is no observation."""

from typing import Any

import numpy as np

from ...core.arrays import Ints
from ..tables.grid import matches
from ..tables.numbers import BLANK, NUMBER, TEXT
from .survey import Survey
from .whole_numbers import has_fractions

_GLANCE = 200
_LEAST_BELOW = 5
_LEAST_IN_ORDER = 8


def is_size(survey: Survey, row: int) -> bool:
    """Return whether a row gives the size of the table below it, as '142 13' does."""
    given = survey.values[survey.kinds[:, row] == NUMBER, row].tolist()
    height = np.count_nonzero(survey.usable & (survey.numbers > 0)) - 1
    if height not in given[:2] or height < _LEAST_BELOW or len(given) > 3:
        return False
    is_short = not survey.kinds[survey.width - 1, row]
    width = sum(given[:2]) - height
    return is_short or width in (survey.width, survey.width - 1)  # It may not count a label.


@np.errstate(all="ignore")
def numbers_are_names(survey: Survey, row: int) -> bool:
    """Return whether a row's numbers all differ, and one of the rules takes them for names."""
    places = np.flatnonzero(survey.numeric & (survey.kinds[:, row] == NUMBER))
    rows = row + 1 + np.flatnonzero(survey.usable[row + 1 : row + _GLANCE])
    if len(rows) < 2 or len(set(survey.values[places, row])) < max(len(places), 1):
        return False
    top = _TopRow(survey, row, places, rows)
    return bool(
        top.is_above_an_index()
        or top.counts_the_columns()
        or top.holds_years()
        or top.is_alone_in_order()
        or top.is_whole_above_fractions()
        or top.is_far_from_the_data()
    )


class _TopRow:
    """A row's numbers in the columns `places`, beside those of the first `rows` below it."""

    def __init__(self, survey: Survey, row: int, places: Ints, rows: Ints) -> None:
        self.survey = survey
        self.corner = survey.kinds[0, row]
        self.places = places
        self.rows = rows
        self.d = len(places)
        values: Any = survey.values[np.ix_(places, np.r_[row, rows])]
        self.labels = values[:, 0]
        self.below = values[:, 1:]

        low = np.fmin.reduce(self.below, axis=1)
        high = np.fmax.reduce(self.below, axis=1)
        self.spans = high - low
        self.is_far = np.maximum(low - self.labels, self.labels - high) > self.spans / 2
        self.is_far &= len(rows) >= _LEAST_BELOW

        cells = survey.grid.cells_at(places, np.r_[row, rows])
        is_whole: Any = matches(cells, r"^\s*-?\d+\s*$").reshape(values.shape)
        self.is_whole = is_whole[:, 0].all()
        self.wholes_above_fractions = (is_whole[:, 0] & ~is_whole[:, 1:].any(axis=1)).sum()

        steps = np.diff(values, axis=0)
        self.rows_in_order = abs(np.sign(steps).sum(axis=0)) == self.d - 1
        is_consecutive = self.d > 1 and self.is_whole and (steps[:, 0] == 1).all()
        self.is_alone_consecutive = is_consecutive and (steps[:, 1:] != 1).mean() > 0.1

    def is_above_an_index(self) -> bool:
        """Recognize pandas' ',0,1' and R's '"",1,2', above rows that have names of their own."""
        if set(self.places - self.labels) not in ({0}, {1}):
            return False
        if self.corner != BLANK and not (self.corner == TEXT and self.survey.numeric[0]):
            return False
        index = self.survey.grid.cells_at([0], self.rows).drop_null().unique()
        return len(index) == len(self.rows) and not has_fractions(self.survey.values[0, self.rows])

    def counts_the_columns(self) -> bool:
        """Recognize '0,1,2' or '1,2,3', where that is unlikely to be an observation."""
        first = self.labels[0]
        if self.d == 1:
            return first == 0 and self.is_far[0] and self.wholes_above_fractions
        if not self.is_alone_consecutive or first not in (0, 1):
            return False
        is_rare = self.d > 2 and self.spans.prod() > 1e4
        least_wholes = 2 if first == 0 else 4  # '1,2' above fractions may well be measured.
        return self.is_far.any() or is_rare or self.wholes_above_fractions >= least_wholes

    def holds_years(self) -> bool:
        """Recognize '2019,2020,2021' above numbers that are not years."""
        first = self.labels[0]
        are_years = self.is_alone_consecutive and 1800 <= first <= 2100
        return are_years and (abs(self.below - first) > 20).any()

    def is_alone_in_order(self) -> bool:
        """Recognize a spectrum's many wavelengths, which rise or fall as no row below does."""
        in_order = self.rows_in_order
        return self.d >= _LEAST_IN_ORDER and in_order[0] and not in_order[1:].any()

    def is_whole_above_fractions(self) -> bool:
        """Recognize a few wavelengths, '400,410,425', above columns without a whole number."""
        is_large = self.labels.min() >= 100
        return is_large and self.rows_in_order[0] and self.wholes_above_fractions >= 3

    def is_far_from_the_data(self) -> bool:
        """Recognize '520,480,660' or '650.5,520.2,400.5' above absorbances near 1."""
        is_regular = self.is_whole or (self.d > 2 and self.rows_in_order[0])
        return self.d > 1 and self.is_far.all() and is_regular
