"""The reference program's figures, in its colours and markers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..arguments.columns import Names
from ..core.arrays import Floats, Ints, Numbers
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from .canvas import Axes, column_name, ellipses, has_screen, label_axes, thinned
from .legends import legend_beside

# One more colour than markers, so that 30 components all differ.
_COLOURS = "rgbcmk"
_MARKERS = "*+.xo"
_OPEN_MARKERS: dict[str, Any] = {"markerfacecolor": "none", "markersize": 5, "linewidth": 1}
# On a longer curve the markers would run together, so they keep this part of the diagonal apart.
_MOST_MARKED = 25
_MARKER_SPACING = 0.07


def _figure(title: str) -> "Axes":
    import matplotlib.pyplot as plt

    figure = plt.figure(title, clear=True)
    figure.set_layout_engine("constrained")
    return figure.add_subplot(title=title)


def _shown(ax: "Axes") -> "Axes":
    if has_screen() and (window := ax.figure.canvas.manager):
        window.show()
    return ax


def _plot_groups(ax: "Axes", X: Numbers, labels: Ints, fit: Mixture | None, names: Names) -> None:
    shown = thinned(len(X))
    X = X[shown]
    labels = labels[shown]
    d = X.shape[1]
    heights = X[:, 1] if d > 1 else labels + 1
    for c in np.unique(labels):
        style = _COLOURS[c % len(_COLOURS)] + _MARKERS[c % len(_MARKERS)]
        ax.plot(X[labels == c, 0], heights[labels == c], style, **_OPEN_MARKERS)
    label_axes(ax, column_name(names, 0), column_name(names, 1) if d > 1 else "component")
    if fit is not None and d > 1:
        for outline in ellipses(fit):
            ax.plot(*outline, "k", linewidth=1.2)


def show_sample(X: Numbers, labels: Ints, names: Names = None) -> "Axes":
    """Draw figure 1: the sample, by the component that produced each row."""
    ax = _figure("The sample")
    _plot_groups(ax, X, labels, None, names)
    return _shown(ax)


def show_clusters(X: Numbers, labels: Ints, mixture: Mixture, names: Names) -> "Axes":
    """Draw figure 2: the rows by their most probable component, with the fitted ellipses."""
    ax = _figure("The clusters that EM found")
    _plot_groups(ax, X, labels, mixture, names)
    return _shown(ax)


def _plot_curve(
    ax: "Axes", L: Floats, style: str, label: str | None = None, first: int = 1, phase: float = 0.0
) -> None:
    """Draw L from step `first`. Curves of different `phase` put their markers in other places."""
    spacing = None if len(L) <= _MOST_MARKED else (phase * _MARKER_SPACING, _MARKER_SPACING)
    steps = np.arange(first, len(L) + 1)
    ax.plot(steps, L[first - 1 :], style, label=label, markevery=spacing, **_OPEN_MARKERS)


def show_convergence(L: Floats) -> "Axes":
    """Draw figure 3: the log-likelihood at each step."""
    ax = _figure("Convergence")
    _plot_curve(ax, L, "--r*")
    label_axes(ax, "step", "log-likelihood")
    return _shown(ax)


def show_three_starts(kmeans: Floats, random1: Floats, random2: Floats) -> "Axes":
    """Draw the convergence from each of the three starts."""
    ax = _figure("Three starts")
    # The first step dwarfs the rest, so an inset shows the curves without it.
    inset = ax.inset_axes((0.32, 0.14, 0.63, 0.58))
    inset.set_title("from step 3", fontsize="small")
    inset.tick_params(labelsize="small")
    curves = {
        "kmeans": (kmeans, "--r*"),
        "random1": (random1, "--bo"),
        "random2": (random2, "--g+"),
    }
    for place, (label, (L, style)) in enumerate(curves.items()):
        _plot_curve(ax, L, style, label, phase=place / 3)
        _plot_curve(inset, L, style, first=3, phase=place / 3)
    label_axes(ax, "step", "log-likelihood")
    legend_beside(ax, ax.lines)
    return _shown(ax)


def write_animation(
    path: Path, X: Numbers, frames: Sequence[tuple[int, Mixture]], names: Names
) -> None:
    """Write a GIF with one frame for each (step, mixture)."""
    from matplotlib.animation import PillowWriter
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.6, 4.4))
    ax = figure.add_subplot()
    writer = PillowWriter(fps=6)
    last = frames[-1][1]
    _plot_groups(ax, X, score(last, X).labels, last, names)
    limits = ax.axis()  # Frame the data and the final fit, and then hold still.
    with writer.saving(figure, path, dpi=90):
        for step, mixture in frames:
            scores = score(mixture, X)
            ax.clear()
            _plot_groups(ax, X, scores.labels, mixture, names)
            ax.axis(limits)
            ax.set_title(f"After {step} passes, L = {scores.log_densities.sum():.2f}")
            writer.grab_frame()
