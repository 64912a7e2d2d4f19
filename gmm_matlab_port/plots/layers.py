"""The parts of a figure that shows a model over its data."""

from typing import Any, NamedTuple

import numpy as np

from ..arguments.arrays import require_same_row_order, weights_from
from ..arguments.columns import Names, names_of, points_from
from ..core.arrays import Floats, Ints
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..core.starts.seeding import weighted_draw
from ..toolbox.gmdistribution import gmdistribution, model_from
from .canvas import Axes, colours, ellipses, extent, markers, thinned

_MOST_IN_LEGEND, _WEIGHTED_ROWS = 10, 10_000


def shown_points(gm: gmdistribution, X: Any, weights: Any) -> tuple[Floats, Names]:
    """Return the rows to draw, in the model's columns, and the model's names or else the data's.

    With weights, each row is repeated in proportion to its own.
    """
    points = points_from(X, model_from(gm).NumVariables, gm.VariableNames)
    require_same_row_order(X, weights, "X and Weights")
    if (weights := weights_from(weights, len(points), "Weights")) is None:
        rows = thinned(len(points))
    else:
        rows = weighted_draw(weights, (np.arange(_WEIGHTED_ROWS) + 0.5) / _WEIGHTED_ROWS)
    return np.asarray(points[rows], np.float64), gm.VariableNames or names_of(X)


class Clusters(NamedTuple):
    """Each component's cluster, and each row's cluster with its posterior, all from 0."""

    groups: Ints
    labels: Ints
    certainties: Floats

    @classmethod
    def of(cls, mixture: Mixture, points: Floats, groups: Ints | None = None) -> "Clusters":
        """Assign the rows. By default each component is a cluster."""
        groups = np.arange(mixture.n_components) if groups is None else groups
        posteriors = score(mixture, points, posteriors=True).posteriors
        posteriors = np.nan_to_num(posteriors) @ np.eye(groups.max() + 1)[groups]
        return cls(groups, posteriors.argmax(axis=1), posteriors.max(axis=1))


def draw_points(ax: "Axes", points: Floats, clusters: Clusters, size: float) -> None:
    """Draw rows of two columns. Each fades as its posterior falls towards a half."""
    count = int(clusters.groups.max()) + 1
    size *= np.clip(1000 / max(len(points), 1), 0.1, 1.0) ** 0.5
    for c, (colour, marker) in enumerate(zip(colours(count), markers(count), strict=True)):
        members = clusters.labels == c
        rgba = np.tile(colour, (members.sum(), 1))
        rgba[:, 3] = np.interp(clusters.certainties[members], (0.5, 1.0), (0.15, 0.85))
        x, y = points[members].T
        area = size if marker in "osD" else 1.4 * size  # The others fill less of their square.
        ax.scatter(x, y, s=area, facecolors=rgba, marker=marker, linewidths=0)


def draw_ellipses(ax: "Axes", pair: Mixture, groups: Ints) -> None:
    """Draw each component's 95% ellipse, in its cluster's colour."""
    for outline, colour in zip(ellipses(pair), colours(int(groups.max()) + 1)[groups], strict=True):
        ax.plot(*outline, color=colour, linewidth=1.2)


def draw_histogram(ax: "Axes", line: Mixture, values: Floats) -> Any:
    """Draw one column's histogram under the components and their sum. Return the sum's line."""
    values, k = values[~np.isnan(values)], line.n_components
    if len(values):
        edges = _bin_edges(values).tolist()
        ax.hist(values, edges, density=True, color="0.85", histtype="stepfilled")
    low, high = extent(line)[0]
    # Every component gets points of its own, so that a narrow one is not missed.
    own = line.means + np.sqrt(line.variances) * np.linspace(-4, 4, 81)
    grid = np.union1d(np.linspace(low, high, 300), own.clip(low, high))
    scores = score(line, grid[:, None], posteriors=True)
    density = np.exp(scores.log_densities)
    curves = density * scores.posteriors.T
    for curve, colour, marker in zip(curves, colours(k), markers(k), strict=True):
        peak = [int(curve.argmax())]
        ax.plot(grid, curve, color=colour, linewidth=1.2, marker=marker, ms=5, markevery=peak)
    return ax.plot(grid, density, "k--", linewidth=1, label="mixture")[0]


def _bin_edges(values: Floats) -> Floats:
    """Return bins; on rounded data each spans whole steps, or some would hold one more."""
    levels, count = np.unique(values), int(np.clip(2 * len(values) ** 0.4, 10, 80))
    if len(levels) < 2:
        return np.histogram_bin_edges(values, 1)
    step = np.diff(levels).min()
    width = step * np.ceil(np.ptp(levels) / count / step)
    return np.arange(levels[0] - step / 2, levels[-1] + width, width)


def legend_entries(shares: Floats, linestyle: str = "none") -> list[Any]:
    """Return an entry for each cluster with its share, or none if they are too many to list."""
    from matplotlib.lines import Line2D

    k = len(shares)
    styles = zip(shares, colours(k), markers(k), strict=True) if k <= _MOST_IN_LEGEND else ()
    return [
        Line2D(
            [],
            [],
            color=colour,
            marker=marker,
            ms=5,
            ls=linestyle,
            label=f"{c} ({_percent(share)})",
        )
        for c, (share, colour, marker) in enumerate(styles, 1)
    ]


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "<1%"
