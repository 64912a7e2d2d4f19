"""The arrays that a run of EM overwrites in each iteration."""

import numpy as np

from ..arrays import read_only
from ..model.covariance_models import CovarianceModel
from ..model.mixture import Mixture


class Workspace:
    """A mixture that is updated in place, because on small data new arrays cost more than sums.

    Attributes
    ----------
    packed : ndarray
        The weights, means, covariances and axes end to end. They are views of it.
    scatter : shaped like `covariances`
        The sample covariances, which the covariance model projects onto itself.
    previous : two arrays shaped like `covariances`
        The covariances and the axes before the latest M step.
    axes : shaped like `covariances`
        What a model with axes of its own remembers for its next estimate.
    """

    def __init__(self, model: CovarianceModel, k: int, d: int) -> None:
        shape, start = (k, model.depth(d), d), k + k * d
        self.model, self.parameter_count = model, start + k * shape[1] * d
        self.packed = np.zeros(2 * self.parameter_count - start)
        self.weights, self.means = self.packed[:k], self.packed[k:start].reshape(k, d)
        self.covariances = self.packed[start : self.parameter_count].reshape(shape)
        self.axes = self.packed[self.parameter_count :].reshape(shape)
        self.scatter, self.previous = np.empty(shape), np.zeros((2, *shape))
        self.whiteners, self.log_peaks = np.empty(shape), np.empty(k)

    def load(self, mixture: Mixture) -> None:
        """Take a mixture's values."""
        self.weights[:], self.means[:], self.covariances[:] = mixture[:3]
        self.whiteners[:], self.log_peaks[:] = mixture.whiteners, mixture.log_peaks
        if mixture.model is self.model and mixture.axes.size:
            self.axes[:] = mixture.axes

    def mixture(self) -> Mixture:
        """Return an immutable copy."""
        arrays = (
            self.weights,
            self.means,
            self.covariances,
            self.whiteners,
            self.log_peaks,
            self.axes,
        )
        weights, means, covariances, *derived = [read_only(array.copy()) for array in arrays]
        return Mixture(weights, means, covariances, self.model, *derived)
