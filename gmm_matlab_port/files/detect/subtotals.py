"""Tables that divide, from end to end, into groups that each close with their sum or mean.

One such row may be chance, and have too few digits to tell. The whole pattern is not.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Flags, Floats, Ints

_LEAST_GROUP, _LONGEST_GROUP = 3, 1_000
_SCREENING_GROUPS, _SAMPLE_ROWS = 12, 3_000


class Division(NamedTuple):
    """Groups of rows, each of which is followed by its statistic."""

    tops: Ints
    closers: Ints

    def moments(self, values: Floats) -> Floats:
        """Return the (3, d, m) sums, means and counts of the groups."""
        ends = np.c_[self.tops, self.closers].ravel()
        total, count = (
            np.add.reduceat(terms, ends, axis=1, dtype=float)[:, ::2]
            for terms in (np.nan_to_num(values), np.isfinite(values))
        )
        return np.array([total, total / count, count])

    def surprise(self, values: Floats, rounding: Floats, is_sum: Flags) -> float:
        """Return minus log10 of how often the other rows equal such a statistic of their own."""
        known, sizes = np.nan_to_num(values[:, :_SAMPLE_ROWS]), self.closers - self.tops
        running, hits = (
            np.pad(known.cumsum(axis=1), ((0, 0), (1, 0))),
            np.zeros_like(known[0], bool),
        )
        for size in range(sizes.min(), sizes.max() + 1):
            expected = (running[:, size:-1] - running[:, : -size - 1]) / np.where(is_sum, 1, size)
            hits[size:] |= (abs(known[:, size:] - expected) <= rounding).all(axis=0)
        hits = np.delete(hits, self.closers[self.closers < len(hits)])[sizes.min() :]
        return float(-np.log10((hits.sum() + 1) / (len(hits) + 2)))


def divisions(values: Floats, rounding: Floats) -> Iterator[Division]:
    """Yield the ways to divide (d, n) values that are worth judging. Most tables have none."""

    def closes(row: int) -> tuple[Any, Any]:
        """Return whether a row is the sum, and the mean, of the 1, 2, ... rows before it."""
        before, own = values[:, max(0, row - _LONGEST_GROUP) : row][:, ::-1], values[:, row, None]
        totals, counts = np.nancumsum(before, axis=1), np.isfinite(before).cumsum(axis=1)
        is_sum = abs(totals - own) <= 1e-9 * abs(own)
        is_mean = abs(totals / counts - own) <= rounding
        return is_sum.all(axis=0), (is_sum | is_mean).all(axis=0)

    n = values.shape[1]
    is_sum, is_either = closes(n - 1)
    # Many groups have nearly the same mean, so means can mark out only groups of one size.
    for size in (1 + np.flatnonzero(is_either)).tolist():
        if size >= _LEAST_GROUP and n % (size + 1) == 0:
            closers = np.arange(size, n, size + 1)
            last = closers[-_SCREENING_GROUPS:]
            varies = (values[:, last] != values[:, last - 1]).any()
            if varies and all(closes(row)[1][size - 1] for row in last[-2::-1]):
                yield Division(closers - size, closers)
    edges = [n]
    while is_sum[1:].any():
        size = 2 + int(is_sum[1:].argmax())
        size += int(np.logical_and.accumulate(is_sum[size:]).sum())  # Zeros begin this group.
        edges.append(edges[-1] - 1 - size)
        if edges[-1] == 0:
            yield Division(np.array(edges[:0:-1]), np.array(edges[-2::-1]) - 1)
            return
        is_sum = closes(edges[-1] - 1)[0]
