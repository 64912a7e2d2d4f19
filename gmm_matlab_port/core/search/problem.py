"""The data as the search sees it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..covariance_models import CovarianceModel
from ..data import Data, Rows, as_rows
from ..m_step import MStep
from ..mixture import Mixture
from ..scores import score
from ..starts import Starts
from .tuning import WORST_ROWS


class Ties(NamedTuple):
    """Values that rows share: the share at each, and the deviation below which a gain is false."""

    shares: Floats
    widths: Floats


@dataclass(frozen=True)
class Problem:
    """The rows to fit, and what is known of them.

    Attributes
    ----------
    data : Data
        The rows whose likelihood is maximised.
    sample : Rows
        Weighted rows in memory, from which starts and moves are proposed. For small data they are
        `data` itself.
    step : MStep
        The ridge, the floor and the precision. `step_for` gives it a covariance model.
    steps : (d,)
        Each column's grid step, or 0.
    ties : dict of int to Ties
        Those of the columns that are on no grid.
    centre, deviations : (d,)
        What standardises the columns.
    is_strict : bool
        Whether components must be estimated from enough rows. Only a ridge can do without.
    """

    data: Data
    sample: Rows
    step: MStep
    steps: Floats
    ties: dict[int, Ties]
    centre: Floats
    deviations: Floats
    is_strict: bool = True

    def on(self, rows: Rows) -> "Problem":
        """Return the same problem on other rows."""
        return replace(self, data=rows, sample=rows)

    def on_all(self, data: Data, mixture: Mixture) -> "Problem":
        """Return the problem on all the data, of which this one's rows are a sample.

        The rows that the mixture explains worst join the sample in person, so that a rare cluster
        that it missed can still be proposed.
        """
        parts = zip(*data.map(_worst_rows, mixture), strict=True)
        values, weights, log_densities = map(np.concatenate, parts)
        worst = np.argsort(log_densities, kind="stable")[:WORST_ROWS]
        usual = score(mixture, self.sample.values).log_densities > log_densities[worst[-1]]
        shares = self.sample.weights[usual] / self.sample.weights[usual].sum()
        rest = max(data.total_weight - weights[worst].sum(), 0.0) * shares
        values = np.vstack((values[worst], self.sample.values[usual]))
        rows = as_rows(values, np.append(weights[worst], rest))
        return replace(self, data=data, sample=rows)

    def step_for(self, model: CovarianceModel) -> MStep:
        """Return the M step under one covariance model."""
        return self.step._replace(model=model)

    def starts(self, generator: np.random.Generator) -> Starts:
        """Return a source of random starts."""
        return Starts(self.sample, self.centre, self.deviations, generator)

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
        is_pooled = mixture.model.shared or mixture.model.form == "spherical"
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
    if len(worst) > WORST_ROWS:
        worst = np.argpartition(log_densities, WORST_ROWS)[:WORST_ROWS]
    return *rows.take(worst), log_densities[worst]
