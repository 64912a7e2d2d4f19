"""A model drawn over its data."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Floats
from ..core.errors import GMMError
from ..core.mixture import Mixture
from ..core.scores import score
from ..toolbox.distribution import gmdistribution, model_from
from ..toolbox.inputs import column_indices, names_of, points_from
from .canvas import (
    colours,
    column_name,
    current_axes,
    ellipses,
    extent,
    label_axes,
    literal_text,
    thinned,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PAIRED = 6
_MOST_IN_LEGEND = 10
_CONTOUR_MASSES = np.array([0.99, 0.9, 0.7, 0.4])


def _points(gm: gmdistribution, X: Any) -> Floats:
    points = points_from(X, model_from(gm).NumVariables, gm.VariableNames)
    return np.asarray(points[thinned(len(points))], np.float64)


def _name(gm: gmdistribution, X: Any, column: int) -> str:
    return column_name(gm.VariableNames or names_of(X), column)


def _point_colours(mixture: Mixture, points: Floats) -> Floats:
    """Return each row's component colour, fading as its posterior falls towards a half."""
    scores = score(mixture, points, posteriors=True)
    rgba = colours(mixture.n_components)[scores.labels]
    rgba[:, 3] = np.interp(scores.posteriors.max(axis=1), (0.5, 1.0), (0.1, 0.85))
    return rgba


def _draw_pair(ax: "Axes", pair: Mixture, points: Floats, rgba: Floats, size: float) -> None:
    ax.scatter(points[:, 0], points[:, 1], s=size, c=rgba, linewidths=0)
    for c, (outline, colour) in enumerate(
        zip(ellipses(pair), colours(len(pair.weights)), strict=True)
    ):
        ax.plot(*outline, color=colour, linewidth=1.4, label=f"{c + 1} ({pair.weights[c]:.0%})")


def _draw_contours(ax: "Axes", pair: Mixture) -> None:
    """Draw the contours that enclose set shares of the probability."""
    x, y = np.meshgrid(*(np.linspace(*ends, 200) for ends in (ax.get_xlim(), ax.get_ylim())))
    heights = score(pair, np.column_stack((x.ravel(), y.ravel()))).log_densities.reshape(x.shape)
    draws = score(pair, pair.sample(4000, np.random.default_rng(0))[0]).log_densities
    levels = np.quantile(draws, 1 - _CONTOUR_MASSES)
    ax.contour(x, y, heights, levels, colors="0.55", linewidths=0.6, linestyles="solid", zorder=0)


def _draw_histogram(ax: "Axes", line: Mixture, values: Floats) -> None:
    values = values[~np.isnan(values)]
    ax.hist(values, _bin_edges(values).tolist(), density=True, color="0.85")
    low, high = extent(line)[0]
    # Every component gets points of its own, so that a narrow one is not missed.
    own = line.means + np.sqrt(line.variances) * np.linspace(-4, 4, 81)
    grid = np.union1d(np.linspace(low, high, 300), own.clip(low, high))
    scores = score(line, grid[:, None], posteriors=True)
    density = np.exp(scores.log_densities)
    for c, colour in enumerate(colours(line.n_components)):
        label = f"{c + 1} ({line.weights[c]:.0%})"
        ax.plot(grid, density * scores.posteriors[:, c], color=colour, label=label)
    ax.plot(grid, density, "k--", linewidth=1, label="mixture")


def _bin_edges(values: Floats) -> Floats:
    """Return bins; on rounded data each spans whole steps, or some would hold one more."""
    levels, count = np.unique(values), int(np.clip(2 * len(values) ** 0.4, 10, 80))
    if len(levels) < 2:
        return np.histogram_bin_edges(values, 1)
    step = np.diff(levels).min()
    width = step * np.ceil(np.ptp(levels) / count / step)
    return np.arange(levels[0] - step / 2, levels[-1] + width, width)


def _legend(ax: "Axes", gm: gmdistribution) -> None:
    if gm.NumComponents <= _MOST_IN_LEGEND:
        ax.legend(title="Component", fontsize="small")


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

    Examples
    --------
    >>> gm = gmdistribution([[0, 0], [3, 3]], np.eye(2))
    >>> ax = plotclusters(gm, gm.random(300))
    """
    points = _points(gm, X)
    if gm.NumVariables == 1 or np.size(columns) != 2:
        raise GMMError("plotclusters shows two columns. For one, use plothistogram.")
    chosen = column_indices(columns, gm.NumVariables, gm.VariableNames or names_of(X))
    ax, pair = current_axes(ax), gm.mixture.marginal(chosen)
    _draw_pair(ax, pair, points[:, chosen], _point_colours(gm.mixture, points), size=14)
    _draw_contours(ax, pair)
    label_axes(ax, *(_name(gm, X, j) for j in chosen))
    _legend(ax, gm)
    return ax


def plothistogram(
    gm: gmdistribution, X: Any, column: Any = 1, *, ax: "Axes | None" = None
) -> "Axes":
    """Draw one column's histogram under the components and their sum.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) or (n,) array_like or DataFrame
    column : name or number from 1, default 1
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> gm = gmdistribution([[0], [4]], 1)
    >>> ax = plothistogram(gm, gm.random(300))
    """
    points = _points(gm, X)
    chosen = column_indices(column, gm.NumVariables, gm.VariableNames or names_of(X))
    if len(chosen) != 1:
        raise GMMError("plothistogram shows one column. For several, use plotpairs.")
    ax = current_axes(ax)
    _draw_histogram(ax, gm.mixture.marginal(chosen), points[:, chosen[0]])
    label_axes(ax, _name(gm, X, chosen[0]), "density")
    _legend(ax, gm)
    return ax


def plotpairs(gm: gmdistribution, X: Any, columns: Any = None, *, ax: Any = None) -> Any:
    """Draw every pair of columns, with histograms on the diagonal.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
    columns : m names or numbers from 1, optional
        By default the first six.
    ax : (m, m) array of Axes, optional

    Returns
    -------
    (m, m) ndarray of Axes

    Examples
    --------
    >>> gm = gmdistribution([[0, 0, 0], [3, 3, 3]], np.eye(3))
    >>> plotpairs(gm, gm.random(200)).shape
    (3, 3)
    """
    import matplotlib.pyplot as plt

    points, d = _points(gm, X), gm.NumVariables
    wanted = range(1, min(d, _MOST_PAIRED) + 1) if columns is None else columns
    chosen = column_indices(wanted, d, gm.VariableNames or names_of(X))
    m = len(chosen)
    if ax is None:
        size = (1 + 1.9 * m,) * 2
        figure, ax = plt.subplots(
            m, m, figsize=size, sharex="col", squeeze=False, layout="constrained"
        )
        if columns is None and d > m:
            figure.suptitle(f"The first {m} of {d} columns")
    if np.shape(ax) != (m, m):
        raise GMMError(f"ax must be a {m}-by-{m} array of axes, as plt.subplots({m}, {m}) gives.")
    rgba = _point_colours(gm.mixture, points)
    for (row, place), cell in np.ndenumerate(ax):
        pair = chosen[[place, row]]
        if row == place:
            _draw_histogram(cell, gm.mixture.marginal(pair[:1]), points[:, pair[0]])
            cell.set_yticks([])
        else:
            _draw_pair(cell, gm.mixture.marginal(pair), points[:, pair], rgba, size=7)
        if row == m - 1:
            cell.set_xlabel(_name(gm, X, pair[0]), **literal_text())
        if place == 0:
            cell.set_ylabel(_name(gm, X, pair[1]), **literal_text())
    return ax
