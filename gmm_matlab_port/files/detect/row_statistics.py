"""The statistics that a row may hold, and how exactly they are written. Values are (d, n)."""

import numpy as np

from ...core.arrays import Floats, Ints


def last_place(values: Floats) -> Floats:
    """Return the place value of each number's last digit that is not zero, of its first ten."""
    places = 10.0 ** (np.floor(np.log10(np.abs(values)))[..., None] - np.arange(10))
    scaled = values[..., None] / places
    is_whole = np.abs(scaled - np.rint(scaled)) < 1e-14 * np.abs(scaled)
    return np.nan_to_num(np.where(is_whole, places, places[..., -1:]).max(axis=-1), nan=1.0)


def rounding_of(written: Floats, unit: Floats) -> Floats:
    """Return how far rounding may have moved the numbers of each column."""
    finest = last_place(written).min(axis=1, keepdims=True, initial=1, where=written != 0)
    return 0.51 * np.minimum(finest, unit)


def quantiles(block: Floats) -> Floats:
    """Return the (5, d, 1) extremes and quartiles. NumPy's nanquantile is slow for a large d."""
    ranks = (np.isfinite(block).sum(axis=1, keepdims=True) - 1) * np.linspace(0, 1, 5)
    ordered, lower = np.sort(block, axis=1), np.floor(ranks)
    low, high = (np.take_along_axis(ordered, r.astype(int), 1) for r in (lower, np.ceil(ranks)))
    return (low + (high - low) * (ranks - lower)).T[..., None]


def moments_of(block: Floats, m: int = 1) -> Floats:
    """Return (s, d, m) statistics of the rows up to each of the last m: sum, mean, count, ..."""
    is_known, cut = np.isfinite(block), block.shape[1] - m + 1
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


def running_sums(values: Floats) -> tuple[Floats, Ints]:
    """Return the (d, n + 1) sums and counts of the values before each row."""
    (d, n), is_known = values.shape, np.isfinite(values)
    totals, is_complete = np.zeros((d, n + 1)), is_known.all()
    np.cumsum(values if is_complete else np.where(is_known, values, 0), axis=1, out=totals[:, 1:])
    counts = np.arange(n + 1) if is_complete else np.pad(is_known, ((0, 0), (1, 0))).cumsum(axis=1)
    return totals, np.broadcast_to(counts, totals.shape)
