"""Totals and statistics in a table. A label or the layout points to a row, and its numbers decide.

Arrays of cells are (d, n), with the rows of the table along the second axis.
"""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags, Floats, Ints
from ..tables.grid import flags
from ..tables.numbers import BLANK, TEXT, half_units
from .survey import Survey

_SINGLE_PRECISION = 1e-7
# After so many rows in succession that are no subtotal, such marks have another meaning here.
_MOST_MISSES = 100


class Group:
    """Some rows, as (d, n) values, and each column's moments without its missing values."""

    def __init__(self, values: Floats) -> None:
        self.values, self._is_known = values, np.isfinite(values)
        self.count = self._is_known.sum(axis=1)
        self.sum = values.sum(axis=1, where=self._is_known)
        self.mean = self.sum / self.count
        squares = ((values - self.mean[:, None]) ** 2).sum(axis=1, where=self._is_known)
        self.variances = squares / np.array([self.count - 1, self.count])
        self.sds = np.sqrt(self.variances)

    def quantile(self, share: float) -> Floats:
        """Return each column's quantile. NumPy's nanquantile is slow for a large d."""
        ranks, ordered = share * (self.count - 1), np.sort(self.values, axis=1)
        columns = np.arange(len(ordered))
        low, high = (ordered[columns, whole(ranks).astype(int)] for whole in (np.floor, np.ceil))
        return low + (high - low) * (ranks % 1)

    def weighted_means(self) -> Floats:
        """Return (d, d) means, weighted by each column in turn, as prices are by amounts."""
        known = np.where(self._is_known, self.values, 0)
        return known @ known.T / (known @ self._is_known.T)


Statistic = Callable[[Group], Iterable[Floats]]
"""The values that may stand under one label, each for all d columns."""

TOTAL = r"^\W*All\W*$|[合总小]计|汇总|(?i)\b((sub)?totals?|sum(me)?|overall|gesamt|ergebnis)\b"
NAMED: dict[str, Statistic] = {
    # In one row, amounts are summed and prices are averaged.
    rf"平均|{TOTAL}|(?i)\b(mean|average|avg|mittelwert)\b": lambda g: (
        [g.sum, g.mean, g.count, *g.weighted_means()]
    ),
    r"\sCount$|(?i)^\W*(count|n)\W*$": lambda g: [g.count],
    r"(?i)^\W*(s\.?d|std|st(d|andard)?\W*dev\w*)\W*$": lambda g: g.sds,
    r"(?i)^\W*(sem?|st(d|andard)?\W*err\w*)\W*$": lambda g: g.sds / np.sqrt(g.count),
    r"(?i)^\W*var(iance)?\W*$": lambda g: g.variances,
    r"(?i)^\W*(cv|rsd)\W*$": lambda g: [*g.sds / g.mean, *100 * g.sds / g.mean],
    r"(?i)^\W*min(imum)?\W*$": lambda g: [g.quantile(0)],
    r"(?i)^\W*(q1|25 ?%)\W*$": lambda g: [g.quantile(0.25)],
    r"(?i)\bmedian\b|^\W*50 ?%\W*$": lambda g: [g.quantile(0.5)],
    r"(?i)^\W*(q3|75 ?%)\W*$": lambda g: [g.quantile(0.75)],
    r"(?i)^\W*max(imum)?\W*$": lambda g: [g.quantile(1)],
    r"(?i)^\W*range\W*$": lambda g: [g.quantile(1) - g.quantile(0)],
}
ANY_LABEL = "|".join(f"(?:{pattern})" for pattern in NAMED)


def unlabelled(group: Group) -> list[Floats]:
    """Return what a row without a label may hold."""
    return [group.sum, group.mean, *group.sds]


@np.errstate(all="ignore")
def find_summaries(survey: Survey, body: Flags) -> tuple[Flags, Flags]:
    """Return the summaries among these rows, and the rows whose label alone says that they are."""
    found = np.zeros_like(body)
    if np.count_nonzero(body) < 3:
        return found, found
    labels, totals = _labels(survey, body)
    is_labelled = labels.any(axis=0)
    is_marked = is_labelled | _stand_apart(survey, body)
    if is_marked.any() and (body & ~is_marked).any():
        found = _marked_summaries(survey, body, is_marked, labels)
    found |= _sum_at_either_end(survey, body & ~found)
    return found, (is_labelled | totals.any(axis=0)) & ~found


