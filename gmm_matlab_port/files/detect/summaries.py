"""Totals and statistics in a table. A label or the layout points to a row, and its numbers decide.

Arrays of cells are (d, n), with the rows of the table along the second axis.
"""

from collections.abc import Iterable
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags, Floats, Ints
from ..tables.grid import flags
from ..tables.numbers import BLANK, TEXT, half_units
from .statistics import ANY_LABEL, NAMED, TOTAL, Group, Statistic, unlabelled
from .survey import Survey
from .whole_numbers import has_fractions

_SINGLE_PRECISION = 1e-7
# After so many rows in succession that are no subtotal, such marks have another meaning here.
_MOST_MISSES = 100
_LONGEST_BLOCK = 15
_MOST_UNKNOWN = 4


@np.errstate(all="ignore")
def find_summaries(survey: Survey, body: Flags) -> tuple[Flags, Flags]:
    """Return the summaries among these rows, and the rows that only look like summaries."""
    found = np.zeros_like(body)
    if np.count_nonzero(body) < 3:
        return found, found
    labels = _labels(survey, body)
    totals = survey.grid.matching(TOTAL, labels).any(axis=0)
    _drop_categories(survey, labels)
    is_labelled = labels.any(axis=0)
    blocks = _blocks_of_labels(survey, body, labels)
    judged = body & (is_labelled | (blocks == 0))  # The unknown ones would spoil the proof.
    is_marked = is_labelled | _lack_a_label(survey, body) | _last_block(survey, body)
    is_marked &= judged
    if is_marked.any() and (judged & ~is_marked).any():
        found = _MarkedRows(survey, judged, is_marked, labels).summaries()
    # Two labels need no proof, which fails if the statistics are those of the unrounded values.
    has_two_labels = np.bincount(blocks, is_labelled)[blocks] > 1
    found |= (has_two_labels | np.isin(blocks, blocks[found])) & (blocks > 0)
    doubtful = is_labelled | totals | _below_statistics(body, found & is_labelled & ~totals)
    found |= _sum_at_either_end(survey, body & ~found)
    return found, doubtful & ~found


def _labels(survey: Survey, body: Flags) -> Flags:
    """Return the cells that name a statistic."""
    labels = survey.grid.matching(ANY_LABEL, (survey.kinds == TEXT) & body)
    if labels[0].any():  # Beside mean and std, 25% is a label too.
        labels[0] = survey.grid.matching(ANY_LABEL, body)
    return labels


def _drop_categories(survey: Survey, labels: Flags) -> None:
    """Unmark a word that often follows itself: N may be no, and SD South Dakota."""
    for j in np.flatnonzero(labels.any(axis=1)).tolist():
        column = survey.grid.column(j)
        follows = labels[j, 1:] & flags(pc.equal(column[1:], column[:-1]))
        counts = column[1:].filter(follows).value_counts()
        words = counts.field("values").filter(pc.greater(counts.field("counts"), 1))
        labels[j] &= ~flags(pc.is_in(column, words))


def _blocks_of_labels(survey: Survey, body: Flags, labels: Flags) -> Ints:
    """Give a number to each block such as 'Mean, SD, % COV', and 0 to all other rows.

    Its words stand in a column in which every observation has a number or nothing.
    """
    for j in np.flatnonzero(labels.any(axis=1)):
        is_word = (labels[j] | (survey.kinds[j] == TEXT)) & body
        blocks = is_word * (1 + np.cumsum(body & ~is_word))
        all_have_labels = np.isin(blocks[is_word], blocks[labels[j]]).all()
        if all_have_labels and np.bincount(blocks[is_word]).max() <= _LONGEST_BLOCK:
            return blocks * (body & ~is_word).any()
    return np.zeros(len(body), int)


def _below_statistics(body: Flags, statistics: Flags) -> Flags:
    """Return the few rows that follow a last block's 'Mean', as '% COV' does."""
    below = body & ~statistics & np.logical_or.accumulate(statistics)
    return below & (np.count_nonzero(below) <= _MOST_UNKNOWN)


def _lack_a_label(survey: Survey, body: Flags) -> Flags:
    """Return the rows that are blank where most have a name, or a number in front."""
    holds_labels = ~survey.numeric
    first = (survey.kinds[:, np.flatnonzero(body)[1]] > 0).argmax()
    holds_labels[first] |= not has_fractions(survey.values[first])
    is_blank = (survey.kinds[holds_labels] == BLANK) & body
    is_seldom_blank = 2 * is_blank.sum(axis=1) < np.count_nonzero(body)
    return is_blank[is_seldom_blank].any(axis=0)


