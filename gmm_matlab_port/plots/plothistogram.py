"""`plothistogram`: a model over one column of its data."""

from typing import Any

from ..arguments.columns import column_indices
from ..arguments.options import accepts_pairs, flag
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .canvas import Axes, column_name, current_axes, label_axes
from .layers import draw_histogram, draw_legend, shown_points


@accepts_pairs()
def plothistogram(
    gm: gmdistribution,
    X: Any,
    column: Any = 1,
    *pairs: Any,
    Weights: Any = None,
    Legend: bool = True,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw one column's histogram under the components and their sum.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) or (n,) array_like or DataFrame
    column : name or number from 1, default 1
    *pairs, Weights, Legend, ax
        As for `plotclusters`.

    Returns
    -------
    Axes

    See Also
    --------
    plotclusters, ksdensity

    Examples
    --------
    >>> gm = gmdistribution([[0], [4]], 1)
    >>> ax = plothistogram(gm, gm.random(300))
    """
    points, names = shown_points(gm, X, Weights)
    chosen = column_indices(column, gm.NumVariables, names)
    if len(chosen) != 1:
        raise GMMError("plothistogram shows one column. For several, use plotpairs.")
    ax = current_axes(ax)
    total = draw_histogram(ax, gm.mixture.marginal(chosen), points[:, chosen[0]])
    label_axes(ax, column_name(names, chosen[0]), "density")
    if flag("Legend", Legend):
        draw_legend(ax, "Component", gm.ComponentProportion, total, "-")
    return ax