def _labels(survey: Survey, body: Flags) -> tuple[Flags, Flags]:
    """Return the cells that name a statistic, and all those that speak of a total."""
    grid = survey.grid
    labels = grid.matching(ANY_LABEL, (survey.kinds == TEXT) & body)
    if labels[0].any():  # Beside mean and std, 25% is a label too.
        labels[0] = grid.matching(ANY_LABEL, body)
    totals = grid.matching(TOTAL, labels)
    for j in np.flatnonzero(labels.any(axis=1)).tolist():
        # A word that often follows itself is a category: N may be no, and SD South Dakota.
        column = grid.column(j)
        follows = labels[j, 1:] & flags(pc.equal(column[1:], column[:-1]))
        counts = column[1:].filter(follows).value_counts()
        words = counts.field("values").filter(pc.greater(counts.field("counts"), 1))
        labels[j] &= ~flags(pc.is_in(column, words))
    return labels, totals


def _stand_apart(survey: Survey, body: Flags) -> Flags:
    """Return the rows that lack a label which most have, or form a last block after a blank."""
    rows, holds_labels = np.flatnonzero(body), ~survey.numeric
    first = survey.kinds[:, rows[1]].astype(bool).argmax()
    holds_labels[first] |= not (survey.values[first] > np.floor(survey.values[first])).any()
    is_blank = (survey.kinds[holds_labels] == BLANK) & body
    apart = is_blank[2 * is_blank.sum(axis=1) < len(rows)].any(axis=0)
    gap = np.flatnonzero(~survey.usable[: rows[-1]]).max(initial=0)
    if 2 * np.count_nonzero(body[gap:]) < len(rows):
        apart[gap:] = body[gap:]
    return apart


def _marked_summaries(survey: Survey, body: Flags, is_marked: Flags, labels: Flags) -> Flags:
    """Return the rows that hold what they claim, of all the data or of the group above them."""
    found, is_bare = np.zeros_like(body), is_marked & ~labels.any(axis=0)
    claims: dict[Statistic, Any] = {
        statistic: survey.grid.matching(pattern, labels).any(axis=0)
        for pattern, statistic in NAMED.items()
    }
    claims[unlabelled] = is_bare
    marked, others = np.flatnonzero(is_marked), np.flatnonzero(body & ~is_marked)
    values = np.where(labels, np.nan, survey.values)[survey.numeric]
    data = Group(values[:, others])
    rounding, margins = _rounding(survey, marked), _SINGLE_PRECISION * abs(values)
    # Rounded more coarsely than the column's SD, most observations would equal its mean.
    margins[:, marked] += rounding * ~(is_bare[marked] & (2 * rounding > data.sds[0][:, None]))

    @cache
    def is_in_data(numbers: bytes) -> bool:
        row = np.frombuffer(numbers)
        return bool((data.values == row[:, None])[~np.isnan(row)].all(axis=0).any())

    def proven(rows: Ints, group: Group) -> Ints:
        agrees = np.isnan(written := values[:, rows])
        for statistic, is_claimed in claims.items():
            for value in statistic(group) if is_claimed[rows].any() else ():
                agrees |= is_claimed[rows] & (abs(value[:, None] - written) <= margins[:, rows])
        rows = rows[agrees.all(axis=0)]
        return rows[[not (is_bare[i] and is_in_data(values[:, i].tobytes())) for i in rows]]

    found[proven(marked, data)] = True
    top, misses, ends = int((body & ~found).argmax()), 0, np.append(others, len(body))
    for row in marked:
        if row <= top or misses == _MOST_MISSES:
            continue
        group = Group(values[:, top:row][:, body[top:row]])
        block = marked[slice(*marked.searchsorted([row, ends[ends.searchsorted(row)]]))]
        if not (group.values.size and (found[row] or len(proven(block[:1], group)))):
            misses += 1
            continue
        found[row] = found[proven(block[1:], group)] = True
        top, misses = int(block[found[block] | ~is_bare[block]].max()) + 1, 0
    return found


def _sum_at_either_end(survey: Survey, data: Flags) -> Flags:
    """Return the last or the first of these rows, if it is the sum of all the others."""
    found, rows = np.zeros_like(data), np.flatnonzero(data)
    if len(rows) < 3:
        return found
    ends, excess = rows[[-1, 0]], []
    for column in compress(survey.values, survey.numeric):
        excess.append(abs(column.sum(where=data & np.isfinite(column)) - 2 * column[ends]))
        if (excess[-1] > abs(column[ends]) + 1).all():  # No rounding explains so much.
            return found
    written = survey.values[:, ends][survey.numeric]
    differs = excess > _rounding(survey, ends) + _SINGLE_PRECISION * abs(written)
    found[ends[~differs.any(axis=0) & (abs(written) > 0).any(axis=0)][:1]] = True
    return found


def _rounding(survey: Survey, rows: Ints) -> Floats:
    """Return by how much the numbers in these rows may have been rounded."""
    places = np.flatnonzero(survey.numeric)[:, None] * survey.grid.shape[1] + rows
    return half_units(survey.grid.cells.take(places.ravel()), survey.values.take(places))
