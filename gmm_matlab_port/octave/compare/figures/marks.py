"""What one pair of axes shows, in a form that both languages have."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ....core.arrays import Floats

NEAR = 1 / 500
"""Of the range of the axes: about one pixel."""

Shape = Floats
"""Points or curves, as (n, 5): x, y, z, a continuous colour, and a point's group or else NaN.

A row of NaN ends a curve, and an infinite coordinate is the edge of the axes.
"""


class Grid(NamedTuple):
    """An image, a surface, or the heights behind contours."""

    values: Floats
    x: Floats | None = None
    y: Floats | None = None
    levels: Floats | None = None
    has_open_range: bool = False
    """Whether the script gave a function and no limits."""


class Histogram(NamedTuple):
    """The bars of a histogram. The reference's has the data, and what the script chose."""

    edges: Floats
    heights: Floats
    data: Floats | None = None
    options: dict[str, Any] | None = None


Mark: TypeAlias = Shape | Grid | Histogram | str
"""A text names a kind that cannot be read."""


@dataclass
class Plot:
    """The marks of one pair of axes. The scale of x or y may be 'log', or 'order' for names."""

    marks: list[Mark]
    scales: dict[int, str] = field(default_factory=dict)
    place: str = ""

    def all_of(self, kind: type) -> list[Any]:
        """Return the marks of one kind."""
        return [mark for mark in self.marks if isinstance(mark, kind)]


def curve(*coordinates: Any) -> Shape:
    """Return the curve through some x and y, or x, y and z."""
    columns = np.broadcast_arrays(*map(np.ravel, coordinates))
    shape = np.zeros((len(columns[0]) + 1, 5))
    np.copyto(shape.T[: len(columns), :-1], columns)
    shape[-1] = shape[:, 4] = np.nan
    return shape


def dots(coordinates: Any, style: Hashable, colours: Any = 0) -> Shape:
    """Return points of one style. `colours` is a number, or a row of RGB, for each or for all."""
    shape = curve(*coordinates)
    colours = np.asarray(colours, float)
    if colours.ndim == 2:
        colours = np.round(255 * colours[:, :3]) @ [1, 256, 256**2]
    shape[:-1, 4] = hash(style) % 2**50
    is_continuous = np.any(colours % 1 > 0)
    shape[:-1, 3 if is_continuous else 4] += colours
    return shape


def segments(x: Any, low: Any, high: Any, is_horizontal: bool = False) -> Shape:
    """Return an upright line at each x, as for a bar or a stem."""
    x, low, high = np.broadcast_arrays(*map(np.ravel, (x, low, high)))
    ends = np.column_stack((low, high, np.full(len(x), np.nan)))
    ends[np.isfinite(low) != np.isfinite(high)] = np.nan  # A bar of no known height is not drawn.
    coordinates = (np.repeat(x, 3), ends)
    return curve(*coordinates[:: -1 if is_horizontal else 1])


def grid(*arrays: Any, levels: Any = None) -> Grid:
    """Return the grid of a call that begins with z, or with x, y and z. x is along its rows."""
    leading = arrays[:3] if arrays[2:] else arrays[:1]
    filled: list[Any] = [np.ma.asarray(array, float).filled(np.nan) for array in leading]
    *axes, values = filled
    if not axes:
        return Grid(values, levels=levels)
    x, y = map(np.squeeze, axes)
    if x.ndim == 2 and not np.ptp(x[0]):  # As ndgrid gives it.
        x = x.T
        y = y.T
        values = values.T
    if x.ndim == 1:
        x, y = np.meshgrid(x, y)
    return Grid(values, x, y, levels)


def image(pixels: Any) -> Grid:
    """Return an image, with any colours from 0 to 1."""
    if np.ndim(pixels) == 3:
        pixels = pixels[..., :3] / (255 if pixels.dtype.kind in "iu" else 1)
    return grid(pixels)
