"""The data as the search sees it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..data import Data, Rows, hold
from ..maximize import Regularization
from ..mixture import Mixture
from ..scores import score

_WORST_ROWS = 2_000


class Ties(NamedTuple):
    """Values that rows share: the share at each, and the deviation below which a gain is false."""

    shares: Floats
    widths: Floats


@dataclass(frozen=True)
class Problem:
    """What EM climbs on, and what is known of it.

    Attributes
    ----------
    data : Data
        The rows whose likelihood is maximised.
    rows : Rows
        Weighted rows in memory that stand for `data` where starts and moves are proposed.
    steps : (d,)
        Each column's grid step, or 0.
    ties : dict of int to Ties
        Those of the columns that are on no grid.
    centre, deviations : (d,)
        What standardises the columns.
    is_strict : bool
        Whether components must rest on enough rows. Only a ridge can do without.
    """

    data: Data
    rows: Rows
    regularization: Regularization
    steps: Floats
    ties: dict[int, Ties]
    centre: Floats
    deviations: Floats
    is_strict: bool = True

    def on(self, rows: Rows) -> "Problem":
        """Return the same problem on other rows."""
        return replace(self, data=rows, rows=rows)

    def on_all(self, data: Data, mixture: Mixture) -> "Problem":
        """Return the problem on all the data, of which this one's rows are a sample.

        The rows that the mixture explains worst join the sample in person, so that a rare cluster
        that it missed can still be proposed.
        """
        parts = zip(*data.map(_worst_rows, mixture), strict=True)
        values, weights, log_densities = map(np.concatenate, parts)
        worst = np.argsort(log_densities, kind="stable")[:_WORST_ROWS]
        usual = score(mixture, self.rows.values).log_densities > log_densities[worst[-1]]
        shares = self.rows.weights[usual] / self.rows.weights[usual].sum()
        rest = max(data.total_weight - weights[worst].sum(), 0.0) * shares
        values = np.vstack((values[worst], self.rows.values[usual]))
        rows = hold(values, np.append(weights[worst], rest))
        return replace(self, data=data, rows=rows)

    def standardised(self) -> Floats:
        """Return the rows in standard deviations from the centre, with gaps at the centre."""
        return np.nan_to_num((self.rows.values - self.centre) / self.deviations)

    def overcount(self, mixture: Mixture) -> float:
        """Return, per row, how much of the log density is owed to ties and not to a good fit.

        A Gaussian summed over a grid gives up to 1 + 2 exp(-2 pi^2 variance / step^2), which is 1
        unless it is narrower than a step. Uncorrected, a spike on every value would always win.

        Ties off any grid gain without bound as a covariance shrinks. One of their own is caught
        as collapsed, but a variance that is shared, by components or by columns, would just shatter
        the rows into many components, so that gain is taken back.
        """
        total, gridded = 0.0, self.steps > 0
        if gridded.any():
            precisions = (mixture.whiteners**2).sum(axis=1)[:, gridded] * self.steps[gridded] ** 2
            total += mixture.weights @ np.log1p(2 * np.exp(-2 * np.pi**2 / precisions)).sum(axis=1)
        is_pooled = mixture.structure.shared or mixture.structure.form == "spherical"
        for j, (shares, widths) in self.ties.items() if is_pooled else ():
            narrowing = np.outer((mixture.whiteners[:, :, j] ** 2).sum(axis=1), widths**2)
            gains = np.log(np.maximum(narrowing, 1.0)) / 2
            total += np.einsum("k,kl,l", mixture.weights, gains, shares)
        return float(total)


def _worst_rows(rows: Rows, mixture: Mixture) -> tuple[Floats, Floats, Floats]:
    log_densities = score(mixture, rows.values).log_densities
    if len(rows.weights):
        log_densities[rows.weights == 0] = np.inf
    worst = np.arange(rows.n_rows)
    if len(worst) > _WORST_ROWS:
        worst = np.argpartition(log_densities, _WORST_ROWS)[:_WORST_ROWS]
    return *rows.take(worst), log_densities[worst]
