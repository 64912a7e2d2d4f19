"""The marks that each of MATLAB's plotting functions draws."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....errors import GMMError
from .marks import Grid, Histogram, Mark, Plot, Shape, curve, dots, grid, image, segments

_LINE_SPEC = re.compile(r"[-:.o+*xsd^v<>ph_|rgbcmykw]{1,4}")
_LINE_STYLE = re.compile(r"--|-\.|-|:")
_COLOUR = re.compile("[rgbcmykw]")
_AUTOMATIC_COLOURS = itertools.count()
_NODES = 31
"""A function of x and y is tried at this many places along each axis."""

Drawing = Iterator[Mark]
"""What one call draws."""


@dataclass(eq=False)
class PlotCall:
    """A call that draws data. The names of its options are in lower case."""

    name: str
    given: list[Any]
    options: dict[str, Any]

    @property
    def arrays(self) -> list[Any]:
        """The arguments up to the first that is no array."""
        return list(itertools.takewhile(_is_array, self.given))

    @property
    def words(self) -> list[str]:
        """The texts among the arguments."""
        return [word for word in self.given if isinstance(word, str)]

    @property
    def colours(self) -> list[str]:
        """The values of the options that give a colour."""
        return [str(value) for name, value in self.options.items() if name.endswith("color")]


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray)


def plot_call(name: str, arguments: list[Any]) -> PlotCall:
    """Split the arguments where the 'Name', value pairs begin."""
    for start in range(len(arguments) % 2, len(arguments) + 1, 2):
        names = arguments[start::2]
        if all(isinstance(word, str) and not _LINE_SPEC.fullmatch(word) for word in names):
            break
    options = dict(zip(map(str.lower, names), arguments[start + 1 :: 2], strict=True))
    return PlotCall(name, arguments[:start], options)


def plot_of(calls: Iterable[PlotCall], place: str) -> Plot:
    """Return what some calls draw. One that is not understood leaves its name as a mark."""
    plot = Plot([], place=place)
    for call in calls:
        marks: list[Mark] = [call.name]
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            marks = list(_READERS[call.name](call, plot)) or marks
        plot.marks += marks
    return plot


def _columns(arrays: list[Any]) -> Iterator[tuple[Any, ...]]:
    """Yield the coordinates of each series: a vector, or a column of a matrix. x may be missing."""
    arrays = [array.reshape(-1, 1) if len(array) == 1 else array for array in arrays]
    if len(arrays) == 1:
        arrays.insert(0, np.arange(1, len(arrays[0]) + 1)[:, None])
    length = min(arrays, key=lambda array: (array.shape[1], -len(array))).shape[0]
    upright = [array if len(array) in (length, 1) else array.T for array in arrays]
    return zip(*(array.T for array in np.broadcast_arrays(*upright)), strict=True)


def series_of(call: PlotCall) -> Iterator[Any]:
    """Yield the coordinates and the spec of each series of ``plot(x, y, spec, x, y, ...)``."""
    count = 3 if call.name in ("plot3", "line") else 2
    waiting = list(call.given)
    while waiting:
        arrays = list(itertools.takewhile(_is_array, waiting[:count]))
        del waiting[: len(arrays)]
        spec = waiting.pop(0) if waiting and not _is_array(waiting[0]) else ""
        for series in _columns(arrays) if arrays[0].size else np.empty((1, 2, 0)):
            yield series, spec


def _lines(call: PlotCall, _: Plot) -> Drawing:
    for series, spec in series_of(call):
        marker = call.options.get("marker", _COLOUR.sub("", _LINE_STYLE.sub("", spec)))
        is_joined = _LINE_STYLE.search(spec) or not marker or "marker" in call.options
        colour = "".join(_COLOUR.findall(spec) + call.colours)
        if call.options.get("linestyle", "-" if is_joined else "none") == "none":
            yield dots(series, (marker, colour or next(_AUTOMATIC_COLOURS)))
        else:
            yield _to_the_edges(curve(*series))


def _to_the_edges(line: Shape) -> Shape:
    """Read ``plot([t t], ylim)``, whose limits are NaN without a figure, as a line across."""
    if len(line) == 3:
        np.copyto(line[:2, :2], [[-np.inf], [np.inf]], where=np.isnan(line[:2, :2]))
    return line


def _scatter(call: PlotCall, _: Plot) -> Drawing:
    count = 3 if call.name == "scatter3" else 2
    colours = call.options.get("cdata", next(iter(call.arrays[count + 1 :]), np.empty(0)))
    words = call.words + call.colours
    has_colour = colours.size or any(_COLOUR.search(word) for word in words if word != "filled")
    if colours.size == call.given[0].size:
        colours = colours.ravel()
    style = "".join(words) if has_colour else next(_AUTOMATIC_COLOURS)
    yield dots(call.given[:count], style, colours if colours.size else 0)


def _gscatter(call: PlotCall, _: Plot) -> Drawing:
    x, y, labels = call.given[:3]
    if labels.dtype.kind == "O" and labels.size != x.size:  # A cell of several variables.
        labels = np.column_stack([np.ravel(variable) for variable in labels.flat])
    rows = labels.reshape(x.size, -1).astype(str)
    is_known = ~np.isin(rows, ("", "nan")).any(axis=1)
    codes = np.unique(rows[is_known], axis=0, return_inverse=True)[1]
    yield dots((x.ravel()[is_known], y.ravel()[is_known]), next(_AUTOMATIC_COLOURS), codes.ravel())


def _bars(call: PlotCall, plot: Plot) -> Drawing:
    arrays = call.arrays[:2]
    if arrays[1:] and arrays[1].size == 1 < arrays[0].size:  # That is the width.
        del arrays[1]
    series = list(_columns(arrays))
    is_horizontal = call.name == "barh"
    base = 0
    for place, (x, heights) in enumerate(series):
        if "stacked" in call.words:
            base = sum(earlier for _, earlier in series[:place])
        elif series[1:]:  # Side by side, where each library has its own spacing.
            plot.scales[int(is_horizontal)] = "order"
            x = x + place * 1e-6 * (np.ptp(x) or 1)
        yield segments(x, base, base + heights, is_horizontal)


def _histogram(call: PlotCall, _: Plot) -> Drawing:
    bins, _, *chosen = call.given
    options = {"numbins" if bins.size == 1 else "binedges": bins for bins in chosen} | call.options
    edges, heights, data = (bins[name].ravel() for name in ("BinEdges", "Values", "Data"))
    yield Histogram(edges, heights, data.astype(float), options)


def _stems(call: PlotCall, _: Plot) -> Drawing:
    for x, y in _columns(call.arrays):
        yield from (segments(x, 0, y), curve([x.min(), x.max()], 0))


def _stairs(call: PlotCall, _: Plot) -> Drawing:
    for x, y in _columns(call.arrays):
        yield curve(np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1])


def _error_bars(call: PlotCall, plot: Plot) -> Drawing:
    arrays = call.arrays
    count = min(len(arrays) - 1, 2)
    [(x, y)] = _columns(arrays[:count])
    below, above = map(np.ravel, (arrays[count:] * 2)[: max(2, len(arrays) - count)])
    yield segments(x, y - below, y + above)
    yield from _lines(
        PlotCall("plot", [x[None], y[None], *call.given[len(arrays) :]], call.options), plot
    )


def _rules(call: PlotCall, _: Plot) -> Drawing:
    yield segments(call.given[0], -np.inf, np.inf, is_horizontal=call.name == "yline")


def _polygons(call: PlotCall, _: Plot) -> Drawing:
    for x, y in _columns(call.arrays[:2]):
        if call.name == "area":
            x = np.r_[x[0], x, x[-1]]
            y = np.r_[0, y, 0]
        yield curve(np.r_[x, x[0]], np.r_[y, y[0]])


def _images(call: PlotCall, _: Plot) -> Drawing:
    has_axes = len(call.arrays) >= 3
    yield image(call.arrays[2 * has_axes])


def _surfaces(call: PlotCall, _: Plot) -> Drawing:
    last = call.arrays[-1]
    has_levels = "contour" in call.name and len(call.arrays) in (2, 4) and last.size > 1
    yield grid(*call.arrays, levels=np.unique(last) if has_levels else None)


def _values_of(function: Callable[..., Any], *coordinates: Any) -> Any:
    """Call a script's function on columns if it takes them, and else on each point."""
    with suppress(GMMError, ValueError):
        values = function(*(np.reshape(c, (-1, 1)) for c in coordinates))
        return values.reshape(coordinates[0].shape)
    return np.vectorize(lambda *point: function(*point).item())(*coordinates)


