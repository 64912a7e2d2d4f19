"""`gscatter`."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import is_absent, require_same_row_order, vector_from
from ..arguments.labels import groups_from
from ..arguments.options import choice, is_omitted
from ..errors import GMMError
from .canvas import Axes, accepts_leading_axes, colours, current_axes, label_axes, literal_text

# Where Matplotlib draws another shape for MATLAB's letter.
_MARKERS: dict[str, Any] = {"*": (8, 2, 0), "d": "D", "p": "*", "h": (6, 1, 0)}


def _palette(clr: Any, count: int) -> Any:
    from matplotlib.colors import to_rgba_array

    if clr is None or len(clr) == 0:
        return colours(count)
    are_letters = isinstance(clr, str) and set(clr) <= set("rgbcmykw")
    try:
        return to_rgba_array(list(clr) if are_letters else clr)
    except ValueError:
        raise GMMError(
            f"clr cannot be {clr!r}. Give letters as in 'rb', names as in ['red', 'blue'], or rows "
            "of RGB values from 0 to 1."
        ) from None


@accepts_leading_axes
def gscatter(
    x: ArrayLike,
    y: ArrayLike,
    g: Any = None,
    clr: Any = None,
    sym: Sequence[str] | None = None,
    siz: Any = None,
    doleg: str = "on",
    xnam: str = "",
    ynam: str = "",
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a scatter plot by group.

    Parameters
    ----------
    x, y, g : (n,) array_like
        Coordinates and groups. A point whose label is missing is left out. Without `g`, all
        points are one group, and there is no legend.
    clr, sym, siz : optional
        Colours (letters as in 'rb', names, or rows of RGB), markers ('+ox') and sizes. Each
        repeats as needed.
    doleg : {'on', 'off'}
    xnam, ynam : str
    ax : Axes, optional
        May also be the first argument.

    Returns
    -------
    Axes

    See Also
    --------
    plotclusters

    Examples
    --------
    >>> len(gscatter([1, 2, 3], [1, 4, 9], ["a", "b", "a"], "rb", "+o").lines)
    2
    """
    from matplotlib.markers import MarkerStyle

    across = vector_from(x, "x", finite=False)
    up = vector_from(y, "y", len(across), finite=False)
    has_groups = not is_omitted(g)
    require_same_row_order(x, g, "x and g")
    codes, levels = groups_from(g if has_groups else np.ones(len(across)), "g", len(across))
    with_legend = choice("doleg", doleg or "on", ("on", "off")) == "on" and has_groups
    palette = _palette(clr, len(levels))
    sizes = np.ravel(6 if is_absent(siz, "siz") else siz)
    markers = ["."] if sym is None or len(sym) == 0 else sym
    for marker in markers:
        if marker not in MarkerStyle.markers:
            raise GMMError(f"{marker!r} in sym is no marker. Give one letter each, as in '+ox'.")
    ax = current_axes(ax)
    lines = []
    looks = zip(levels, cycle(palette), cycle(markers), cycle(sizes))
    for c, (level, colour, marker, size) in enumerate(looks):
        lines += ax.plot(
            across[codes == c],
            up[codes == c],
            linestyle="none",
            color=colour,
            marker=_MARKERS.get(marker, marker),
            markersize=size,
            fillstyle="full" if marker == "." else "none",
            label=f"{level:g}" if isinstance(level, float) else str(level),
        )
    if xnam or ynam:
        label_axes(ax, xnam, ynam)
    if with_legend:
        for text in ax.legend(lines, [str(line.get_label()) for line in lines]).get_texts():
            text.set(**literal_text())
    return ax
