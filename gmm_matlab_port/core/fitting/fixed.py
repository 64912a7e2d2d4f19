"""Parameters that the M step holds at given values."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, read_only
from ..model.covariance_models import CovarianceModel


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

    def packed(self, model: CovarianceModel) -> Floats:
        """Return the three end to end, with the covariances in the model's shape."""
        k, d = self.means.shape
        covariances = np.broadcast_to(self.covariances, (k, model.depth(d), d))
        return read_only(np.concatenate((self.weights, self.means, covariances), axis=None))
