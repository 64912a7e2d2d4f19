"""Whether two figures show the same data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ....core.arrays import Floats
from ..differences import Comparer, Difference, Gap
from .marks import Grid, Histogram, Plot, Shape, segments

_NEAR = 1 / 500
"""Of the range of the axes: about one pixel."""
_SMALLEST_STEP = _NEAR / 8
_MOST_SAMPLES = 2_000_000


def paired_findings(
    theirs: list[Plot], ours: list[Plot], comparer: Comparer
) -> Iterator[Difference | Gap | None]:
    """Yield what is wrong with each of the reference's axes, if anything, pairing them in order."""
    if len(theirs) == len(ours):
        yield from (plot_finding(*pair, comparer) for pair in zip(theirs, ours, strict=True))
        return
    counts = f"It draws {len(ours)}, and the reference {len(theirs)}."
    for plot in theirs:
        equal = (n for n, other in enumerate(ours, 1) if not plot_finding(plot, other, comparer))
        used = next(equal, 0)
        ours = ours[used:]
        yield None if used else Gap(plot.place, f"Python has no axes with these data. {counts}")


def plot_finding(theirs: Plot, ours: Plot, comparer: Comparer) -> Difference | Gap | None:
    """Return how two pairs of axes differ, or why that is not known."""
    if unread := theirs.all_of(str) + ours.all_of(str):
        return Gap(theirs.place, f"the data of {unread[0]} cannot be read.")
    their_grids = theirs.all_of(Grid)
    our_grids = ours.all_of(Grid)
    if bool(their_grids) != bool(our_grids):
        return Gap(theirs.place, "only one side draws an image, contours or a surface.")
    table = [[_grid_difference(a, b, comparer) for b in our_grids] for a in their_grids]
    for place, found in (*enumerate(table), *enumerate(zip(*table, strict=True))):
        if all(found):
            return Difference(theirs.place, found[min(place, len(found) - 1)])
    with np.errstate(all="ignore"):
        what = _shape_difference(theirs, ours, comparer.tolerance.absolute)
    return Difference(theirs.place, what) if what else None


def _grid_difference(theirs: Grid, ours: Grid, comparer: Comparer) -> str:
    parts: dict[str, Any] = {"the grid": (theirs.values, ours.values)}
    has_axes = theirs.x is not None and ours.x is not None
    if has_axes and (theirs.is_function or theirs.values.shape != ours.values.shape):
        return _sampled_difference(theirs, ours)
    if has_axes:
        parts |= {"its x": (theirs.x, ours.x), "its y": (theirs.y, ours.y)}
    if theirs.levels is not None and ours.levels is not None:
        parts["its levels"] = (theirs.levels, ours.levels)
    findings = (found for name, pair in parts.items() for found in comparer.findings(name, *pair))
    return str(next(findings, ""))


def _sampled_difference(theirs: Any, ours: Any) -> str:
    """Compare grids with other nodes, by interpolating the finer one at those of the other."""
    from scipy.interpolate import RegularGridInterpolator

    coarse, fine = sorted((theirs, ours), key=lambda grid: grid.values.size)
    if theirs.is_function:
        coarse, fine = theirs, ours
    corners = [np.array([[g.x.min(), g.y.min()], [g.x.max(), g.y.max()]]) for g in (theirs, ours)]
    is_elsewhere = (abs(corners[0] - corners[1]) > _NEAR * np.ptp(corners[0], axis=0)).any()
    try:
        nodes = (fine.y[:, 0], fine.x[0])
        surface = RegularGridInterpolator(nodes, fine.values, method="cubic", bounds_error=False)
    except ValueError:
        return "the grids have other nodes."
    found = surface((coarse.y, coarse.x))
    errors = np.abs(found - coarse.values)
    if (is_elsewhere and not theirs.is_function) or np.isfinite(errors).mean() < 0.5:
        return "the grids cover other ranges."
    worst = np.nanargmax(errors)
    if errors.flat[worst] <= _NEAR * np.ptp(fine.values):
        return ""
    heights = [coarse.values.flat[worst], found.flat[worst]][:: 1 if coarse is theirs else -1]
    return (
        f"at {_point([coarse.x.flat[worst], coarse.y.flat[worst]])} the height is "
        f"{heights[0]:.6g} in the reference, and {heights[1]:.6g} in Python."
    )


