"""Whether the points, curves and bars of two plots lie on each other."""

from collections import defaultdict
from itertools import permutations
from typing import Any

import numpy as np

from ....core.arrays import Floats
from .marks import NEAR, Histogram, Plot, curve, segments

_SAMPLES_PER_RANGE = 8 / NEAR
_MOST_SAMPLES = 2_000_000
_PLAIN_FORMS = ("count", "probability", "pdf")


def shape_difference(theirs: Plot, ours: Plot, absolute: float) -> str:
    """Return where one side draws something and the other nothing, or else if the groups differ."""
    scales = theirs.scales | ours.scales
    our_bars = ours.all_of(Histogram)
    their_bars = theirs.all_of(Histogram)
    their_bars[: len(our_bars)] = map(_rebinned, their_bars, our_bars)
    first = _table(theirs, their_bars, scales)
    second = _table(ours, our_bars, scales)

    known = np.ma.masked_invalid(first[:, :4])
    low = known.min(axis=0).filled(0)
    span = known.max(axis=0).filled(0) - low
    span = np.where(span > 1e-9 * abs(low), span, abs(low) + (low == 0))
    span = np.maximum(span, absolute / NEAR)
    for points in (first[:, :4], second[:, :4]):
        points[:] = np.nan_to_num((points - low) / span, nan=np.nan, posinf=1, neginf=0)

    def shown(point: Floats) -> str:
        values = low + span * point
        plain = [10**x if scales.get(axis) == "log" else x for axis, x in enumerate(values)]
        return f"({', '.join(f'{x:.6g}' for axis, x in enumerate(plain) if axis < 2 or x)})"

    if not _is_same_table(first, second):
        sides = [("the reference", _samples(first)), ("Python", _samples(second))]
        for (side, points), (other, others) in permutations(sides):
            is_alone = np.isinf(_nearest(points, others)[0])
            for point in points[is_alone][:1]:
                what = f"{side} draws {shown(point)}, and"
                if not len(others):
                    return f"{what} {other} nothing."
                if np.isfinite(_nearest(point[:3], others[:, :3])[0]):
                    return f"{what} {other} colours that point by another value."
                nearest = others[_nearest(point, others, np.inf)[1]]
                return f"{what} the nearest in {other} is {shown(nearest)}."
    return "" if _have_same_groups(first, second) else "the points are coloured in other groups."


def _rebinned(theirs: Any, ours: Histogram) -> Histogram:
    """Return the reference's histogram on Python's bins, as far as the script left those open."""
    options = theirs.options
    widths = np.diff(ours.edges)
    form = options.get("normalization", "count").lower()
    is_open = options.keys().isdisjoint(("binedges", "binlimits")) and form in _PLAIN_FORMS
    has_count = options.get("numbins", len(widths)) == len(widths)
    if not (is_open and has_count and np.allclose(options.get("binwidth", widths), widths)):
        return theirs
    counts, _ = np.histogram(theirs.data.clip(*ours.edges[[0, -1]]), ours.edges)
    total = 1 if form == "count" else len(theirs.data)
    return Histogram(ours.edges, counts / total / (widths if form == "pdf" else 1))


def _table(plot: Plot, histograms: list[Histogram], scales: dict[int, str]) -> Floats:
    """Return all shapes of a plot as one, on the scales of the axes."""
    bars = [segments(h.edges[:-1] + np.diff(h.edges) / 2, 0, h.heights) for h in histograms]
    table = np.vstack([curve([], []), *plot.all_of(np.ndarray), *bars])
    for axis, scale in scales.items():
        is_finite = np.isfinite(table[:, axis])
        values = table[is_finite, axis]
        ranks = np.unique(values, return_inverse=True)[1] + 1
        table[is_finite, axis] = np.log10(values) if scale == "log" else ranks
    return table


def _is_same_table(first: Floats, second: Floats) -> bool:
    """Return whether two sides have the same points in the same order, which spares a search."""
    is_alike = np.array_equal(np.isnan(first), np.isnan(second))
    return is_alike and np.allclose(first[:, :4], second[:, :4], 0, NEAR, equal_nan=True)


def _samples(table: Floats) -> Floats:
    """Return the points of a table, and many more along its curves."""
    points = table[:, :4]
    lengths = np.abs(np.diff(points, axis=0, prepend=np.nan)).max(axis=1)
    is_drawn = np.isfinite(lengths) & np.isnan(table[:, 4])
    way = np.cumsum(np.where(is_drawn, lengths, 0))
    stops = np.linspace(0, way[-1], int(min(way[-1] * _SAMPLES_PER_RANGE, _MOST_SAMPLES)))
    between = np.column_stack([np.interp(stops, way, column) for column in points.T])
    samples = np.vstack((points, between))
    return samples[np.isfinite(samples).all(axis=1)]


def _nearest(points: Floats, others: Floats, bound: float = NEAR) -> Any:
    """Return each point's distance from the nearest of the others, or inf, and which that is."""
    from scipy.spatial import KDTree

    return KDTree(others, balanced_tree=False).query(points, p=np.inf, distance_upper_bound=bound)


def _have_same_groups(*tables: Floats) -> bool:
    """Return whether the places where both sides have points fall into the same groups."""
    sides = [table[np.isfinite(table).all(axis=1)] for table in tables]
    if all(len(np.unique(side[:, 4])) < 2 for side in sides):
        return True
    places = np.unique(sides[0][:, :4].round(9), axis=0)
    found = [_nearest(side[:, :4], places)[1].tolist() for side in sides]
    shared = set(found[0]) & set(found[1])
    partitions = []
    for side, own in zip(sides, found, strict=True):
        members = defaultdict(set)
        for group, place in zip(side[:, 4], own, strict=True):
            if place in shared:
                members[group].add(place)
        partitions.append(set(map(frozenset, members.values())))
    return partitions[0] == partitions[1]
