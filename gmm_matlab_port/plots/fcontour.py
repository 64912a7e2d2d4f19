"""`fcontour`: the contours of a density."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arguments.arrays import vector_from
from ..arguments.options import accepts_pairs, choice
from ..errors import GMMError
from .canvas import current_axes
from .leading_axes import accepts_leading_axes
from .surfaces import Surface, height_grid, name_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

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
    *pairs
        Any of the options below, as 'Name', value.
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
        interval, LineSpec = None, interval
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
    grid, ax = height_grid(f, interval, MeshDensity), current_axes(ax)
    levels = 8 if LevelList is None else np.sort(vector_from(LevelList, "LevelList"))
    if filled:
        ax.contourf(*grid, levels=levels)
    colour = None if LineColor is None or np.array_equal(LineColor, "flat") else [LineColor]
    ax.contour(
        *grid, levels=levels, colors=colour, linestyles=style, linewidths=LineWidth, zorder=3
    )
    name_axes(ax, f)
    return ax
