"""From a mixture to the arrays that EM overwrites, and back."""

import numpy as np

from ..kernels.records import Workspace
from ..model.covariance_models import CovarianceModel
from ..model.mixture import Mixture


def workspace(model: CovarianceModel, k: int, d: int, start: Mixture | None = None) -> Workspace:
    """Return the arrays for k components in d dimensions, with the values of a start or zeros."""
    shape, ends = (k, model.depth(d), d), k + k * d
    size = k * shape[1] * d
    packed = np.zeros(ends + 3 * size + k)
    matrices = packed[ends:-k].reshape(3, *shape)
    weights, means, log_peaks = packed[:k], packed[k:ends].reshape(k, d), packed[-k:]
    covariances, whiteners, axes = matrices[0], matrices[1], matrices[2]
    if start is not None:
        weights[:], means[:], covariances[:], _, whiteners[:], log_peaks[:], own_axes = start
        if start.model is model and own_axes.size:
            axes[:] = own_axes
    scatter = np.empty(shape)
    return Workspace(weights, means, covariances, whiteners, log_peaks, axes, scatter, packed)


def as_mixture(work: Workspace, model: CovarianceModel) -> Mixture:
    """Lock the arrays, which ends their use as a workspace, and return them as a mixture."""
    for array in work[:6]:
        array.setflags(False)
    return Mixture(*work[:3], model, *work[3:6])