def _rebinned(histogram: Any, edges: Floats) -> Histogram:
    """Return the reference's histogram on Python's bins, as far as the script left those open."""
    options = histogram.options
    widths = np.diff(edges)
    is_open = options.keys().isdisjoint(("binedges", "binlimits"))
    has_count = options.get("numbins", len(widths)) == len(widths)
    if not (is_open and has_count and np.allclose(options.get("binwidth", widths), widths)):
        return histogram
    counts, _ = np.histogram(np.clip(histogram.data, edges[0], edges[-1]), edges)
    form = options.get("normalization", "count").lower()
    heights = counts.cumsum() if form in ("cdf", "cumcount") else counts
    heights = heights / (1 if "count" in form else len(histogram.data))
    return Histogram(edges, heights / (widths if form in ("pdf", "countdensity") else 1))


def _shapes(plot: Plot, other: Plot, scales: dict[int, str]) -> list[Shape]:
    """Return the points, curves and bars of a plot, on the scales of the axes."""
    histograms = plot.all_of(Histogram)
    for place, partner in enumerate(other.all_of(Histogram)[: len(histograms)]):
        if histograms[place].data is not None and partner.data is None:
            histograms[place] = _rebinned(histograms[place], partner.edges)
    bars = [segments((h.edges[:-1] + h.edges[1:]) / 2, 0, h.heights) for h in histograms]
    shapes = [Shape(points.copy(), groups) for points, groups in (*plot.all_of(Shape), *bars)]
    for axis, scale in scales.items():
        places = np.unique([x for shape in shapes for x in shape.points[:, axis]])
        for column in (shape.points[:, axis] for shape in shapes):
            is_finite = np.isfinite(column)
            scaled = np.log10(column) if scale == "log" else np.searchsorted(places, column) + 1
            column[is_finite] = scaled[is_finite]
    return shapes


def _shape_difference(theirs: Plot, ours: Plot, absolute: float) -> str:
    scales = theirs.scales | ours.scales
    sides = (_shapes(theirs, ours, scales), _shapes(ours, theirs, scales))
    everything = np.ma.masked_invalid(
        np.vstack([np.full(4, np.nan), *(s.points for s in sides[0])])
    )
    low = everything.min(axis=0).filled(0)
    span = everything.max(axis=0).filled(0) - low
    span = np.maximum(
        np.where(span > 1e-9 * abs(low), span, abs(low) + (low == 0)), absolute / _NEAR
    )
    first, second = ([_in_unit_square(s, low, span) for s in side] for side in sides)
    if len(first) != len(second) or not all(map(_is_same_shape, first, second)):
        length = max(sum(_segments(s)[2].sum() for s in side) for side in (first, second))
        step = max(_SMALLEST_STEP, length / _MOST_SAMPLES)
        samples = [
            np.vstack([np.empty((0, 4)), *(_samples(s, step) for s in side)])
            for side in (first, second)
        ]
        for names, order in ((("the reference", "Python"), 1), (("Python", "the reference"), -1)):
            if points := _farthest(*samples[::order]):
                shown = [_point(_on_axes(low + span * point, scales)) for point in points]
                nearest = (
                    f"the nearest in {names[1]} is {shown[1]}"
                    if shown[1:]
                    else f"{names[1]} nothing"
                )
                return f"{names[0]} draws {shown[0]}, and {nearest}."
    return "" if _have_same_groups(first, second) else "the points are coloured in other groups."


