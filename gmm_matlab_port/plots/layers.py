"""The parts of a figure that shows a model over its data."""

from typing import Any, NamedTuple

import numpy as np

from ..arguments.arrays import require_same_row_order, weights_from
from ..arguments.columns import Names, names_of, points_from
from ..core.arrays import Floats, Ints
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..core.search.outliers import far_rows
from ..core.starts.seeding import weighted_draw
from ..toolbox.gmdistribution import gmdistribution, model_from
from .canvas import Axes, colours, ellipses, extent, styles, thinned
from .legends import legend_beside

_MOST_IN_LEGEND = 10
_WEIGHTED_ROWS = 10_000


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
    """Each component's cluster, and each row's cluster with its posterior. An outlier's is -1."""

    groups: Ints
    labels: Ints
    certainties: Floats

    @classmethod
    def of(cls, gm: gmdistribution, points: Floats, groups: Ints | None = None) -> "Clusters":
        """Assign the rows. By default each component is a cluster."""
        groups = np.arange(gm.NumComponents) if groups is None else groups
        posteriors = score(gm.mixture, points, posteriors=True).posteriors
        posteriors = np.nan_to_num(posteriors) @ np.eye(groups.max() + 1)[groups]
        labels = posteriors.argmax(axis=1)
        # By the fit's own rule and not by their numbers, as these may be other rows than the fit's.
        if len(gm.OutlierRows) and len(points):
            labels[far_rows(gm.mixture, gm.NumObservations, points, False)] = -1
        return cls(groups, labels, posteriors.max(axis=1))


def draw_points(ax: "Axes", points: Floats, clusters: Clusters, size: float) -> list[Any]:
    """Draw rows, which fade as their posterior nears a half. Return the outliers' line, if any."""
    size *= np.clip(1000 / max(len(points), 1), 0.1, 1.0) ** 0.5
    for c, style in enumerate(styles(int(clusters.groups.max()) + 1)):
        members = clusters.labels == c
        marker = style["marker"]
        rgba = np.tile(style["color"], (members.sum(), 1))
        rgba[:, 3] = np.interp(clusters.certainties[members], (0.5, 1.0), (0.15, 0.85))
        x, y = points[members].T
        area = size if marker in "osD" else 1.4 * size  # The others fill less of their square.
        ax.scatter(x, y, s=area, facecolors=rgba, marker=marker, linewidths=0)
    outliers = points[clusters.labels < 0]
    return ax.plot(*outliers.T, "+", color="0.3", label="outlier") if len(outliers) else []


def draw_ellipses(ax: "Axes", pair: Mixture, groups: Ints) -> None:
    """Draw each component's 95% ellipse, in its cluster's colour."""
    for outline, colour in zip(ellipses(pair), colours(int(groups.max()) + 1)[groups], strict=True):
        ax.plot(*outline, color=colour, linewidth=1.2)


def draw_histogram(ax: "Axes", line: Mixture, values: Floats) -> list[Any]:
    """Draw one column's histogram under the components and their sum. Return the sum's line."""
    values = values[~np.isnan(values)]
    if len(values):
        edges = _bin_edges(values).tolist()
        ax.hist(values, edges, density=True, color="0.85", histtype="stepfilled")
    low, high = extent(line)[0]
    # Every component gets points of its own, so that a narrow one is not missed.
    own = line.means + np.sqrt(line.variances) * np.linspace(-4, 4, 81)
    grid = np.union1d(np.linspace(low, high, 300), own.clip(low, high))
    scores = score(line, grid[:, None], posteriors=True)
    density = np.exp(scores.log_densities)
    for curve, style in zip(density * scores.posteriors.T, styles(line.n_components), strict=True):
        ax.plot(grid, curve, linewidth=1.2, ms=5, markevery=[int(curve.argmax())], **style)
    return ax.plot(grid, density, "k--", linewidth=1, label="mixture")


def _bin_edges(values: Floats) -> Floats:
    """Return bins; on rounded data each spans whole steps, or some would hold one more."""
    levels = np.unique(values)
    count = int(np.clip(2 * len(values) ** 0.4, 10, 80))
    if len(levels) < 2:
        return np.histogram_bin_edges(values, 1)
    step = np.diff(levels).min()
    width = step * np.ceil(np.ptp(levels) / count / step)
    return np.arange(levels[0] - step / 2, levels[-1] + width, width)


def draw_legend(ax: "Axes", title: str, shares: Any, others: list[Any], line: str = "none") -> None:
    """List each cluster with its share, and then the other lines, unless they are too many."""
    from matplotlib.lines import Line2D

    if len(shares) > _MOST_IN_LEGEND:
        return
    entries = []
    for c, (share, style) in enumerate(zip(shares, styles(len(shares)), strict=True), 1):
        label = f"{c} ({share:.0%})" if share >= 0.01 else f"{c} (<1%)"
        entries.append(Line2D([], [], ms=5, ls=line, label=label, **style))
    legend_beside(ax, entries + others, title)
