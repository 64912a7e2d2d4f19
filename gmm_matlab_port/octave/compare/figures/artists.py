"""The figures of a Python script, from Matplotlib's artists. Importing this loads Matplotlib."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from itertools import takewhile
from typing import Any

import numpy as np
from matplotlib import collections, colors, pyplot, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from mpl_toolkits.mplot3d import Axes3D

from .marks import Histogram, Mark, Plot, curve, dots, grid, image, segments

_ALONG_A_BEZIER_CURVE = np.linspace(0, 1, 17)


def _contours(result: Any, *given: Any) -> list[Mark]:
    return [grid(*takewhile(np.ndim, given), levels=getattr(result, "levels", None))]


def _bars(result: Any, *_: Any) -> list[Mark]:
    is_horizontal = result.orientation == "horizontal"
    boxes = np.array([bar.get_bbox().get_points() for bar in result])
    x, (low, high) = boxes.T[:: -1 if is_horizontal else 1]
    return [segments(x.mean(axis=0), low, high, is_horizontal)]


def _histograms(result: Any, *_: Any) -> list[Mark]:
    heights, edges, _ = result
    return [Histogram(edges, row) for row in np.atleast_2d(heights)]


# The artists of these methods do not keep what they were given.
_READERS = {
    (Axes, "contour"): _contours,
    (Axes, "contourf"): _contours,
    (Axes3D, "plot_surface"): _contours,
    (Axes3D, "plot_wireframe"): _contours,
    (Axes, "bar"): _bars,
    (Axes, "hist"): _histograms,
}


def _after(owner: type, name: str, action: Callable[..., None]) -> None:
    """Have an action get the object, the result and the arguments of each call of a method."""
    method = getattr(owner, name)

    @wraps(method)
    def watched(instance: Any, *given: Any, **options: Any) -> Any:
        before = set(_artists(instance)) if isinstance(instance, Axes) else None
        result = method(instance, *given, **options)
        action(instance, before, result, *given)
        return result

    setattr(owner, name, watched)


def _artists(ax: Axes) -> list[Any]:
    return [*ax.lines, *ax.collections, *ax.patches, *ax.images]


def _position(ax: Axes) -> tuple[float, float]:
    """Return where axes are: from the top, and then from the left."""
    if (place := ax.get_subplotspec()) is None:
        return 1, 0
    rows, columns, first, _ = place.get_topmost_subplotspec().get_geometry()
    row, column = divmod(first, columns)
    return row / rows, column / columns


class Figures:
    """Watches Matplotlib from now on, for the rest of this process."""

    def __init__(self) -> None:
        self._shown: dict[Figure, dict[tuple[Any, ...], Plot]] = {}
        self._known: dict[Any, list[Mark]] = {}
        _after(Figure, "__init__", lambda figure, *_: self._shown.update({figure: {}}))
        _after(Figure, "savefig", lambda figure, *_: self._keep_shown(figure))
        for (owner, name), reader in _READERS.items():
            _after(owner, name, partial(self._remember, reader))
        vars(pyplot).update(show=_show, pause=lambda _: None)

    def _remember(
        self, reader: Callable[..., list[Mark]], ax: Axes, before: set[Any], *call: Any
    ) -> None:
        new = [artist for artist in _artists(ax) if artist not in before]
        with suppress(Exception):  # Its artists then count as a kind that is not read.
            self._known |= {artist: [] for artist in new} | {new[0]: reader(*call)}

    def plots(self) -> list[Plot]:
        """Return each pair of axes with data in it, when it was saved and at the end."""
        for figure in self._shown:
            self._keep_shown(figure)
        return [plot for shown in self._shown.values() for plot in shown.values()]

    def _keep_shown(self, figure: Figure) -> None:
        for ax in sorted(figure.axes, key=_position):
            if ax.get_label() != "<colorbar>" and (artists := tuple(_artists(ax))):
                marks = [mark for artist in artists for mark in self._marks(ax, artist)]
                self._shown.setdefault(figure, {})[artists] = Plot(marks, _scales(ax))

    def _marks(self, ax: Axes, artist: Any) -> list[Mark]:
        with suppress(Exception):
            return self._known[artist] if artist in self._known else _read(ax, artist)
        return [type(artist).__name__]


def _show(*_: Any, block: bool | None = None) -> None:
    """Do as the user would, who closes the windows so that the script goes on."""
    if block is not False and not pyplot.isinteractive():
        pyplot.close("all")


def _scales(ax: Axes) -> dict[int, str]:
    scales = {}
    for place, axis in enumerate((ax.xaxis, ax.yaxis)):
        has_names = not isinstance(axis.get_major_formatter(), ticker.ScalarFormatter)
        across = ("vertical", "horizontal")[place]
        has_bars = any(getattr(bars, "orientation", "") == across for bars in ax.containers)
        if axis.get_scale() == "log":
            scales[place] = "log"
        elif has_names and has_bars:
            scales[place] = "order"
    return scales


def _read(ax: Axes, artist: Any) -> list[Mark]:
    match artist:
        case Line2D():
            return [_line(ax, artist)]
        case collections.PathCollection():
            return [_scatter(artist)]
        case AxesImage() | collections.QuadMesh():
            return [image(artist.get_array())]
        case Patch():
            path: Any = artist.get_patch_transform().transform_path(artist.get_path())
            pieces = [piece(_ALONG_A_BEZIER_CURVE) for piece, _ in path.iter_bezier()]
            return [curve(*np.vstack(pieces).T)]
        case collections.LineCollection() | collections.PolyCollection():
            return [curve(*np.transpose(path.vertices)) for path in artist.get_paths()]
    return [type(artist).__name__]


def _line(ax: Axes, line: Any) -> Mark:
    is_solid = hasattr(line, "get_data_3d")
    coordinates = np.array(line.get_data_3d() if is_solid else line.get_path().vertices.T, float)
    is_in_data = line.get_transform().contains_branch_seperately(ax.transData)
    for axis in np.flatnonzero(np.logical_not(is_in_data)):  # As with axvline.
        coordinates[axis] = -np.inf, np.inf
    if line.get_linestyle() != "None":
        return curve(*coordinates)
    shades = map(colors.to_rgba, (line.get_markerfacecolor(), line.get_markeredgecolor()))
    return dots(coordinates, (str(line.get_marker()), *shades))


def _scatter(points: Any) -> Mark:
    coordinates = getattr(points, "_offsets3d", points.get_offsets().T)
    shades = points.get_array()
    if shades is None:
        # Through the base class, since in three dimensions the colours are sorted by depth.
        shades = collections.Collection.get_facecolor(points)
        shades = shades if len(shades) else collections.Collection.get_edgecolor(points)
    marker = points.get_paths()[0].vertices.tobytes()
    return dots([np.ma.filled(column, np.nan) for column in coordinates], marker, shades)
