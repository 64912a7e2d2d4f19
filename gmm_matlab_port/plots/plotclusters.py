"""`plotclusters`: a model over two columns of its data."""

from typing import Any

import numpy as np

from ..arguments.columns import column_indices, points_from
from ..arguments.options import accepts_pairs, flag, whole
from ..core.arrays import Ints
from ..core.inference.merging import merge_overlapping
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .canvas import Axes, column_name, current_axes, label_axes
from .layers import Clusters, draw_ellipses, draw_legend, draw_points, shown_points

_CONTOUR_MASSES = np.array([0.99, 0.9, 0.7, 0.4])


def _draw_contours(ax: "Axes", pair: Mixture) -> None:
    """Draw the contours that enclose set shares of the probability."""
    x, y = np.meshgrid(*(np.linspace(*ends, 200) for ends in (ax.get_xlim(), ax.get_ylim())))
    heights = score(pair, np.column_stack((x.ravel(), y.ravel()))).log_densities.reshape(x.shape)
    draws = score(pair, pair.sample(4000, np.random.default_rng(0))[0]).log_densities
    levels = np.quantile(draws, 1 - _CONTOUR_MASSES)
    ax.contour(x, y, heights, levels, colors="0.65", linewidths=0.5, linestyles="solid", zorder=0)


def _merged(gm: gmdistribution, X: Any, count: int | None) -> Ints:
    """Return each component's cluster, as `mergecomponents` finds them."""
    if count is not None and (count := whole("NumClusters", count)) > gm.NumComponents:
        raise GMMError(f"NumClusters can be at most {gm.NumComponents}, the number of components.")
    rows = np.asarray(points_from(X, gm.NumVariables, gm.VariableNames), np.float64)
    return merge_overlapping(gm.mixture, rows[~np.isnan(rows).all(axis=1)], count)


@accepts_pairs()
def plotclusters(
    gm: gmdistribution,
    X: Any,
    columns: Any = (1, 2),
    *pairs: Any,
    Weights: Any = None,
    Merge: bool = False,
    NumClusters: int | None = None,
    Ellipses: bool = True,
    Contours: bool = True,
    Legend: bool = True,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the rows by cluster, with 95% ellipses and density contours. Uncertain rows are faded.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        Of more than 20,000 rows, a sample is drawn.
    columns : two names or numbers from 1, default (1, 2)
    *pairs : 'Name', value, ...
    Weights : (n,) array_like, optional
    Merge : bool, default False
        Draw components that overlap as one cluster, as `mergecomponents` joins them.
    NumClusters : int, optional
        Merge into so many clusters.
    Ellipses, Contours, Legend : bool, default True
    ax : Axes, optional

    Returns
    -------
    Axes

    See Also
    --------
    plotpairs, plothistogram, gscatter, mergecomponents

    Examples
    --------
    >>> gm = gmdistribution([[0, 0], [3, 3]], np.eye(2))
    >>> ax = plotclusters(gm, gm.random(300))
    """
    points, names = shown_points(gm, X, Weights)
    if gm.NumVariables == 1 or np.size(columns) != 2:
        raise GMMError("plotclusters shows two columns. For one, use plothistogram.")
    chosen = column_indices(columns, gm.NumVariables, names)
    is_merged = flag("Merge", Merge) or NumClusters is not None
    clusters = Clusters.of(gm, points, _merged(gm, X, NumClusters) if is_merged else None)
    ax = current_axes(ax)
    pair = gm.mixture.marginal(chosen)
    outliers = draw_points(ax, points[:, chosen], clusters, size=16)
    if flag("Ellipses", Ellipses):
        draw_ellipses(ax, pair, clusters.groups)
    if flag("Contours", Contours):
        _draw_contours(ax, pair)
    label_axes(ax, *(column_name(names, j) for j in chosen))
    if flag("Legend", Legend):
        shares = np.bincount(clusters.groups, pair.weights)
        draw_legend(ax, "Cluster" if is_merged else "Component", shares, outliers)
    return ax
