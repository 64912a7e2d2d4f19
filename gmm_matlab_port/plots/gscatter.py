"""`gscatter`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import vector_from
from ..arguments.labels import groups_from
from ..arguments.options import choice
from .canvas import colours, current_axes, label_axes, literal_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def gscatter(
    x: ArrayLike,
    y: ArrayLike,
    g: ArrayLike,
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
        Coordinates and groups. A point without a group is left out.
    clr, sym, siz : optional
        Colours ('rgb', or rows of RGB), markers ('+ox') and sizes. Each repeats as needed.
    doleg : {'on', 'off'}
    xnam, ynam : str
    ax : Axes, optional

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
    across = vector_from(x, "x", finite=False)
    up = vector_from(y, "y", len(across), finite=False)
    codes, levels = groups_from(g, "g", len(across))
    with_legend = choice("doleg", doleg, ("on", "off")) == "on"
    palette = colours(len(levels)) if clr is None or len(clr) == 0 else clr
    markers, sizes = sym or ".", np.ravel(6 if siz is None or np.size(siz) == 0 else siz)
    ax, lines = current_axes(ax), []
    for c, level in enumerate(levels):
        marker = markers[c % len(markers)]
        lines += ax.plot(
            across[codes == c],
            up[codes == c],
            linestyle="none",
            color=palette[c % len(palette)],
            marker=marker,
            markersize=sizes[c % len(sizes)],
            fillstyle="full" if marker == "." else "none",
            label=f"{level:g}" if isinstance(level, float) else str(level),
        )
    if xnam or ynam:
        label_axes(ax, xnam, ynam)
    if with_legend:
        for text in ax.legend(lines, [str(line.get_label()) for line in lines]).get_texts():
            text.set(**literal_text())
    return ax
