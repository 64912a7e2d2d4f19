"""The M step: from sums to the next mixture. It never sees data."""

from typing import NamedTuple, Self

import numpy as np

from . import kernels
from .arrays import EPSILON, NO_STACK, Floats
from .collapse import check_spread
from .covariance_models import FULL, CovarianceModel
from .mixture import Mixture, in_form
from .sums import Sums


class MStep(NamedTuple):
    """Everything that decides the next mixture. Call it as ``step(sums, previous)``.

    Attributes
    ----------
    model : CovarianceModel
    ridge : float
        Added to every variance.
    floor : (d,), optional
        Sigma - diag(floor) is kept positive semi-definite. Unlike a ridge, this leaves a
        covariance that already obeys it untouched.
    epsilon : float
        The relative precision of the data.
    """

    model: CovarianceModel = FULL
    ridge: float = 0.0
    floor: Floats | None = None
    epsilon: float = EPSILON

    @classmethod
    def on_grid(cls, model: CovarianceModel, ridge: float, steps: Floats, epsilon: float) -> Self:
        """Return the step with the ridge, or else with the variance of rounding as its floor."""
        return cls(model, ridge, steps**2 / 12 if steps.any() and not ridge else None, epsilon)

    def __call__(self, sums: Sums, previous: Mixture | None = None) -> Mixture:
        """Return the most likely mixture for these sums, or raise `CollapseError`."""
        weights, means, covariances = self.estimate(sums, previous)
        covariances = self.raised_to_floor(means, self.with_ridge(covariances))
        check_spread(sums.counts, means, covariances, self.ridge, self.epsilon)
        return Mixture.adopt(weights, means, covariances, self.model)

    def estimate(
        self, sums: Sums, previous: Mixture | None = None
    ) -> tuple[Floats, Floats, Floats]:
        """Return the weights, means and covariances, with no ridge, floor or test."""
        found = np.empty(sums.counts.shape), np.empty(sums.first.shape), np.empty(sums.second.shape)
        kernels.estimate(sums.counts, sums.first, sums.second, sums.centres, *found)
        self.model.project(found[0], found[2], previous.covariances if previous else NO_STACK)
        return found

    def nearest(self, weights: Floats, means: Floats, covariances: Floats) -> Mixture:
        """Return the model's nearest mixture to parameters that hold the ridge already."""
        second = weights[:, None, None] * covariances
        return self._replace(ridge=0.0)(Sums(0.0, weights, np.zeros_like(means), second, means))

    def check_final(self, mixture: Mixture, n: float) -> None:
        """Apply the stricter test for collapse that a finished fit to n rows must pass."""
        parameters = n * mixture.weights, mixture.means, mixture.covariances
        check_spread(*parameters, self.ridge, self.epsilon, final=True)

    def with_ridge(self, covariances: Floats) -> Floats:
        """Return the covariances plus the ridge."""
        if not self.ridge:
            return covariances
        return covariances + self.ridge * in_form(np.eye(covariances.shape[2])[None], self.model)

    def raised_to_floor(self, means: Floats, covariances: Floats) -> Floats:
        """Return the most likely covariances that are at least diag(floor)."""
        if self.floor is None or kernels.first_collapsed(means, covariances, 0, 0, self.floor) < 0:
            return covariances
        return _at_least(covariances, self.model.least_variances(self.floor))


def _at_least(covariances: Floats, floor: Floats) -> Floats:
    # In coordinates where Sigma + floor is the identity, both are diagonal, with entries s and
    # 1 - s, and the answer is the larger of the two. This holds also where some floors are zero.
    if covariances.shape[1] == 1:
        return np.maximum(covariances, floor)
    try:
        factors = np.linalg.cholesky(covariances + np.diag(floor))
        halves = np.linalg.solve(factors, np.diag(np.sqrt(floor)))
        floor_shares, axes = np.linalg.eigh(halves @ halves.mT)
    except np.linalg.LinAlgError:
        return covariances  # Flat in a direction that has no floor: the test for collapse says so.
    lifts = factors @ axes * np.sqrt(np.maximum(2 * floor_shares - 1, 0.0))[:, None, :]
    raised = covariances + lifts @ lifts.mT
    return (raised + raised.mT) / 2
