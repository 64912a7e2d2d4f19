"""How many observations some weighted rows are worth."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..data.rows import Data, Rows
from ..model.mixture import Mixture

# Below this factor, copies are chance or a pile, and change no choice.
_LEAST_COPIES = 1.25
_LEAST_ISOLATED = 10
_ISOLATED_CELLS = 2.5
# A row with so many times the usual count is a pile, which is ordinary data.
_PILE = 5
# Successive distances between random values differ by a factor of 3, typically.
_REGULAR = 0.25


def are_whole(weights: Floats) -> bool:
    """Return whether weights could be counts."""
    return bool((weights == np.round(weights)).all())


def as_frequencies(weights: Floats | None) -> Floats | None:
    """Return whole weights as they are. Others are taken as sampling weights."""
    return weights if weights is None or are_whole(weights) else at_effective_size(weights)


def at_effective_size(weights: Floats) -> Floats:
    """Return sampling weights scaled to sum to Kish's effective sample size, (Σw)² / Σw²."""
    shares = weights / (weights.max() or 1)
    return shares * (shares.sum() / (shares @ shares or 1))


class SamplingDesign(NamedTuple):
    """All the rows with their unequal sampling weights, and with the squares of those."""

    rows: Data
    squares: Data
    heaviest: float

    def effective_rows(self, mixture: Mixture) -> Floats:
        """Return Kish's size for each component. With equal weights it is the number of rows."""
        totals = self.rows.sweep(mixture).counts
        squares = self.squares.sweep(mixture).counts
        return totals**2 / np.maximum(squares, 1e-300)


def copies_per_row(rows: Rows, steps: Floats) -> float:
    """Return how many times the distinct rows were copied, beyond what rounding explains.

    Where rounding makes rows equal, the cells around them are in use too. So the factor is the
    design effect (Kish) of the rows that have no near neighbour.
    """
    counts = rows.weights
    if counts.max() < 2 or not are_whole(counts) or _design_effect(counts) == 1:
        return 1.0
    from scipy.spatial import KDTree

    cells = np.column_stack([_cells(*pair) for pair in zip(rows.values.T, steps, strict=True)])
    distances, _ = KDTree(cells).query(cells, 2, p=np.inf, distance_upper_bound=_ISOLATED_CELLS)
    isolated = counts[np.isinf(distances[:, 1])]
    return _design_effect(isolated) if len(isolated) >= _LEAST_ISOLATED else 1.0


def _design_effect(counts: Floats) -> float:
    usual = counts[counts <= _PILE * np.median(counts)]
    effect = float((usual**2).sum() / usual.sum())
    return effect if effect >= _LEAST_COPIES else 1.0


def _cells(column: Floats, step: float) -> Floats:
    """Return each value's place on the column's grid, which may be uneven, as bins often are."""
    known = np.where(np.isnan(column), np.nanmin(column), column)
    levels, ranks = np.unique(known, return_inverse=True)
    has_own_grid = 2 * len(levels) <= len(column) or len(levels) < 3
    if has_own_grid or np.median(np.abs(np.diff(np.log(np.diff(levels))))) < _REGULAR:
        return ranks.astype(np.float64)
    return known / step
