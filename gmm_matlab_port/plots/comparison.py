"""Real rows beside generated ones."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..arguments.columns import Names
from ..core.arrays import Floats
from ..toolbox.ksdensity import ksdensity
from .canvas import colours, column_name, label_axes, styles

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PER_ROW = 4
_MOST_COLUMNS = 24


def compare_samples(real: Floats, generated: Floats, names: Names, title: str) -> "Figure":
    """Draw both samples in the first two columns, and below them each column's density."""
    import matplotlib.pyplot as plt

    samples = {"real": real, "generated": generated}
    d = real.shape[1]
    shown = min(d, _MOST_COLUMNS)
    across = min(d, _PER_ROW)
    down = math.ceil(shown / across)
    heights = [3.4] * (d > 1) + [2.4 * down]
    figure = plt.figure(figsize=(9, sum(heights) + 1), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    panels = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    below = panels[-1]
    if d > 1:
        pair = panels[0].subplots(1, 2, sharex=True, sharey=True)
        for ax, label, style in zip(pair, samples, styles(2), strict=True):
            ax.scatter(*samples[label][:, :2].T, s=14, alpha=0.8, linewidths=0, **style)
            ax.set_title(label.capitalize())
            label_axes(ax, column_name(names, 0), column_name(names, 1))
    for j in range(shown):
        ax = below.add_subplot(down, across, j + 1)
        # The usual rule blurs separate clusters, so take half its width, for both samples.
        width = ksdensity(real[:, j], nargout=3)[2] / 2
        both = np.append(real[:, j], generated[:, j])
        grid = np.linspace(both.min() - 3 * width, both.max() + 3 * width, 200)
        for label, colour, line in zip(samples, colours(2), ("-", "--"), strict=True):
            density = ksdensity(samples[label][:, j], grid, Bandwidth=width)
            ax.plot(grid, density, line, color=colour, label=label)
        label_axes(ax, column_name(names, j), "" if j % across else "density")
    below.legend(handles=ax.lines, loc="outside lower center", ncols=2, frameon=False)
    if shown < d:
        below.suptitle(f"The first {shown} of {d} columns")
    return figure
