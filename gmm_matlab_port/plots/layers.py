"""The parts of a figure that shows a model over its data."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arguments.columns import names_of, points_from
from ..core.arrays import Floats
from ..core.mixture import Mixture
from ..core.scores import score
from ..toolbox.gmdistribution import gmdistribution, model_from
from .canvas import colours, column_name, ellipses, extent, thinned

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_IN_LEGEND = 10


def shown_points(gm: gmdistribution, X: Any) -> Floats:
    """Return the rows to draw, in the model's columns."""
    points = points_from(X, model_from(gm).NumVariables, gm.VariableNames)
    return np.asarray(points[thinned(len(points))], np.float64)


def axis_name(gm: gmdistribution, X: Any, column: int) -> str:
    """Return a column's name, from the model or the data."""
    return column_name(gm.VariableNames or names_of(X), column)


def point_colours(mixture: Mixture, points: Floats) -> Floats:
    """Return each row's component colour, fading as its posterior falls towards a half."""
    scores = score(mixture, points, posteriors=True)
    rgba = colours(mixture.n_components)[scores.labels]
    rgba[:, 3] = np.interp(scores.posteriors.max(axis=1), (0.5, 1.0), (0.1, 0.85))
    return rgba


def draw_pair(ax: "Axes", pair: Mixture, points: Floats, rgba: Floats, size: float) -> None:
    """Draw rows of two columns, with each component's ellipse."""
    ax.scatter(points[:, 0], points[:, 1], s=size, c=rgba, linewidths=0)
    for c, (outline, colour) in enumerate(
        zip(ellipses(pair), colours(len(pair.weights)), strict=True)
    ):
        ax.plot(*outline, color=colour, linewidth=1.4, label=f"{c + 1} ({pair.weights[c]:.0%})")


def draw_histogram(ax: "Axes", line: Mixture, values: Floats) -> None:
    """Draw one column's histogram under the components and their sum."""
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


def add_legend(ax: "Axes", gm: gmdistribution) -> None:
    """Name the components, unless there are too many."""
    if gm.NumComponents <= _MOST_IN_LEGEND:
        ax.legend(title="Component", fontsize="small")
