"""Rows whose numbers are a statistic of the rows next to them.

The evidence is the number of digits in which a row agrees with the statistic, beyond those that
any value of its column would share. A label lowers the number that is needed, and that is all.
"""

import warnings
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Flags, Floats, Ints

# Digits needed of a named row that ends the table, of a marked row, of any run that ends the table,
# and of any other row. Where many rows are tried, one more is needed for each tenfold.
_NAMED, _MARKED, _AT_EDGE, _ANYWHERE = 0.5, 2.0, 3.0, 3.0
_CHOICE_COST, _MISMATCH_COST = 0.5, 1.5
"""In digits: for the choice among statistics in each cell, and for a cell that matches none."""
_LONGEST_RUN, _SAMPLE_ROWS, _SCREENING_COLUMNS, _ROUNDS = 14, 500, 3, 3
_LEAST_GROUP = 3
_FIRST_WINDOW, _WINDOW_CELLS = 64, 1 << 17


def find_summaries(values: Floats, named: Flags, apart: Flags) -> Flags:
    """Return which rows summarize the rows above or below them.

    `values` is (d, n). A row is `named` if its label is a statistic's, and `apart` if it is laid
    out unlike the data.
    """
    found = np.zeros(values.shape[1], bool)
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        scales = _scales(values)
        for step in (1, -1) * _ROUNDS:  # A later round finds the totals of totals.
            rows: Any = np.flatnonzero(~found)[::step] if found.any() else slice(None, None, step)
            search = _Search(values[:, rows], named[rows], (named | apart)[rows], scales)
            if summaries := search.edge() or search.groups():
                found[np.arange(len(found))[rows][summaries]] = True
            if step < 0 and not found.any():
                break
    return found


def _last_place(values: Floats) -> Floats:
    """Return the place value of each number's last digit that is not zero, of its first ten."""
    places = 10.0 ** (np.floor(np.log10(np.abs(values)))[..., None] - np.arange(10))
    scaled = values[..., None] / places
    is_whole = np.abs(scaled - np.rint(scaled)) < 1e-14 * np.abs(scaled)
    return np.nan_to_num(np.where(is_whole, places, places[..., -1:]).max(axis=-1), nan=1.0)


class _Scales(NamedTuple):
    """Each column's middle, the spread of its distinct values, and its usual last digit: (d, 1)."""

    middle: Floats
    spread: Floats
    unit: Floats
    piles: Floats
    """(d, m) values that are common, so that it means nothing to find one in a row."""


