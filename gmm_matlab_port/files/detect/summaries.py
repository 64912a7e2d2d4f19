"""Rows whose numbers are a statistic of the rows next to them.

The evidence is the number of digits in which a row agrees with the statistic, beyond those that
any value of its column would share. A label lowers the number that is needed, and that is all.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Flags, Floats, Ints
from ..grid import index_of
from .row_statistics import last_place, moments_of, quantiles, rounding_of, running_sums
from .subtotals import Division, divisions

# Digits needed of a named row that ends the table, of a marked row, and of any other. Where many
# rows are tried, one more is needed for each tenfold.
_NAMED, _MARKED, _UNMARKED = 0.5, 2.0, 3.0
# Digits needed to skip a pattern of subtotals, and to name the rows of one that is kept.
_PATTERN, _DOUBTFUL = 4.0, 2.5
# Digits lost for the choice among statistics in each cell, and for a cell that matches none.
_CHOICE_COST, _MISMATCH_COST = 0.5, 1.5
_LEAST_GROUP, _LONGEST_RUN, _ROUNDS = 3, 14, 3
_SAMPLE_ROWS, _SCREENING_COLUMNS, _FIRST_WINDOW, _WINDOW_CELLS = 500, 3, 64, 1 << 17


@np.errstate(all="ignore")
def find_summaries(values: Floats, named: Flags, apart: Flags) -> tuple[Flags, Flags]:
    """Return which rows summarize the rows above or below them, and which others may.

    `values` is (d, n). A row is marked if it is `named` like a statistic, or laid out `apart`.
    """
    d, n = values.shape
    size = min(n, _SAMPLE_ROWS, 8 + 16 * _SAMPLE_ROWS // d)
    sample = np.sort(values[:, np.linspace(0, n - 1, size).astype(int)], axis=1)
    are_whole = np.flatnonzero((sample > np.floor(sample)).mean(axis=1) <= 1 / 3)
    piles = np.where(sample[:, 2:] == sample[:, :-2], sample[:, 2:], np.nan)
    sample[:, 1:][sample[:, 1:] == sample[:, :-1]] = np.nan
    _, low, middle, high, _ = quantiles(sample)
    unit = np.nan_to_num(quantiles(np.where(abs(sample) > 0, last_place(sample), np.nan))[2], nan=1)
    scales, found = (middle, np.fmax(high - low, unit), unit, piles), np.zeros(n, bool)
    marked, doubtful, whole = named | apart, found.copy(), values[are_whole]
    if 2 * len(whole) >= d:  # Fractions in a table of whole numbers stand apart too.
        marked |= 2 * (whole > np.floor(whole)).sum(axis=0) >= d
    for step in (1, -1):
        search = _Search(named[::step], marked[::step], values[:, ::step], *scales)
        closers, digits = search.throughout()
        if digits >= _DOUBTFUL and not found.any():
            (found if digits >= _PATTERN else doubtful)[::step][closers] = True
    for step in (1, -1) * _ROUNDS:  # A later round finds the totals of totals.
        rows: Any = np.flatnonzero(~found)[::step] if found.any() else slice(None, None, step)
        search = _Search(named[rows], marked[rows], values[:, rows], *scales)
        if summaries := search.at_end() or search.after_groups():
            found[np.arange(n)[rows][summaries]] = True
        if step < 0 and not found.any():
            break
    return found, doubtful & ~found


class _Search(NamedTuple):
    """The search for rows that summarize the rows before them."""

    named: Flags
    marked: Flags
    values: Floats
    middle: Floats
    spread: Floats
    unit: Floats
    """Each column's median, the spread of its distinct values, and its usual last digit."""
    piles: Floats
    """Each column's common values, which it means nothing to find in a row."""

    def _finest(self) -> list[int]:
        """Return the few columns with the most digits, which rule out nearly every row cheaply."""
        return np.argsort((self.unit / self.spread)[:, 0])[:_SCREENING_COLUMNS].tolist()

    def _columns(self, which: Any) -> "_Search":
        return _Search(*self[:2], *(np.atleast_2d(part[which]) for part in self[2:]))

    def throughout(self) -> tuple[Ints, float]:
        """Return the rows that best divide the whole table into groups, and their evidence."""
        n, best = len(self.named), (np.empty(0, int), 0.0)
        for end in (n, n - 1):  # A grand total may follow.
            is_probe = np.isfinite(self.values[:, end - 1])
            is_probe[0] &= len(is_probe) == 1 or (np.diff(self.values[0, -4:]) != 1).any()  # No ID.
            is_probe[np.flatnonzero(is_probe)[:-_SCREENING_COLUMNS]] = False
            if not is_probe.any():
                continue
            block = self.values[places := index_of(is_probe), :end]
            for division in divisions(block, rounding_of(block[:, -1:], self.unit[places])):
                if (judged := self._judged(division))[1] > best[1]:
                    best = judged
        return best

    def _judged(self, division: Division) -> tuple[Ints, float]:
        """Return a division's summaries and their evidence, which is none unless all match."""
        closers, moments = division.closers, division.moments(self.values)
        written, last = self.values[:, closers], len(self.named) - 1
        rounding = rounding_of(written, self.unit)
        is_sum, is_mean = (~(abs(m - written) > rounding).any(axis=1)[:, None] for m in moments[:2])
        fits = (is_sum | is_mean)[:, 0]
        if not (fits[1:].all() and fits.any()):
            return closers, 0.0
        search = self._columns(fits)
        digits = search._digits(closers, moments[:, fits])[0]
        if len(closers) > 1:
            surprise = division.surprise(search.values, rounding[fits], is_sum[fits])
            digits = np.maximum(digits, surprise)
        # A row that repeats the one before it, or a group that repeats another, shows nothing.
        own, before = search.values[:, closers], search.values[:, closers - 1]
        digits *= (abs(own - before) > 0).any(axis=0)
        pairs = np.nan_to_num(np.r_[own, before])
        evidence = digits[np.unique(pairs, axis=1, return_index=True)[1]].sum()
        # One row is no pattern, and a first column that does not fit leaves a doubt.
        if len(closers) == 1:
            evidence = min(evidence + is_sum[fits].any(), _DOUBTFUL) * fits.all()
        elif not fits.all():
            evidence = min(evidence - _MISMATCH_COST, _DOUBTFUL)
        if closers[-1] < last:
            total, _, count = moments.sum(axis=2, keepdims=True)
            if self._digits(np.array([last]), np.array([total, total / count, count]))[1][0]:
                return np.r_[closers, last], evidence
            evidence -= _MISMATCH_COST
        return closers, evidence

    def at_end(self) -> list[int]:
        """Return the last rows, if they are statistics of all the others."""
        n, probe = len(self.named), self._columns(self._finest()[0])
        if not len(rows := np.arange(max(_LEAST_GROUP, n - _LONGEST_RUN), n)):
            return []
        may_match = probe._digits(rows, moments_of(probe.values[:, :-1], len(rows)))[1]
        for row in rows[may_match | self.marked[rows]]:
            if not self.named[row] and not probe._run(0, row)[1][0]:
                continue
            digits, all_match, end = self._run(0, row)
            is_clear = digits[0] >= _MARKED and (self.marked[row] or digits.sum() >= _UNMARKED)
            has_support = digits.sum() >= (_NAMED if self.named[row] else _MARKED)
            has_support |= row < n - 1 and self.named[row:].all()
            if end == n and (is_clear or (self.marked[row] and all_match[0] and has_support)):
                return list(range(row, n))
        return []

    def after_groups(self) -> list[int]:
        """Return the runs of rows that begin with the sum or the mean of the group before them."""
        (d, n), marked = self.values.shape, self.marked
        probes = list(map(self._columns, self._finest()))
        running = cache(lambda j: running_sums(self.values if j is None else probes[j].values))

        def sums(tops: Any, rows: Any, j: int | None = None) -> Floats:
            total, count = (each[:, rows] - each[:, tops] for each in running(j))
            return np.array([total, total / count, count])

        # If nearly every mark closes its group, their evidence adds up.
        after_mark, are_trusted = np.r_[0, np.flatnonzero(marked) + 1], False
        if len(closers := np.flatnonzero(np.diff(after_mark) > 1)[:_FIRST_WINDOW]) > 1:
            moments = sums(after_mark[closers], rows := after_mark[closers + 1] - 1)
            digits, all_match = self._digits(rows, moments)
            # Sums of small counts have few digits to show, but they are exact.
            digits += self.named[rows] & (moments[0] == self.values[:, rows]).all(axis=0)
            are_trusted = all_match.mean() >= 0.75 and digits[all_match].sum() >= _UNMARKED

        found: list[int] = []
        start, cursor, window = 0, 1, _FIRST_WINDOW
        while cursor < n:  # The window grows, so that the time is linear for any size of group.
            index: Any = slice(cursor, min(n, cursor + window))
            rows = np.arange(index.start, index.stop)
            cursor, window = cursor + window, min(4 * window, _FIRST_WINDOW + _WINDOW_CELLS // d)
            for j, probe in (pair for pair in enumerate(probes) if len(rows)):
                value, (total, mean, count) = probe.values[:, index], sums([start], index, j)
                error = np.fmin(abs(value - total) / np.sqrt(count), abs(value - mean))
                error = (error - np.minimum(probe.unit, 1))[0]
                is_near = ~(error > 1e-3 * abs(value[0]))
                if len(loose := np.flatnonzero(is_near & (error > 0))):  # It may be rounded more.
                    near = value[0, loose]
                    is_near[loose] = error[loose] <= last_place(near) + 1e-7 * abs(near)
                rows = index = rows[marked[index] | is_near]
            if not len(rows):
                continue
            # A group begins after the last summary, or else after the last marked row.
            latest = after_mark[np.searchsorted(after_mark, rows, "right") - 1]
            tops = np.c_[np.full(len(rows), start), np.maximum(start, latest)].ravel()
            digits, all_match = self._digits(rows := rows.repeat(2), sums(tops, rows))
            is_summary = (digits >= _MARKED + np.log10(len(after_mark))) | (all_match & are_trusted)
            is_summary &= marked[rows]
            is_summary |= all_match & (digits >= _UNMARKED + np.log10(n))
            least = np.where(marked[rows], 2, _LEAST_GROUP) - (self.named[rows] & bool(found))
            for i in np.flatnonzero(is_summary & (rows - tops >= least))[:1]:
                found += range(rows[i], start := self._run(tops[i], rows[i])[2])
                cursor, window = start + 1, _FIRST_WINDOW
        return found

    def _run(self, top: int, first: int) -> tuple[Floats, Flags, int]:
        """Judge the rows from `first` as statistics of those from `top`, and find their end."""
        block, stop = self.values[:, top:first], min(len(self.named), first + _LONGEST_RUN)
        ranks = quantiles(block)
        ranks = np.r_[ranks, ranks[-1:] - ranks[:1]]
        digits, all_match = self._digits(np.arange(first, stop), moments_of(block), ranks)
        is_clear = (digits >= _MARKED) | (all_match & self.named[first:stop])
        is_likely = is_clear | (all_match & (self.marked[first:stop] | (digits >= _NAMED)))
        if stop < len(self.named) or not is_likely[1:].all():
            stop = first + 1 + int(np.logical_and.accumulate(is_clear[1:]).sum())
        return digits, all_match, stop

    def _digits(self, rows: Ints, moments: Floats, ranks: Any = None) -> tuple[Floats, Flags]:
        """Return each row's evidence, and whether all of its numbers match."""
        written, named, count = self.values[:, rows], self.named[rows], moments[2]
        place, errors, is_blank = last_place(written), abs(moments - written), np.isnan(written)
        rounding = 0.51 * np.minimum(place, 1) + 1e-7 * abs(written)
        # A sum may have been taken before its terms were rounded.
        errors[0][errors[0] > rounding + 0.6 * np.minimum(self.unit, 1) * np.sqrt(count)] = np.nan
        errors[1:][errors[1:] > rounding] = np.nan
        error = np.fmin.reduce(errors)
        is_match = ~np.isnan(error) | is_blank
        if ranks is not None:  # An observation may well equal one of these, but not throughout.
            is_rank = abs(ranks - written) <= rounding
            is_alike = (is_rank | is_blank).all(axis=1).any(axis=0)
            is_alike[0] &= named[0] or (~is_blank[:, 0]).sum() > 1
            error[is_alike & ~is_match] = 0
            is_match |= is_rank.any(axis=0)
        # Far from its column's middle a match means more, and close to the row before it, less.
        reach = np.clip((written - self.middle) ** 2 / self.spread, self.spread, 10 * abs(written))
        # So does one that goes on in even steps: 0, 1.7 and 3.4 are followed by their sum.
        step = written - (before := self.values[:, rows - 1])
        bend = np.where(named, np.inf, step - (before - self.values[:, rows - 2]))
        step = 10 * np.fmin(abs(step), abs(bend))
        reach = np.fmin(reach, np.where(named & (count == 1), np.inf, step))
        precision = np.maximum(np.minimum(place, self.unit), 2 * error)
        digits = np.log10(reach / precision) - _CHOICE_COST
        j, i = np.nonzero((digits > 0) & ~named)
        digits[j, i] *= ~(self.piles[j] == written[j, i, None]).any(axis=1)
        mismatches = (~is_match).sum(axis=0)
        # A mean among other values may only stand in for a missing value.
        digits[np.isnan(errors[0]) & (mismatches > 0) & ~named] = 0
        return np.fmax(digits, 0).sum(axis=0) - _MISMATCH_COST * mismatches, mismatches == 0
