"""A density as contours or a surface: `fcontour`, `fsurf` and their older forms."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ..arguments.arrays import vector_from
from ..arguments.options import accepts_pairs, choice, whole
from ..core.arrays import Floats
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .canvas import Axes, accepts_leading_axes, column_name, current_axes, extent, label_axes

Surface = gmdistribution | Callable[[float, float], Any]

_STYLES = ("-", "--", ":", "-.")


@accepts_leading_axes
@accepts_pairs()
def fcontour(
    f: Surface,
    interval: Any = None,
    LineSpec: str = "",
    *pairs: Any,
    MeshDensity: int = 151,
    LevelList: Any = None,
    LineColor: Any = None,
    LineStyle: str = "-",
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
    LineSpec : str, optional
        A style and a colour, such as '--r'.
    *pairs : 'Name', value, ...
    MeshDensity, LevelList, LineColor, LineStyle, LineWidth, Fill
        As in MATLAB.
    ax : Axes, optional
        May also be the first argument.

    Returns
    -------
    Axes

    See Also
    --------
    fsurf, plotclusters

    Examples
    --------
    >>> ax = fcontour(gmdistribution([[1, 2], [-3, -5]], [1, 1]), [-8, 6])
    """
    if isinstance(interval, str):
        LineSpec = interval
        interval = None
    for part in filter(None, re.split("([rgbcmykw])", LineSpec)):
        if part in _STYLES:
            LineStyle = part
        elif part in "rgbcmykw":
            LineColor = part
        else:
            raise GMMError(
                f"{LineSpec!r} is neither a line such as '--r' nor an option with a value."
            )
    style = choice("LineStyle", LineStyle, _STYLES)
    filled = choice("Fill", Fill, ("on", "off")) == "on"
    grid = _height_grid(f, interval, MeshDensity)
    ax = current_axes(ax)
    levels = 8 if LevelList is None else np.sort(vector_from(LevelList, "LevelList"))
    if filled:
        ax.contourf(*grid, levels=levels)
    colour = None if LineColor is None or np.array_equal(LineColor, "flat") else [LineColor]
    ax.contour(
        *grid, levels=levels, colors=colour, linestyles=style, linewidths=LineWidth, zorder=3
    )
    _name_axes(ax, f)
    return ax


@accepts_leading_axes
@accepts_pairs()
def fsurf(
    f: Surface, interval: Any = None, *pairs: Any, MeshDensity: int = 81, ax: Any = None
) -> "Axes":
    """Draw a density as a surface.

    Parameters
    ----------
    f, interval, *pairs, MeshDensity
        As for `fcontour`.
    ax : Axes3D, optional
        By default the current ones. If those are flat, 3-D ones take their place where they are
        empty, and a new figure opens where they are not. May also be the first argument.

    Returns
    -------
    Axes3D

    See Also
    --------
    fcontour

    Examples
    --------
    >>> ax = fsurf(gmdistribution([[1, 2], [-3, -5]], [1, 1]))
    """
    grid = _height_grid(f, interval, MeshDensity)
    ax = _current_3d_axes() if ax is None else ax
    if ax.name != "3d":
        raise GMMError("fsurf needs 3-D axes: figure.add_subplot(projection='3d').")
    ax.plot_surface(*grid, cmap="viridis", rstride=1, cstride=1, antialiased=False)
    _name_axes(ax, f)
    return ax


@accepts_leading_axes
def ezcontour(f: Surface, *domain: Any, ax: "Axes | None" = None) -> "Axes":
    """Draw the contours of a function or a density, as older scripts do.

    Parameters
    ----------
    f : gmdistribution with d = 2, or a function of (x, y)
    *domain
        [min, max], [xmin, xmax, ymin, ymax], or [xmin, xmax] and [ymin, ymax]; then the number
        of points along each axis. By default -2 pi to 2 pi, and 60.
    ax : Axes, optional
        May also be the first argument.

    Returns
    -------
    Axes

    See Also
    --------
    fcontour

    Examples
    --------
    >>> gm = gmdistribution([[1, 2], [-3, -5]], [1, 1])
    >>> ax = ezcontour(lambda x, y: pdf(gm, [x, y]), [-8, 6], [-8, 6])
    """
    interval, density = _easy_arguments(domain)
    return fcontour(f, interval, MeshDensity=density, ax=ax)


@accepts_leading_axes
def ezsurf(f: Surface, *domain: Any, ax: "Axes | None" = None) -> "Axes":
    """Draw a function or a density as a surface, as older scripts do.

    Parameters
    ----------
    f : gmdistribution with d = 2, or a function of (x, y)
    *domain
        [min, max], [xmin, xmax, ymin, ymax], or [xmin, xmax] and [ymin, ymax]; then the number
        of points along each axis. By default -2 pi to 2 pi, and 60.
    ax : Axes3D, optional
        May also be the first argument.

    Returns
    -------
    Axes3D

    See Also
    --------
    fsurf

    Examples
    --------
    >>> gm = gmdistribution([[1, 2], [-3, -5]], [1, 1])
    >>> ax = ezsurf(lambda x, y: pdf(gm, [x, y]), [-8, 6], [-8, 6])
    """
    interval, density = _easy_arguments(domain)
    return fsurf(f, interval, MeshDensity=density, ax=ax)


def _height_grid(f: Surface, interval: Any, density: int) -> tuple[Floats, Floats, Floats]:
    """Return x, y and the height at each point of a square mesh."""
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


def _easy_arguments(given: tuple[Any, ...]) -> tuple[Floats, Any]:
    """Return the interval and the mesh density from the arguments of `ezcontour` and `ezsurf`."""
    if words := [item for item in given if isinstance(item, str)]:
        raise GMMError(f"{words[0]!r} is not supported here. Give an interval and a mesh size.")
    density = 60
    if given and np.size(given[-1]) == 1:
        density = given[-1]
        given = given[:-1]
    ends = [end for item in given for end in vector_from(item, "The interval")]
    return np.array(ends or [-2 * np.pi, 2 * np.pi]), density


def _name_axes(ax: "Axes", f: Surface) -> None:
    """Label the axes with a model's variables, unless they have labels."""
    if isinstance(f, gmdistribution) and not (ax.get_xlabel() or ax.get_ylabel()):
        label_axes(ax, column_name(f.VariableNames, 0), column_name(f.VariableNames, 1))


def _current_3d_axes() -> "Axes":
    import matplotlib.pyplot as plt

    ax = plt.gca()
    if ax.name == "3d":
        return ax
    if ax.has_data() or (place := ax.get_subplotspec()) is None:
        return plt.figure().add_subplot(projection="3d")
    ax.remove()
    return plt.gcf().add_subplot(place, projection="3d")