def _scales(values: Floats) -> _Scales:
    d, n = values.shape
    count = min(n, _SAMPLE_ROWS, max(8, 16 * _SAMPLE_ROWS // d))
    sample = np.sort(values[:, np.linspace(0, n - 1, count).astype(int)], axis=1)
    piles = np.where(sample[:, 2:] == sample[:, :-2], sample[:, 2:], np.nan)
    sample[:, 1:][sample[:, 1:] == sample[:, :-1]] = np.nan
    low, middle, high = _quartiles(sample)
    unit = _quartiles(np.where(np.isfinite(sample), _last_place(sample), np.nan))[1]
    return _Scales(middle, np.fmax(high - low, unit), np.nan_to_num(unit), piles)


def _quartiles(block: Floats) -> Floats:
    """Return (3, d, 1) quartiles. NumPy's own, with missing values, is slow for many columns."""
    ranks = (np.isfinite(block).sum(axis=1, keepdims=True) - 1) * np.array([0.25, 0.5, 0.75])
    ordered, lower = np.sort(block, axis=1), np.floor(ranks)
    low, high = (np.take_along_axis(ordered, r.astype(int), 1) for r in (lower, np.ceil(ranks)))
    return (low + (high - low) * (ranks - lower)).T[..., None]


def _moments(block: Floats, ends: int = 1) -> Floats:
    """Return (s, d, ends) statistics: of the block, and before that of ever fewer of its rows.

    The sum, the mean and the count come first.
    """
    is_known, cut = np.isfinite(block), block.shape[1] - ends + 1
    origin = np.take_along_axis(block, is_known.argmax(axis=1, keepdims=True), 1)
    shifted = np.where(is_known, block - origin, 0)
    n, first, second = (
        np.c_[terms[:, :cut].sum(axis=1), terms[:, cut:]].cumsum(axis=1)
        for terms in (is_known, shifted, shifted * shifted)
    )
    mean, squares = origin + first / n, second - first**2 / n
    sd = np.sqrt(squares / (n - 1))
    spreads = [sd, sd**2, np.sqrt(squares / n), squares / n, sd / np.sqrt(n)]
    return np.array([n * origin + first, mean, n, *spreads, sd / mean, 100 * sd / mean])


def _ranks(block: Floats) -> Floats:
    """Return the (s, d, 1) statistics that an observation may well equal."""
    low, high = (f.reduce(block, axis=1, keepdims=True) for f in (np.fmin, np.fmax))
    return np.array([low, high, high - low, *_quartiles(block)])


def _running(values: Floats) -> tuple[Floats, Ints]:
    """Return the (d, n + 1) sums and counts of the values before each row."""
    (d, n), is_known = values.shape, np.isfinite(values)
    totals = np.zeros((d, n + 1))
    np.cumsum(values if is_known.all() else np.where(is_known, values, 0), 1, out=totals[:, 1:])
    if is_known.all():
        return totals, np.broadcast_to(np.arange(n + 1), totals.shape)
    return totals, np.pad(is_known.cumsum(axis=1), ((0, 0), (1, 0)))


class _Search(NamedTuple):
    """The search for rows that summarize the rows before them."""

    values: Floats
    named: Flags
    marked: Flags
    scales: _Scales

    def edge(self) -> list[int]:
        """Return the last rows, if they are statistics of all the others."""
        n, j = len(self.named), self._finest()[0]
        rows = np.arange(max(_LEAST_GROUP, n - _LONGEST_RUN), n)
        if not len(rows):
            return []
        # One column rules out nearly every row, and cheaply.
        one = _Scales(*(part[j, None] for part in self.scales))
        probe = self._replace(values=self.values[j, None], scales=one)
        may_match = probe._digits(rows, _moments(probe.values[:, :-1], len(rows)))[1]
        for row in rows[may_match | self.marked[rows]]:
            digits, all_match = self._judged(0, row, n, with_ranks=self.named[row])
            if self.marked[row]:
                least = _NAMED if self.named[row] else _MARKED
                has_support = digits.sum() >= least or (row < n - 1 and self.named[row:].all())
                is_clear = digits[0] >= _MARKED or (all_match[0] and has_support)
            else:
                is_clear = digits[0] >= _MARKED and digits.sum() >= _AT_EDGE
            if is_clear and self._run_end(0, row) == n:
                return list(range(row, n))
        return []

    def groups(self) -> list[int]:
        """Return the runs of rows that begin with the sum or the mean of the group before them."""
        (d, n), marked = self.values.shape, self.marked
        running = cache(lambda j: _running(self.values if j is None else self.values[j, None]))

        def sums(tops: Any, rows: Any, j: int | None = None) -> list[Any]:
            total, count = (each[:, rows] - each[:, tops] for each in running(j))
            return [total, total / count, count]

        # If nearly every mark closes its group, their evidence adds up.
        after_mark = np.r_[0, np.flatnonzero(marked) + 1]
        closers = np.flatnonzero(np.diff(after_mark) > 1)[:_FIRST_WINDOW]
        are_trusted = False
        if len(closers) > 1:
            rows = after_mark[closers + 1] - 1
            moments = np.array(sums(after_mark[closers], rows))
            digits, all_match = self._digits(rows, moments)
            # Sums of small counts have few digits to show, but they are exact.
            digits += self.named[rows] & (moments[0] == self.values[:, rows]).all(axis=0)
            are_trusted = all_match.mean() >= 0.75 and digits[all_match].sum() >= _AT_EDGE

        found: list[int] = []
        start, cursor, window, finest = 0, 1, _FIRST_WINDOW, self._finest()
        while cursor < n:
            index: Any = slice(cursor, min(n, cursor + window))
            rows = np.arange(index.start, index.stop)
            cursor, window = cursor + window, min(4 * window, _FIRST_WINDOW + _WINDOW_CELLS // d)
            for j in (j for j in finest if len(rows)):
                value, (total, mean, count) = self.values[j, index], sums([start], index, j)
                error = np.fmin(abs(value - total) / np.sqrt(count), abs(value - mean))[0]
                is_far = error > np.minimum(self.scales.unit[j], 1) + 1e-3 * abs(value)
                rows = index = rows[marked[index] | ~is_far]
            if not len(rows):
                continue
            # A group begins after the last summary, or else after the last marked row.
            latest = after_mark[np.searchsorted(after_mark, rows, "right") - 1]
            tops = np.c_[np.full(len(rows), start), np.maximum(start, latest)].ravel()
            rows = rows.repeat(2)
            digits, all_match = self._digits(rows, np.array(sums(tops, rows)))
            is_summary = (digits >= _MARKED + np.log10(len(after_mark))) | (all_match & are_trusted)
            is_summary &= marked[rows]
            is_summary |= all_match & (digits >= _ANYWHERE + np.log10(n))
            least = np.where(marked[rows], 2, _LEAST_GROUP) - (self.named[rows] & bool(found))
            if (is_summary := is_summary & (rows - tops >= least)).any():
                top, row = tops[is_summary][0], rows[is_summary][0]
                start = self._run_end(top, row)
                found += range(row, start)
                cursor, window = start + 1, _FIRST_WINDOW
        return found

    def _finest(self) -> Ints:
        return np.argsort((self.scales.unit / self.scales.spread)[:, 0])[:_SCREENING_COLUMNS]

    def _run_end(self, top: int, first: int) -> int:
        """Return where the statistics of the rows from `top` end, given that they begin."""
        stop = min(len(self.named), first + _LONGEST_RUN)
        digits, all_match = self._judged(top, first, stop, with_ranks=True)
        is_clear = (digits >= _MARKED) | (all_match & self.named[first:stop])
        is_likely = is_clear | (all_match & (self.marked[first:stop] | (digits >= _NAMED)))
        if stop == len(self.named) and is_likely[1:].all():
            return stop
        return first + 1 + int(np.logical_and.accumulate(is_clear[1:]).sum())

    def _judged(self, top: int, first: int, stop: int, with_ranks: bool) -> tuple[Floats, Flags]:
        """Compare the rows from `first` to `stop` with every statistic of those from `top`."""
        block = self.values[:, top:first]
        ranks = _ranks(block) if with_ranks else None
        return self._digits(np.arange(first, stop), _moments(block), ranks)

    def _digits(
        self, rows: Ints, moments: Floats, ranks: Floats | None = None
    ) -> tuple[Floats, Flags]:
        """Return each row's evidence, and whether all of its numbers match."""
        written, (middle, spread, unit, piles) = self.values[:, rows], self.scales
        place, errors, count = _last_place(written), np.abs(moments - written), moments[2]
        rounding = 0.51 * np.minimum(place, 1) + 1e-7 * np.abs(written)
        # A sum may have been taken before its terms were rounded.
        errors[0][errors[0] > rounding + 0.6 * np.minimum(unit, 1) * np.sqrt(count)] = np.nan
        errors[1:][errors[1:] > rounding] = np.nan
        error = np.fmin.reduce(errors)
        is_mismatch = np.isnan(error) & ~np.isnan(written)
        if ranks is not None:
            is_rank = np.abs(ranks - written) <= rounding
            is_mismatch &= ~is_rank.any(axis=0)
            error[(is_rank | np.isnan(written)).all(axis=1).any(axis=0) & np.isnan(error)] = 0
        # Far from its column's middle a match means more, and close to the row before it, less.
        reach = np.clip(np.square(written - middle) / spread, spread, 10 * np.abs(written))
        step = 10 * np.abs(written - self.values[:, rows - 1])
        reach = np.fmin(reach, np.where(self.named[rows] & (count == 1), np.inf, step))
        digits = np.log10(reach / np.maximum(np.minimum(place, unit), 2 * error)) - _CHOICE_COST
        j, i = np.nonzero((digits > 0) & ~self.named[rows])
        digits[j, i] *= ~(piles[j] == written[j, i, None]).any(axis=1)
        evidence = np.fmax(digits, 0).sum(axis=0) - _MISMATCH_COST * is_mismatch.sum(axis=0)
        return evidence, ~is_mismatch.any(axis=0)
