"""What the caller asks of a search."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..data.labelled import LabelledRows
from ..data.rows import Data
from ..fitting.m_step import Fixed
from ..inference.scores import score
from ..model.covariance_models import CovarianceModel
from ..model.criteria import Criterion
from ..model.mixture import Mixture, diagonals
from .tuning import USUAL_STARTS


class Degeneracy(IntEnum):
    """How far a fit may rely on the variance floor. Each level allows what those before it do.

    The caller hands one in. Where a fallback fit is required and every run collapses, the search
    goes on to the last level, and the outcome shows that.
    """

    REFUSE = 0
    """Constant or dependent columns are an error, and every component needs enough rows."""
    FLOOR_COLUMNS = 1
    """Such columns get a floor, and a fit is required on any data."""
    FLOOR_COMPONENTS = 2
    """A component may have any number of rows."""


class Known(NamedTuple):
    """A start in place of the search, parameters to hold, and each row's component or -1.

    `covariance` is held in every component, however many there are. Its first axis has length 1.
    """

    start: Mixture | None = None
    fixed: Fixed | None = None
    labels: Ints | None = None
    covariance: Floats | None = None

    @property
    def size(self) -> int:
        """The number of components that have their places. They come first."""
        if given := self.start or self.fixed:
            return len(given.weights)
        return 0 if self.labels is None else int(self.labels.max()) + 1

    def fixed_at(self, k: int) -> Fixed | None:
        """Return what is held in a mixture of k components."""
        if self.fixed or self.covariance is None:
            return self.fixed if k == self.size else None
        means = np.full((k, self.covariance.shape[2]), np.nan)
        return Fixed(np.full(k, np.nan), means, np.repeat(self.covariance, k, axis=0))

    def aligned(self, mixture: Mixture, data: Data) -> Mixture:
        """Return a mixture in the order that best matches what is known."""
        from scipy.optimize import linear_sum_assignment

        costs = np.zeros((self.size, mixture.n_components))
        if self.fixed:
            weights, means, covariances = self.fixed
            variances = diagonals(covariances)[:, None] / mixture.variances
            parts = (
                (means[:, None] - mixture.means) ** 2 / mixture.variances,
                np.log(variances) ** 2,
                np.log(weights[:, None] / mixture.weights)[..., None] ** 2,
            )
            costs += sum(np.nansum(part, axis=2) for part in parts)
        for c, rows in enumerate(data.classes if isinstance(data, LabelledRows) else ()):
            if rows.n_rows:
                posteriors = score(mixture, rows.values, posteriors=True).posteriors
                costs[c] -= rows.weights @ np.log(np.nan_to_num(posteriors) + 1e-9)
        first = linear_sum_assignment(costs)[1]
        return mixture.select(np.append(first, np.setdiff1d(range(mixture.n_components), first)))


class Request(NamedTuple):
    """The candidates, how they are judged, and the caller's policies.

    Attributes
    ----------
    sizes : sequence of int or None
        The numbers of components. None lets the search choose.
    chooses_factors : bool
        Whether a factor model stands for all its numbers of factors.
    starts : int
        The k-means starts for a candidate that gets full effort.
    outliers : {'exclude', 'keep', 'ignore'}
        Gross outliers are set aside, get components, or are not looked for.
    has_sampling_weights : bool
        Whether each row is one observation, whatever its weight. Otherwise weights are counts.
        A row without a value must then have the weight 0.
    weights_are_final : bool
        Whether the weights sum to the number of observations, whatever they look like.
    degeneracy : Degeneracy
    known : Known
    limit : int
        The most iterations in any run of EM.
    tolerance : float, optional
        The gain per row below which the winner has converged.
    names : tuple of str, optional
        The columns' names, for messages.
    report : callable
        Receives a line of progress.
    """

    sizes: Sequence[int] | None
    models: Sequence[CovarianceModel]
    criterion: Criterion = "BIC"
    is_variational: bool = False
    ridge: float = 0.0
    seed: int = 0
    chooses_factors: bool = True
    starts: int = USUAL_STARTS
    outliers: str = "exclude"
    has_sampling_weights: bool = False
    weights_are_final: bool = False
    degeneracy: Degeneracy = Degeneracy.REFUSE
    known: Known = Known()
    limit: int = 10_000
    tolerance: float | None = None
    names: tuple[str, ...] | None = None
    report: Callable[[str], None] = lambda _: None
