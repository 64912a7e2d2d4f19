"""Parameters that the M step holds at given values."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..model.covariance_models import CovarianceModel
from ..model.mixture import outer_squares
from .workspace import Workspace


class Fixed(NamedTuple):
    """Arrays in the shapes of a mixture's, with NaN throughout for a component's free part.

    If no covariance is held, their shape is (k, 1, 1), which suits every model.
    """

    weights: Floats
    means: Floats
    covariances: Floats

    @property
    def is_held(self) -> Flags:
        """Whether each component's weight, mean and covariance are held, (3, k)."""
        return ~np.isnan([part.reshape(len(part), -1)[:, 0] for part in self])

    def parameter_count(self, model: CovarianceModel) -> int:
        """Return how many of a mixture's parameters are not estimated."""
        (k, d), (weights, means, covariances) = self.means.shape, self.is_held.sum(axis=1).tolist()
        return min(weights, k - 1) + means * d + covariances * model.own_parameters(d)

    def hold_means(self, work: Workspace) -> None:
        """Set the means, and take the scatter about them."""
        offsets = np.nan_to_num(self.means - work.means)[:, None]
        work.scatter += outer_squares(offsets, work.scatter.shape[1])
        np.copyto(work.means, self.means, where=~np.isnan(self.means))
        np.copyto(work.scatter, self.covariances, where=~np.isnan(self.covariances))

    def hold_the_rest(self, work: Workspace) -> None:
        """Set the covariances and the weights. The free weights share what is left, by size."""
        np.copyto(work.covariances, self.covariances, where=~np.isnan(self.covariances))
        is_free = np.isnan(self.weights)
        work.weights[is_free] *= (1 - self.weights[~is_free].sum()) / (
            work.weights[is_free].sum() or 1
        )
        work.weights[~is_free] = self.weights[~is_free]
