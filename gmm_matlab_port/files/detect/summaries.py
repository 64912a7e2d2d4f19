"""Rows of totals and statistics. Arithmetic tells them in any language, and labels settle doubt."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags, Floats, Ints
from .numbers import flags

_TOTAL = r"(?i)^\s*((sub|grand)?[ -]?totals?|合计|总计|小计)\s*:?\s*$"
_PLAIN = "sum|mean|average|avg|summe|gesamt|mittelwert|平均值?"
_PLAIN_LABEL = re.compile(rf"(?i)\s*({_PLAIN})\s*:?\s*")
# These also name people and places, so they never count alone.
_LIKELY_LABEL = re.compile(
    rf"(?i)\W*({_PLAIN}|median|mode|min(imum)?|max(imum)?|range|count|n|s\.?d"
    r"|st(an)?d(ard)?\W*(dev(iation)?|err(or)?)?|stdev\W?[sp]?|sem?|var(iance)?|cv|rsd|iqr|q[13]"
    r"|skew(ness)?|kurtosis|\d\d ?%( ci)?)\W*"
)
_STATISTICS: tuple[Callable[[Floats], Any], ...] = (
    np.sum,
    len,
    np.mean,
    np.median,
    np.min,
    np.max,
    np.std,
    np.var,
    lambda x: x.std(ddof=1),
    lambda x: x.var(ddof=1),
    lambda x: x.std(ddof=1) / math.sqrt(len(x)),
    lambda x: x.std(ddof=1) / x.mean(),
    lambda x: x.std(ddof=1) / x.mean() * 100,
)
_LAST_ROWS, _LEAST_ABOVE, _LEAST_ABOVE_UNLABELLED, _GLANCE = 12, 3, 9, 1_000
_UNLIKELY, _NO_ACCIDENT = 1e-2, 1e-4
"""Chances that an observation matches a statistic: of a foot's first row, and of all its rows."""
_NEIGHBOURS = 5
_SUBTOTAL_SLACK = 0.1  # Rows are often edited or hidden after their subtotals were taken.


class Summaries(NamedTuple):
    """The rows that summarize others, and those that may but are kept."""

    found: Flags
    doubtful: Flags


def find_summaries(columns: Sequence[Floats], labels: Sequence[Any]) -> Summaries:
    """Judge a table's rows, given its numeric columns and the cells of those with any text."""
    found = np.zeros(len(columns[0]), bool)
    doubtful = found.copy()
    with np.errstate(all="ignore"):
        for cells in labels:
            totals = flags(pc.match_substring_regex(cells, _TOTAL))
            if 0 < 4 * totals.sum() <= len(totals):  # More would be the name of a category.
                doubtful |= totals & _are_ordinary(columns, totals)
                found |= totals & ~doubtful
            for word in _words_of_subtotals(columns, cells):
                marked = flags(pc.match_substring_regex(cells, rf"(?i)(^|\PL){word}($|\PL)"))
                found[_subtotals(columns, np.flatnonzero(marked))] = True
        for row, is_summary in _foot(columns, labels, np.flatnonzero(~found)):
            found[row], doubtful[row] = is_summary, not is_summary
    return Summaries(found, doubtful & ~found)


def _are_ordinary(columns: Sequence[Floats], marked: Flags) -> Flags:
    """Return the marked rows that lie amid the others in place and value, as a firm Total does."""
    ordinary, others = marked.copy(), np.flatnonzero(~marked)
    ordinary[: others[0]] = ordinary[others[-1] :] = False
    for values in columns if ordinary.any() else ():
        low, high = np.fmin.reduce(values[others]), np.fmax.reduce(values[others])
        ordinary &= ~((values < low) | (values > high))
    return ordinary


def _words_of_subtotals(columns: Sequence[Floats], cells: Any) -> set[str]:
    """Return 'total', and the words of the first rows that are the sum of all above them."""
    is_sum = np.arange(len(cells)) >= 2
    for values in columns:
        if is_sum.any():
            is_sum &= np.isnan(values) | np.isclose(2 * values, np.nancumsum(values), 1e-3, 0)
    texts = cells.take(np.flatnonzero(is_sum)[:3]).drop_null().to_pylist()
    return {"total", *re.findall(r"[^\W\d_]+", " ".join(texts))[:12]}


def _subtotals(columns: Sequence[Floats], marked: Ints) -> Ints:
    """Return the marked rows that add up their group or all groups, provided that most do."""
    if not 2 <= len(marked) <= len(columns[0]) / 3:
        return marked[:0]
    adds_up, has_value = np.ones(len(marked), bool), np.zeros(len(marked), bool)
    for values in columns:
        written, parts = values[marked], values.copy()
        parts[marked] = 0
        running = np.nancumsum(parts)[marked]
        sums = [np.diff(running, prepend=0), running]
        adds_up &= np.isnan(written) | np.isclose(written, sums, _SUBTOTAL_SLACK, 0).any(axis=0)
        has_value |= np.abs(written) > 0
    is_usual = (adds_up & has_value).sum() > max(1, 0.75 * len(marked))
    return marked[adds_up & is_usual]