def _function_curve(call: PlotCall, _: Plot) -> Drawing:
    function, (limits,) = call.given[:2]
    x = np.linspace(limits[0], limits[1], 501)
    yield curve(x, _values_of(function, x))


def _function_grid(call: PlotCall, plot: Plot) -> Drawing:
    function, *given = call.given
    limits = [end for ends in given if _is_array(ends) and ends.size > 1 for end in ends.flat]
    drawn = [shape[:, :2] for shape in plot.all_of(np.ndarray)]
    has_open_range = not (limits and np.isfinite(limits).all())
    if drawn and has_open_range:  # MATLAB takes the limits of the axes.
        points = np.ma.masked_invalid(np.vstack(drawn))
        limits = [*np.column_stack((points.min(axis=0), points.max(axis=0))).flat]
    limits = limits or [-5, 5]
    left, right, bottom, top = (limits * 2)[:4]
    x, y = np.meshgrid(np.linspace(left, right, _NODES), np.linspace(bottom, top, _NODES))
    yield Grid(_values_of(function, x, y), x, y, has_open_range=has_open_range)


_KINDS = {
    "plot plot3 line semilogx semilogy loglog": _lines,
    "scatter scatter3": _scatter,
    "gscatter": _gscatter,
    "bar barh": _bars,
    "histogram": _histogram,
    "stem": _stems,
    "stairs": _stairs,
    "errorbar": _error_bars,
    "xline yline": _rules,
    "fill patch area": _polygons,
    "image imagesc imshow pcolor heatmap": _images,
    "contour contourf contour3 surf surfc mesh meshc": _surfaces,
    "fplot": _function_curve,
    "fcontour fsurf fmesh ezcontour ezcontourf ezsurf ezsurfc ezmesh ezmeshc": _function_grid,
}
_READERS = {name: reader for names, reader in _KINDS.items() for name in names.split()}
