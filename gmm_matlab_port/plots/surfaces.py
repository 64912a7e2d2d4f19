"""`fcontour` and `fsurf` of a model's density."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Floats
from ..core.errors import GMMError
from ..toolbox.distribution import gmdistribution
from ..toolbox.inputs import vector_from
from ..toolbox.options import accepts_pairs, choice, whole
from .canvas import column_name, current_axes, extent, label_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_Surface = gmdistribution | Callable[[float, float], Any]


def _grid(f: _Surface, interval: Any, density: int) -> tuple[Floats, Floats, Floats]:
    if not (f.NumVariables == 2 if isinstance(f, gmdistribution) else callable(f)):
        raise GMMError(
            "This plot needs a function of (x, y) or a model of two variables. "
            "Pick two with marginal(gm, [1, 2])."
        )
    if interval is None:
        interval = extent(f.mixture).ravel() if isinstance(f, gmdistribution) else (-5, 5)
    ends = vector_from(interval, "The interval")
    if len(ends) not in (2, 4) or not (ends[::2] < ends[1::2]).all():
        raise GMMError("The interval must be [min, max] or [xmin, xmax, ymin, ymax].")
    size = whole("MeshDensity", density, least=2)
    x, y = np.meshgrid(np.linspace(ends[0], ends[1], size), np.linspace(ends[-2], ends[-1], size))
    points = np.column_stack((x.ravel(), y.ravel()))
    heights = f.pdf(points) if isinstance(f, gmdistribution) else [f(*point) for point in points]
    return x, y, np.reshape(heights, x.shape)


def _name_axes(ax: "Axes", f: _Surface) -> None:
    if isinstance(f, gmdistribution) and not (ax.get_xlabel() or ax.get_ylabel()):
        label_axes(ax, column_name(f.VariableNames, 0), column_name(f.VariableNames, 1))


@accepts_pairs()
def fcontour(
    f: _Surface,
    interval: Any = None,
    *pairs: Any,
    MeshDensity: int = 151,
    LevelList: Any = None,
    LineColor: Any = None,
    LineWidth: float = 1.0,
    Fill: str = "off",
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the contours of a density.

    Parameters
    ----------
    f : gmdistribution with d = 2, or a function of (x, y)
    interval : [min, max] or [xmin, xmax, ymin, ymax], optional
        By default one that holds the model, or [-5, 5] for a function.
    *pairs
        Any of the options below, as 'Name', value.
    MeshDensity, LevelList, LineColor, LineWidth, Fill
        As in MATLAB.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> ax = fcontour(gmdistribution([[1, 2], [-3, -5]], [1, 1]), [-8, 6])
    """
    filled = choice("Fill", Fill, ("on", "off")) == "on"
    grid, ax = _grid(f, interval, MeshDensity), current_axes(ax)
    levels = 8 if LevelList is None else np.sort(vector_from(LevelList, "LevelList"))
    if filled:
        ax.contourf(*grid, levels=levels)
    colour = None if LineColor is None else [LineColor]
    ax.contour(*grid, levels=levels, colors=colour, linewidths=LineWidth, zorder=3)
    _name_axes(ax, f)
    return ax


def _current_3d_axes() -> "Axes":
    import matplotlib.pyplot as plt

    ax = plt.gca()
    if ax.name == "3d":
        return ax
    if ax.has_data() or (place := ax.get_subplotspec()) is None:
        return plt.figure().add_subplot(projection="3d")
    ax.remove()
    return plt.gcf().add_subplot(place, projection="3d")


@accepts_pairs()
def fsurf(
    f: _Surface, interval: Any = None, *pairs: Any, MeshDensity: int = 81, ax: Any = None
) -> "Axes":
    """Draw a density as a surface.

    Parameters
    ----------
    f, interval, *pairs, MeshDensity
        As for `fcontour`.
    ax : Axes3D, optional
        By default the current ones. If those are flat, 3-D ones take their place where they are
        empty, and a new figure opens where they are not.

    Returns
    -------
    Axes3D

    Examples
    --------
    >>> ax = fsurf(gmdistribution([[1, 2], [-3, -5]], [1, 1]))
    """
    grid = _grid(f, interval, MeshDensity)
    ax = _current_3d_axes() if ax is None else ax
    if ax.name != "3d":
        raise GMMError("fsurf needs 3-D axes: figure.add_subplot(projection='3d').")
    ax.plot_surface(*grid, cmap="viridis", rstride=1, cstride=1, antialiased=False)
    _name_axes(ax, f)
    return ax