class _Row(NamedTuple):
    """One of the last rows, and whether its labels are unlike all before, as SD is after S17."""

    place: int
    texts: list[str]
    stands_out: bool

    def says(self, label: re.Pattern[str]) -> bool:
        return any(map(label.fullmatch, self.texts))


def _last_rows(labels: Sequence[Any], rows: Ints) -> Iterator[_Row]:
    recent = rows[-_GLANCE:]
    texts = [[text or "" for text in cells.take(recent).to_pylist()] for cells in labels]
    forms = [[re.sub(r"\d+", "0", text) for text in column] for column in texts]
    for i in range(max(_LEAST_ABOVE, len(recent) - _LAST_ROWS), len(recent)):
        stands_out = any(column[i] not in column[:i] for column in forms)
        yield _Row(int(recent[i]), [column[i] for column in texts if column[i]], stands_out)


def _foot(
    columns: Sequence[Floats], labels: Sequence[Any], rows: Ints
) -> Iterator[tuple[int, bool]]:
    """Yield each row from the first statistic on, and whether it is one. Plain data is omitted."""
    recent = rows[-_GLANCE:]
    notes = recent[np.all([np.isnan(values[recent]) for values in columns], axis=0)]
    rows = np.delete(rows, np.searchsorted(rows, notes))
    last = list(_last_rows(labels, rows))
    for start in range(len(last)):
        above = rows[: len(rows) - len(last) + start]
        if any(verdicts := _verdicts(columns, above, last[start:])):
            for row, is_summary in zip(last[start:], verdicts, strict=True):
                if is_summary or row.stands_out:
                    yield row.place, is_summary
            return


def _verdicts(columns: Sequence[Floats], above: Ints, foot: list[_Row]) -> list[bool]:
    """Return which rows are statistics of those above, if the data ends just before the first."""
    first = foot[0]
    if not first.stands_out and len(above) < _LEAST_ABOVE_UNLABELLED:
        return []
    # With no label to tell it from an observation, only a sum opens a foot.
    opening = _chance(columns, above, first.place, _STATISTICS[: None if first.stands_out else 1])
    if opening > _UNLIKELY and not (first.stands_out and first.says(_LIKELY_LABEL)):
        return []
    chances = [opening] + [
        _chance(columns, above, row.place, _STATISTICS)
        if row.stands_out or not row.texts
        else math.inf
        for row in foot[1:]
    ]
    verdicts = [c <= 1 or row.says(_LIKELY_LABEL) for row, c in zip(foot, chances, strict=True)]
    unbroken = np.logical_and.accumulate(verdicts)
    is_proven = np.minimum(chances, 1)[unbroken].prod() < _NO_ACCIDENT
    is_named = first.says(_PLAIN_LABEL) or (opening <= 1 and first.says(_LIKELY_LABEL))
    if not is_named and 2 * sum(verdicts) < sum(row.stands_out for row in foot):
        return []  # The data goes on, so the match was an accident.
    if not (is_named and unbroken.all()) and not (is_proven and (opening <= 1 or is_named)):
        return []
    return (unbroken | (np.array(chances) < _UNLIKELY)).tolist()


def _chance(
    columns: Sequence[Floats], above: Ints, row: int, statistics: Sequence[Callable[[Floats], Any]]
) -> float:
    """Return how likely an observation is to match a statistic as this row does; inf if none."""
    index: Any = slice(len(above)) if above[-1] == len(above) - 1 else above
    chance, twins = 1.0, np.ones(len(above), bool)
    for values in (values for values in columns if np.isfinite(values[row])):
        value, known = float(values[row]), values[index][~np.isnan(values[index])]
        if len(known) < 2:
            return math.inf
        decimals = max(0, -int(Decimal(repr(value)).normalize().as_tuple().exponent))
        rounding = 0.5 * 10.0**-decimals + 1e-7 * abs(value)
        if not (statistics := [f for f in statistics if abs(f(known) - value) <= rounding]):
            return math.inf
        distances = np.abs(values[index] - value)
        twins &= distances <= rounding
        # The share of the data that rounds to this value, from the density around it.
        reach = max(rounding, np.sort(distances)[min(_NEIGHBOURS, len(known)) - 1])
        chance *= (distances <= reach).sum() / len(known) * rounding / reach
    return 1.0 if twins.any() else chance