def _on_axes(point: Floats, scales: dict[int, str]) -> list[float]:
    values = [10**x if scales.get(axis) == "log" else x for axis, x in enumerate(point)]
    return values[:2] + [x for x in values[2:] if x]


def _point(coordinates: list[float]) -> str:
    return f"({', '.join(f'{x:.6g}' for x in coordinates)})"


def _in_unit_square(shape: Shape, low: Floats, span: Floats) -> Shape:
    points = (shape.points - low) / span
    if shape.groups is None:
        # A level or upright line that runs to the edge has no end that counts.
        is_rule = len(points) == 2 and np.count_nonzero(points[0] != points[1]) == 1
        is_open = np.isinf(points) | (is_rule and points[0] != points[1])
        points = np.where(is_open, points.clip(0, 1), points)
    return Shape(points, shape.groups)


def _is_same_shape(first: Shape, second: Shape) -> bool:
    is_alike = first.points.shape == second.points.shape
    is_alike &= (first.groups is None) == (second.groups is None)
    return is_alike and np.allclose(first.points, second.points, 0, _NEAR, equal_nan=True)


def _segments(shape: Shape) -> tuple[Floats, Floats, Floats]:
    """Return the start, the direction and the length of each straight piece of a curve."""
    directions = np.diff(shape.points, axis=0)
    lengths = np.abs(directions).max(axis=1)
    is_drawn = np.isfinite(lengths) & (shape.groups is None)
    return shape.points[:-1][is_drawn], directions[is_drawn], lengths[is_drawn]


def _samples(shape: Shape, step: float) -> Floats:
    """Return the points of a shape, and others at each step along its lines."""
    starts, directions, lengths = _segments(shape)
    counts = (lengths // step).astype(int)
    owners = np.repeat(np.arange(len(counts)), counts)
    steps = np.arange(len(owners)) - (counts.cumsum() - counts)[owners] + 1
    between = starts[owners] + directions[owners] * (steps * step / lengths[owners])[:, None]
    return np.vstack((shape.points[np.isfinite(shape.points).all(axis=1)], between))


def _nearest(points: Floats, others: Floats, bound: float = _NEAR) -> tuple[Floats, Any]:
    """Return each point's distance from the nearest of the others, or inf, and which that is."""
    from scipy.spatial import KDTree

    return KDTree(others, balanced_tree=False).query(points, p=np.inf, distance_upper_bound=bound)


def _farthest(points: Floats, others: Floats) -> list[Floats]:
    """Return a point that none of the others is near, if there is one, and the nearest of those."""
    if not len(others):
        return list(points[:1])
    alone = points[np.isinf(_nearest(points, others)[0])][:100]
    distances, places = _nearest(alone, others, np.inf)
    return [alone[distances.argmax()], others[places[distances.argmax()]]] if len(alone) else []


def _have_same_groups(*sides: list[Shape]) -> bool:
    """Return whether the places where both sides have points fall into the same groups."""
    tables = []
    for side in sides:
        rows = [np.c_[shape.points, shape.groups] for shape in side if shape.groups is not None]
        table = np.vstack([np.empty((0, 5)), *rows])
        tables.append(table[np.isfinite(table).all(axis=1)])
    if not all(map(len, tables)) or all(np.ptp(table[:, 4]) == 0 for table in tables):
        return True
    places = np.unique(tables[0][:, :4].round(9), axis=0)
    found = [_nearest(table[:, :4], places)[1] for table in tables]
    # Each group is known by the sum of a random number for each of its places.
    weights = np.random.default_rng(0).integers(1, 2**30, len(places) + 1)
    weights[np.setdiff1d(np.arange(len(weights)), np.intersect1d(*found))] = 0
    sums = []
    for table, own in zip(tables, found, strict=True):
        _, groups = np.unique(table[:, 4], return_inverse=True)
        groups, own = np.divmod(np.unique(groups * len(weights) + own), len(weights))
        sums.append(set(np.bincount(groups, weights[own])) - {0})
    return sums[0] == sums[1]
