"""`plotpairs`: a model over every pair of columns."""

from typing import Any

import numpy as np

from ..arguments.columns import column_indices
from ..arguments.options import accepts_pairs, flag
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .canvas import column_name, label_axes
from .layers import Clusters, draw_ellipses, draw_histogram, draw_legend, draw_points, shown_points

_MOST_PAIRED = 6


@accepts_pairs()
def plotpairs(
    gm: gmdistribution,
    X: Any,
    columns: Any = None,
    *pairs: Any,
    Weights: Any = None,
    Ellipses: bool = True,
    Legend: bool = True,
    ax: Any = None,
) -> Any:
    """Draw every pair of columns, with histograms on the diagonal.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
    columns : m names or numbers from 1, optional
        By default the first six.
    *pairs, Weights, Ellipses, Legend
        As for `plotclusters`.
    ax : (m, m) array of Axes, optional

    Returns
    -------
    (m, m) ndarray of Axes

    See Also
    --------
    plotclusters

    Examples
    --------
    >>> gm = gmdistribution([[0, 0, 0], [3, 3, 3]], np.eye(3))
    >>> plotpairs(gm, gm.random(200)).shape
    (3, 3)
    """
    import matplotlib.pyplot as plt

    points, names = shown_points(gm, X, Weights)
    d = gm.NumVariables
    wanted = range(1, min(d, _MOST_PAIRED) + 1) if columns is None else columns
    chosen = column_indices(wanted, d, names)
    m = len(chosen)
    if ax is None:
        size = (1.8 + 1.9 * m, 1 + 1.9 * m)
        figure, ax = plt.subplots(
            m, m, figsize=size, sharex="col", squeeze=False, layout="constrained"
        )
        if columns is None and d > m:
            figure.suptitle(f"The first {m} of {d} columns")
    if np.shape(ax) != (m, m):
        raise GMMError(f"ax must be a {m}-by-{m} array of axes, as plt.subplots({m}, {m}) gives.")
    clusters = Clusters.of(gm, points)
    outliers = []
    for (row, place), cell in np.ndenumerate(ax):
        pair = chosen[[place, row]]
        if row == place:
            draw_histogram(cell, gm.mixture.marginal(pair[:1]), points[:, pair[0]])
            cell.set_yticks([])
        else:
            outliers = draw_points(cell, points[:, pair], clusters, size=9)
            if flag("Ellipses", Ellipses):
                draw_ellipses(cell, gm.mixture.marginal(pair), clusters.groups)
        across, up = (column_name(names, j) for j in pair)
        label_axes(cell, across if row == m - 1 else "", up if place == 0 else "")
    if flag("Legend", Legend):
        draw_legend(ax[0][-1], "Component", gm.ComponentProportion, outliers)
    return ax