def _last_block(survey: Survey, body: Flags) -> Flags:
    """Return the rows after the last empty line, if they are less than half of all."""
    rows = np.flatnonzero(body)
    gap = np.flatnonzero(~survey.usable[: rows[-1]]).max(initial=0)
    block = body.copy()
    block[:gap] = False
    return block & (2 * np.count_nonzero(block) < len(rows))


class _MarkedRows:
    """Checks whether rows hold what their labels, or their lack of one, claim."""

    def __init__(self, survey: Survey, body: Flags, is_marked: Flags, labels: Flags) -> None:
        self.body = body
        self.marked = np.flatnonzero(is_marked)
        self.others = np.flatnonzero(body & ~is_marked)
        self.is_bare = is_marked & ~labels.any(axis=0)
        self.claims: dict[Statistic, Any] = {
            statistic: survey.grid.matching(pattern, labels).any(axis=0)
            for pattern, statistic in NAMED.items()
        }
        self.claims[unlabelled] = self.is_bare
        self.values = np.where(labels, np.nan, survey.values)[survey.numeric]
        self.data = Group(self.values[:, self.others])
        rounding = _rounding(survey, self.marked)
        # Rounded more coarsely than the column's SD, most observations would equal its mean.
        is_coarse = self.is_bare[self.marked] & (2 * rounding > self.data.sds[0][:, None])
        self.margins = _SINGLE_PRECISION * abs(self.values)
        self.margins[:, self.marked] += rounding * ~is_coarse
        self.is_in_data = cache(self._is_in_data)

    def summaries(self) -> Flags:
        """Return the rows that describe all the data, or the group above them."""
        found = np.zeros_like(self.body)
        found[self.proven(self.marked, self.data)] = True
        top = (self.body & ~found).argmax()
        ends = np.append(self.others, len(found))
        misses = 0
        for row in self.marked:
            if row <= top or misses == _MOST_MISSES:
                continue
            group = Group(self.values[:, top:row][:, self.body[top:row]])
            end = ends[ends.searchsorted(row)]
            block = self.marked[slice(*self.marked.searchsorted([row, end]))]
            if group.values.size and (found[row] or len(self.proven(block[:1], group))):
                found[row] = found[self.proven(block[1:], group)] = True
                top = block[found[block] | ~self.is_bare[block]].max() + 1
                misses = 0
            else:
                misses += 1
        return found

    def proven(self, rows: Ints, group: Group) -> list[int]:
        """Return those rows in which every number is a claimed statistic of the group."""
        written = self.values[:, rows]
        agrees = np.isnan(written)
        for statistic, claims in self.claims.items():
            is_claimed = claims[rows]
            for value in statistic(group) if is_claimed.any() else ():
                agrees |= is_claimed & (abs(value[:, None] - written) <= self.margins[:, rows])
        return [
            row
            for row in rows[agrees.all(axis=0)]
            if not (self.is_bare[row] and self.is_in_data(self.values[:, row].tobytes()))
        ]

    def _is_in_data(self, numbers: bytes) -> bool:
        """Recognize a rating of 3 that has lost its label, and is the mean only by chance."""
        row = np.frombuffer(numbers)
        return (self.data.values == row[:, None])[~np.isnan(row)].all(axis=0).any()


def _sum_at_either_end(survey: Survey, data: Flags) -> Flags:
    """Return the last or the first of these rows, if it is the sum of all the others."""
    found = np.zeros_like(data)
    rows = np.flatnonzero(data)
    if len(rows) < 3:
        return found
    ends = rows[[-1, 0]]
    if not may_end_in_sum(compress(survey.values, survey.numeric), ends, data):
        return found
    values = survey.values[survey.numeric]
    sizes = abs(values[:, ends])
    excess = abs(Group(values[:, data]).sum[:, None] - 2 * values[:, ends])
    differs = excess > _rounding(survey, ends) + _SINGLE_PRECISION * sizes
    is_sum = ~differs.any(axis=0) & (sizes > 0).any(axis=0)
    found[ends[is_sum][:1]] = True
    return found


@np.errstate(all="ignore")
def may_end_in_sum(columns: Iterable[Floats], ends: Any, rows: Any = True) -> bool:
    """Return False at the first column that no rounding could make add up to either end."""
    for column in columns:
        excess = abs(column.sum(where=rows & np.isfinite(column)) - 2 * column[ends])
        if (excess > abs(column[ends]) + 1).all():
            return False
    return True


def _rounding(survey: Survey, rows: Ints) -> Floats:
    """Return by how much the numbers in these rows may have been rounded."""
    cells = survey.grid.cells_at(np.flatnonzero(survey.numeric), rows)
    return half_units(cells, survey.values[:, rows][survey.numeric])
