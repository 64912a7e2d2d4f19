"""In how many digits a row agrees with a statistic of other rows. Values are (d, n)."""

from typing import Any, NamedTuple, Self

import numpy as np

from ...core.arrays import Flags, Floats, Ints

_SUM, _MEAN, _COUNT, _RANKS = 0, 1, 2, 10
_SAMPLE_ROWS, _SAMPLE_CELLS = 300, 8_000


def moments(block: Floats, stops: Ints) -> Floats:
    """Return the (s, d, m) sums, means, counts and spreads of the rows before each rising stop."""
    is_known = np.isfinite(block := block[:, : stops[-1]])
    origin = np.take_along_axis(block, is_known.argmax(axis=1, keepdims=True), 1)
    shifted = np.where(is_known, block - origin, 0)
    n, first, second = (
        np.add.reduceat(terms, np.append(0, stops[:-1]), axis=1, dtype=float).cumsum(axis=1)
        for terms in (is_known, shifted, shifted * shifted)
    )
    mean, squares = origin + first / n, second - first**2 / n
    sd = np.sqrt(squares / (n - 1))
    spreads = [sd, sd**2, np.sqrt(squares / n), squares / n, sd / np.sqrt(n)]
    return np.array([n * origin + first, mean, n, *spreads, sd / mean, 100 * sd / mean])


def quartiles(block: Floats) -> Floats:
    """Return the (5, d, 1) extremes and quartiles. NumPy's nanquantile is slow for a large d."""
    ranks = (np.isfinite(block).sum(axis=1, keepdims=True) - 1) * np.arange(5) / 4
    ordered, lower, columns = np.sort(block, axis=1), np.floor(ranks), np.c_[: len(block)]
    low, high = (ordered[columns, r.astype(int)] for r in (lower, np.ceil(ranks)))
    return (low + (high - low) * (ranks - lower)).T[..., None]


def _last_place(values: Floats) -> Floats:
    """Return the place value of each number's last digit that is not zero, of its first ten."""
    sizes = np.log10(np.where(values, abs(values), np.nan))
    places = 10.0 ** (np.floor(sizes)[..., None] - np.arange(10))
    scaled = values[..., None] / places
    is_whole = np.abs(scaled - np.rint(scaled)) < 1e-3  # It may have been a single, as 3.0999999.
    return np.where(is_whole, places, places[..., -1:]).max(axis=-1)


