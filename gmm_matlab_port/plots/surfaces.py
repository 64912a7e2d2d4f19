"""The grid of heights under the contour and surface plots."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arguments.arrays import vector_from
from ..arguments.options import whole
from ..core.arrays import Floats
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .canvas import column_name, extent, label_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


Surface = gmdistribution | Callable[[float, float], Any]


def height_grid(f: Surface, interval: Any, density: int) -> tuple[Floats, Floats, Floats]:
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


def easy_arguments(given: tuple[Any, ...]) -> tuple[Floats, Any]:
    """Return the interval and the mesh density from the arguments of `ezcontour` and `ezsurf`."""
    if words := [item for item in given if isinstance(item, str)]:
        raise GMMError(f"{words[0]!r} is not supported here. Give an interval and a mesh size.")
    density = 60
    if given and np.size(given[-1]) == 1:
        density, given = given[-1], given[:-1]
    ends = [end for item in given for end in vector_from(item, "The interval")]
    return np.array(ends or [-2 * np.pi, 2 * np.pi]), density


def name_axes(ax: "Axes", f: Surface) -> None:
    """Label the axes with a model's variables, unless they have labels."""
    if isinstance(f, gmdistribution) and not (ax.get_xlabel() or ax.get_ylabel()):
        label_axes(ax, column_name(f.VariableNames, 0), column_name(f.VariableNames, 1))
