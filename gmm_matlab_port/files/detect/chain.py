"""Rows whose numbers are a statistic of the rows next to them.

A summary closes a group, and the next group begins after it. So the summaries of a table form a
chain from one of its ends. A link is worth the digits in which it agrees with its group, less the
digits that it takes to say where it stands. The chain that is worth most is taken.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Flags, Floats, Ints
from .agreement import Columns, moments, quartiles

# The digits that a chain needs to be skipped, and to be named. Labels alone give too few.
_CLEAR, _DOUBTFUL, _LABELS = 3.5, 2.0, 2.5
# How far a chain may fall behind the best, and what it loses by passing over a row.
_SLACK, _PASSING = 1.5, 0.6
_LONGEST_RUN, _MOST_TRIED, _FIRST_WINDOW, _BLOCK_ROWS = 14, 12, 512, 8192
_LEAST_PROBES, _PROBED_CELLS = 2, 10_000


class _Chain(NamedTuple):
    """The last link, the size of its group, the links before it, and the worth of them all."""

    run: range = range(0)
    size: int = 0
    earlier: "_Chain | None" = None
    digits: float = 0.0
    covered: int = 0
    """The number of rows in its groups."""
    passed: range = range(0)
    """The row that this link passes over, if it is no summary."""

    @property
    def gain(self) -> float:
        """What the last link is worth."""
        return self.digits - self.earlier.digits if self.earlier else 0.0

    def passing(self, row: int) -> "_Chain":
        """Return the chain after a row that may hold a statistic which is not known here."""
        passed = range(row, row + bool(self.size))
        return _Chain(range(0), self.size, self, self.digits - _PASSING, self.covered, passed)

    def extended(self, top: int, run: range, gain: float) -> "_Chain":
        """Return the chain with a run of summaries of the rows from `top` on."""
        return _Chain(run, run.start - top, self, self.digits + gain, self.covered + run.stop - top)


@np.errstate(all="ignore")
def proven_summaries(values: Floats, named: Flags, apart: Flags) -> tuple[Flags, Flags]:
    """Return which rows summarize the rows above or below them, and which others may.

    `values` is (d, n). A row is marked if it is `named` like a statistic, or stands `apart`.
    """
    columns, n = Columns.of(values), len(named)
    probes = columns.finest(max(_LEAST_PROBES, _PROBED_CELLS // n))
    kinds_of_marks, found = (named, named | apart), np.zeros(n, bool)
    apart = apart | probes.rows_with_more_digits()
    doubtful = apart & (apart.argmax() == n - apart.sum() > n - _LONGEST_RUN)  # An odd foot.
    while True:  # A later round finds the totals of totals.
        left, results = np.flatnonzero(~found), []
        for step in (1, -1):
            index = left[::step] if found.any() else slice(None, None, step)
            search = _Search(columns.rows(index), probes.rows(index), named[index], apart[index])
            worth, run, near = search.best_chain()
            results.append((worth, left[::step][run], left[::step][near]))
        digits, summaries, beside = max(results, key=lambda result: result[0])
        if digits < _CLEAR:
            break
        found[summaries] = doubtful[beside] = True
        named = named | doubtful
    if (digits >= _DOUBTFUL and not found.any()) or (digits >= 1 and apart[summaries].all()):
        doubtful[summaries] = doubtful[beside] = True
    for marked in kinds_of_marks:
        if 2 * found[marked].sum() > marked.sum():  # The others look like those that were proven.
            doubtful |= marked
    doubtful[probes.repeated(np.r_[True, found[:-2]] & found[1:])] = False  # Groups of one row.
    return found, doubtful & ~found


class _Search:
    """The search for rows that summarize the rows before them.

    `probes` are the few columns with the most digits, which rule out nearly every row cheaply.
    """

    def __init__(self, columns: Columns, probes: Columns, named: Flags, apart: Flags) -> None:
        self.columns, self.probes, self.spread, self.n = columns, probes, probes.spread, len(named)
        self.named, self.marked, self.is_alone = named, named | apart, np.zeros_like(named)
        # A group of one row stands apart by its label too, but its summary repeats its numbers.
        self.is_alone[probes.repeated((apart & ~named)[:-1] & self.marked[1:])] = True
        self.marks, self.labels = np.flatnonzero(self.marked), np.flatnonzero(named)
        self.is_large = probes.large_rows()
        self.large = np.flatnonzero(self.is_large)

    def best_chain(self) -> tuple[float, list[int], list[int]]:
        """Return the worth of the best chain, its rows, and the rows beside them that it leaves."""
        chains, best, worth, lead = {0: _Chain()}, _Chain(), 0.0, 0.0
        while chains and (top := min(chains)) < self.n:
            chain = chains.pop(top)
            if chain.digits < (lead := max(lead, chain.digits)) - _SLACK:
                continue
            for stop, longer in self._links(top, chain, lead):
                if stop not in chains or longer.digits > chains[stop].digits:
                    chains[stop] = longer
                # With data after it, the last link must be clear by itself.
                doubt = max(1, _CLEAR - longer.gain) * (stop < self.n - 1)
                digits = longer.digits - doubt
                if (share := longer.covered / self.n) < 1 / 2 and longer.run:
                    digits = min(digits + 3 * np.log10(share), _DOUBTFUL + share)
                if longer.run and digits > worth:
                    best, worth = longer, digits
        rows: list[int] = []
        reach = _LONGEST_RUN if worth >= _CLEAR else 3
        beside = list(range(best.run.stop, self.n)) if best.run.stop > self.n - reach else []
        while (earlier := best.earlier) is not None:
            rows += best.run
            beside += best.passed
            best = earlier
        return worth, rows, beside

    def _links(self, top: int, chain: _Chain, lead: float) -> Iterator[tuple[int, _Chain]]:
        """Yield the ways to go on from the row `top`, each with the row where it ends."""
        marks, labels = _first(self.marks, top + 1, _MOST_TRIED), _first(self.labels, top + 1, 1)
        if row := self._next_alike(top, chain):
            yield row + 1, chain.extended(top, range(row, row + 1), chain.gain)
            return
        for row in marks[:1] + [top] * bool(chain.run or self.marked[top]):
            yield row + 1, chain.passing(row)
        usual = [*marks, *labels, top + chain.size, *range(self.n - _LONGEST_RUN, self.n)]
        # The probes know no quartiles, so the likeliest rows are tried in full.
        near = [row for row in marks[:1] if row - top < _PROBED_CELLS]
        sure = near + labels + _first(self.marks, self.n - 1, 1)
        start, width, is_settled = top + 1, max(_FIRST_WINDOW, 2 * chain.size), False
        while start < self.n and not is_settled:  # The window grows, so that the time is linear.
            stop, is_settled = min(top + width, self.n), chain.digits < lead
            rows = np.unique([*usual, *self._nearest(top, start, stop)])
            costs = self._costs(top, rows := rows[(rows >= start) & (rows < stop)], chain)
            statistics = moments(self.probes.values[:, top:], rows - top)
            digits, others = self.probes.agreement(rows, statistics, self.named[rows])
            is_likely = (chain.digits + digits - costs > lead - _SLACK) & (others < 1)
            is_likely |= np.isin(rows, sure)
            for row, cost in zip(rows[is_likely].tolist(), costs[is_likely], strict=True):
                for run, gain in self._runs(top, row, cost, chain):
                    is_settled |= top > 0 and gain > -_PASSING and chain.digits + gain >= _CLEAR
                    yield run.stop, chain.extended(top, run, gain)
            start, width = stop, 16 * width

    def _next_alike(self, top: int, chain: _Chain) -> int | None:
        """Return the row where a clear chain goes on as before. Checking is quicker than search."""
        if len(chain.run) != 1 or chain.gain < _CLEAR or chain.earlier is None:
            return None
        if self.marked[top - 1]:
            row = min(_first(self.marks, top, 1), default=self.n)
        else:
            row = top + chain.size if chain.size == chain.earlier.size else self.n
        if not top + 1 < row < self.n - _LONGEST_RUN or self.marked[row + 1]:
            return None
        before = self.columns.is_sum_or_mean(top - 1 - chain.size, top - 1)
        return row if (before & self.columns.is_sum_or_mean(top, row)).any() else None

    def _nearest(self, top: int, start: int, stop: int) -> Ints:
        """Return the rows from `start` to `stop` that are nearest to a sum, a mean or a count."""
        block, written = self.probes.values[:, top : stop - 1], self.probes.values[:, start:stop]
        is_known = np.isfinite(block)
        totals, counts = (
            terms.cumsum(axis=1)[:, start - top - 1 :]
            for terms in (np.where(is_known, block, 0), is_known)
        )
        distances = np.arange(start - top, stop - top) ** 1.5
        for first in range(0, stop - start, _BLOCK_ROWS):  # Small arrays stay in the cache.
            part = np.s_[..., first : first + _BLOCK_ROWS]
            from_mean = abs(totals[part] / counts[part] - written[part])
            error = np.minimum(abs(totals[part] - written[part]), from_mean) + self.probes.unit / 2
            error[counts[part] == written[part]] = 0
            distances[part] *= np.fmin(error / (from_mean + self.spread), 1).prod(axis=0)
        return start + distances.argpartition(min(_MOST_TRIED, len(distances) - 1))[:_MOST_TRIED]

    def _costs(self, top: int, rows: Ints, chain: _Chain) -> Floats:
        """Return the digits that it takes to say that a group ends at each of these rows."""
        marks = self.marks.searchsorted(rows, "right") - self.marks.searchsorted(top, "right")
        costs = 1.5 * np.log10(np.where(self.marked[rows], 2 * marks - 0.5, rows - top + 5))
        costs = np.minimum(costs, np.where(rows - top == chain.size, 0.3 + 1 / (rows - top), costs))
        # A sum is large. That tells where it stands, but its digits have counted its rarity once.
        place = self.large.searchsorted(rows, "right") - self.large.searchsorted(top, "right")
        by_size = np.log10((2 * place - 1.0) ** 1.5 * self.n / len(self.large))
        costs = np.where(self.is_large[rows], np.minimum(costs, by_size), costs)
        costs += 2 * ~self.marked[rows] * self.named[chain.run].any()  # Labels go on.
        return np.where(rows == self.n - 1, 0 if top else -0.5, costs)

    def _runs(
        self, top: int, row: int, cost: float, chain: _Chain
    ) -> Iterator[tuple[range, float]]:
        """Yield the runs of summaries that begin at `row`, each with what it adds to the chain."""
        values, rows = self.columns.values, np.arange(row, min(self.n, row + _LONGEST_RUN))
        ranks, named, marked = quartiles(values[:, top:row]), self.named[rows], self.marked[rows]
        statistics = np.r_[moments(values[:, top:], rows[:1] - top), ranks, ranks[4:] - ranks[:1]]
        digits, others = self.columns.agreement(rows, statistics, named)
        agrees = (others == 0) | (others <= 1 / 2) & (digits + named > 0) | (digits >= _CLEAR)
        agrees[1:] &= ~self.is_alone[rows[1:]]
        gains = np.where(agrees, digits, -1)
        kinds = [marked != marked[0], named & named[0] & agrees, marked]  # A run is written alike.
        gains[1:] += np.select(kinds, [-2, 1, -0.3], -0.7)[1:]
        if not chain.size:  # A label counts once, and less if many rows have one.
            rarity = np.log10(10 * self.n / max(1, len(self.labels)))
            gains[(named & agrees).argmax()] += min(_LABELS, rarity) * (named & agrees).any()
        worth = gains.cumsum()
        if rows[-1] == self.n - 1 and not others.any() and worth.max() - cost >= _CLEAR + 1:
            worth[-1] = worth.max()  # Below a proven foot, quartiles need no digits of their own.
        for i in np.flatnonzero(np.logical_and.accumulate(agrees | marked) & agrees).tolist():
            toll = min(cost, i / 2) if row + i == self.n - 1 else cost
            yield range(row, row + i + 1), worth[i] - toll


def _first(rows: Ints, start: int, count: int) -> list[int]:
    """Return the first few of some sorted rows that are at `start` or later."""
    return rows[rows.searchsorted(start) :][:count].tolist()