class Columns(NamedTuple):
    """Columns of numbers, and what is ordinary in each."""

    values: Floats
    sample: Floats
    unit: Floats
    """The (d, 1) place values of their usual last digits."""

    @classmethod
    def of(cls, values: Floats) -> Self:
        """Describe the columns from a sample of their rows, less any that number rows or groups."""
        d, n = values.shape
        size = min(n, _SAMPLE_ROWS, 8 + _SAMPLE_CELLS // d)
        sample = values[:, np.linspace(0, n - 1, size).astype(int)]
        columns = cls(values, sample, np.nan_to_num(quartiles(_last_place(sample))[2], nan=1))
        steps = np.diff(head := values[:, :_SAMPLE_ROWS])
        is_even = ((steps[:, 1:] == 0) | (np.diff(steps) == 0)) & (head[:, 2:] != 0)
        is_key = (is_even.mean(axis=1) > 1 / 2) & ~columns._is_large(sample).any(axis=1)
        return columns._taking(np.flatnonzero(~is_key | is_key.all()))._distinct()

    def _distinct(self) -> Self:
        """Return one of any columns that differ only in unit, since the others add no evidence."""
        scores = np.nan_to_num((self.sample - quartiles(self.sample)[2]) / self.spread).round(3)
        keys = [row.tobytes() for row in scores + 0.0]  # Quicker than axis=0. The sum clears -0.
        return self._taking(np.sort(np.unique(keys, return_index=True)[1]))

    def _taking(self, places: Ints) -> Self:
        """Return these columns. If that is all of them, they keep their order and need no copy."""
        return type(self)(*(p[places] for p in self)) if len(places) < len(self.values) else self

    @property
    def spread(self) -> Floats:
        """The (d, 1) distances between the quartiles, and at least a unit."""
        _, low, _, high, _ = quartiles(self.sample)
        return np.fmax(high - low, self.unit)

    def finest(self, count: int) -> "Columns":
        """Return the columns that have the most digits."""
        return self._taking(np.argsort((self.unit / self.spread)[:, 0])[:count])

    def rows(self, index: Any) -> "Columns":
        """Return some of the rows, or all in another order."""
        return self._replace(values=self.values[:, index])

    def repeated(self, candidates: Flags) -> Ints:
        """Return those of these rows whose numbers the next row repeats."""
        rows = np.flatnonzero(candidates)
        return rows[(self.values[:, rows] == self.values[:, rows + 1]).all(axis=0)]

    def rows_with_more_digits(self) -> Flags:
        """Return the few rows whose numbers mostly have more digits than their columns."""
        is_coarse = (self.spread < 1e4 * self.unit)[:, 0]
        scaled = self.values[is_coarse] / self.unit[is_coarse]
        rows = 2 * (abs(scaled - np.rint(scaled)) > 1e-3).sum(axis=0) > len(self.values)
        return rows & (rows.mean() <= 1 / 3)

    def large_rows(self) -> Flags:
        """Return the rows whose numbers are mostly far larger than those of their columns."""
        return 2 * self._is_large(self.values).sum(axis=0) > len(self.values)

    def _is_large(self, values: Floats) -> Flags:
        return abs(values) > 3 * quartiles(abs(self.sample))[2]

    def is_sum_or_mean(self, top: int, row: int) -> Flags:
        """Return whether a row is the sum, and whether the mean, of the rows from `top` on."""
        sums, written = self.values[:, top:row].sum(axis=1), self.values[:, row]
        errors = abs(np.array([sums, sums / (row - top)]) - written)
        return np.asarray((errors <= 0.51 * np.minimum(self.unit[:, 0], 1)).all(axis=1))

    def _reach(self, written: Floats) -> Floats:
        """Return the inverse of each column's density at these (d, m) values."""
        distances = np.sort(abs(self.sample[:, None] - written[..., None]), axis=2)
        radius = distances[..., min(2 + self.sample.shape[1] // 20, self.sample.shape[1] - 1)]
        share = (distances <= radius[..., None]).sum(axis=2) / np.isfinite(distances).sum(axis=2)
        return (2 * radius + self.unit) / share

    def _rarity(self, is_copy: Flags) -> Floats:
        """Return the digits that it takes to pick a value, given its copies in the sample."""
        return np.log10(self.sample.shape[1] / (is_copy.sum(axis=-1) - 1))

    def agreement(self, rows: Ints, statistics: Floats, named: Flags) -> tuple[Floats, Floats]:
        """Return the digits that each row shares with a statistic, and its share of other cells.

        Digits that an observation could share as well do not count.
        """
        written, before, earlier = (self.values[:, rows - back] for back in range(3))
        place, errors = np.fmin(_last_place(written), 1), abs(statistics - written)
        rounding = 0.51 * place + 1e-7 * abs(written)
        # A sum may have been taken before its terms were rounded.
        drift = 0.6 * np.minimum(self.unit, 1) * np.sqrt(statistics[_COUNT])
        errors[_SUM] = np.where(errors[_SUM] <= rounding + drift, 3 * errors[_SUM], np.nan)
        errors[_MEAN:][errors[_MEAN:] > rounding] = np.nan
        errors[_MEAN] = np.fmin(errors[_MEAN], errors[_SUM])  # Counts are summed, prices averaged.

        # A series that stands still, or goes on in even steps or ratios, foretells its next value.
        foretold = np.array([before, 2 * before - earlier, before**2 / earlier])
        surprise = 10 * np.fmin.reduce(abs(foretold - written))
        finest = np.minimum(place, self.unit)
        reach = np.fmax(np.fmin(self._reach(written), surprise) * (written != 0), finest)
        digits = np.nan_to_num(np.log10(reach / np.maximum(finest, 2 * errors)))
        # A value that the column holds anyway shows little, however many digits it has.
        is_copy = self.sample[:, None] == written[..., None]
        digits = np.where(named, digits, np.fmin(digits, self._rarity(is_copy)))
        # Columns vary together, so that many ordinary values in one row are no surprise.
        digits[_MEAN:] = np.maximum(digits[_MEAN:] - 1 / 3, 0)
        digits[_RANKS:] = np.minimum(digits[_RANKS:], 2)  # The table holds these values anyway.
        d, others = np.isfinite(written).sum(axis=0), (np.isnan(errors) & ~np.isnan(written)).sum(1)
        # Where some cells differ, a few shared digits in the rest mean little.
        digits = np.where(others[:, None], np.maximum(digits - np.log10(2 * d), 0), digits)
        digits = digits.sum(axis=1) - (others > 0)
        # Columns may follow from each other, so a row that the table often holds shows little.
        digits = np.fmin(digits, self._rarity(is_copy.all(axis=0)))
        digits[_COUNT:] -= np.where(named, 0.3, 1)  # One of so many statistics is often near.
        # A mean among other values may only stand in for a missing value.
        digits[_MEAN:][(2 * others[_MEAN:] >= d) & ~named] = -np.inf
        best = digits.argmax(axis=0), np.arange(len(rows))
        return digits[best], others[best] / d
