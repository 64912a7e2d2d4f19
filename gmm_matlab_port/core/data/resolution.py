"""How finely each column is known.

A Gaussian can shrink onto equal values, and its likelihood then grows without bound. Two things
stop that, on a grid or not. A column's step gives a floor for variances. And each value stands
for the interval up to its nearest neighbour, so a density above one over that width earns nothing.
"""

from typing import NamedTuple, Self

import numpy as np

from .. import kernels
from ..arrays import Floats, Ints
from ..model.mixture import Mixture
from .precision import Levels, grid_step
from .rows import Rows

# Values that differ by fewer units in the last place are the same value.
_ROUNDING_ERROR = 16


class Resolution(NamedTuple):
    """Each column's step, and the width of each of its values.

    Attributes
    ----------
    steps : (d,)
        Off a grid, the least distance between two values.
    grid_steps : (d,)
        The same, but 0 off a grid.
    levels, widths : ndarray
        The distinct values of all columns, end to end between `bounds`, and their widths.
    """

    steps: Floats
    grid_steps: Floats
    levels: Floats
    widths: Floats
    bounds: Ints

    @classmethod
    def of(cls, rows: Rows) -> Self:
        """Measure the columns."""
        steps = []
        grid_steps = []
        values = []
        widths = []
        for column in rows.values.T:
            levels = Levels.of(column, rows.weights)
            noise = _ROUNDING_ERROR * rows.epsilon * np.abs(levels.values)
            is_new = np.append(True, np.diff(levels.values) > noise[1:])
            distinct = levels.values[is_new]
            distances = np.diff(distinct)
            nearest = np.minimum(np.append(np.inf, distances), np.append(distances, np.inf))
            nearest = nearest if len(distances) else np.zeros(1)
            off_grid = max(nearest.min(), noise[levels.counts > 1].max(initial=0.0))
            grid_steps.append(grid_step(levels, rows.epsilon))
            steps.append(grid_steps[-1] or off_grid)
            values.append(distinct)
            widths.append(nearest)
        by_level = np.concatenate(values), np.concatenate(widths), np.cumsum([0, *map(len, values)])
        return cls(np.array(steps), np.array(grid_steps), *by_level)

    def excess(self, mixture: Mixture) -> float:
        """Return, per row, how much of the log density is owed to components that are too narrow.

        Summed over a grid, a Gaussian's density times the step is 1, unless it is narrower than a
        step. Uncorrected, a spike on every value would always win.
        """
        return kernels.excess_log_density(*mixture[:3], mixture.whiteners, self.steps, *self[2:])
