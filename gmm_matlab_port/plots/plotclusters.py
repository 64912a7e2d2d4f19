"""`plotclusters`: a model over two columns of its data."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arguments.columns import column_indices, names_of
from ..core.mixture import Mixture
from ..core.scores import score
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .canvas import current_axes, label_axes
from .layers import add_legend, axis_name, draw_pair, point_colours, shown_points

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CONTOUR_MASSES = np.array([0.99, 0.9, 0.7, 0.4])


def _draw_contours(ax: "Axes", pair: Mixture) -> None:
    """Draw the contours that enclose set shares of the probability."""
    x, y = np.meshgrid(*(np.linspace(*ends, 200) for ends in (ax.get_xlim(), ax.get_ylim())))
    heights = score(pair, np.column_stack((x.ravel(), y.ravel()))).log_densities.reshape(x.shape)
    draws = score(pair, pair.sample(4000, np.random.default_rng(0))[0]).log_densities
    levels = np.quantile(draws, 1 - _CONTOUR_MASSES)
    ax.contour(x, y, heights, levels, colors="0.55", linewidths=0.6, linestyles="solid", zorder=0)


def plotclusters(
    gm: gmdistribution, X: Any, columns: Any = (1, 2), *, ax: "Axes | None" = None
) -> "Axes":
    """Draw the rows by cluster, with 95% ellipses and density contours. Uncertain rows are faded.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        Of more than 20,000 rows, a sample is drawn.
    columns : two names or numbers from 1, default (1, 2)
    ax : Axes, optional

    Returns
    -------
    Axes

    See Also
    --------
    plotpairs, plothistogram, gscatter

    Examples
    --------
    >>> gm = gmdistribution([[0, 0], [3, 3]], np.eye(2))
    >>> ax = plotclusters(gm, gm.random(300))
    """
    points = shown_points(gm, X)
    if gm.NumVariables == 1 or np.size(columns) != 2:
        raise GMMError("plotclusters shows two columns. For one, use plothistogram.")
    chosen = column_indices(columns, gm.NumVariables, gm.VariableNames or names_of(X))
    ax, pair = current_axes(ax), gm.mixture.marginal(chosen)
    draw_pair(ax, pair, points[:, chosen], point_colours(gm.mixture, points), size=14)
    _draw_contours(ax, pair)
    label_axes(ax, *(axis_name(gm, X, j) for j in chosen))
    add_legend(ax, gm)
    return ax
