"""`cutpoints`: the borders between the components of a mixture in one dimension."""

import numpy as np

from ..core.arrays import Floats
from ..core.inference.scores import score
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution, model_from

# Variances that differ by a smaller part are equal, and their densities cross only once.
_ROUNDING = 1e-12


def cutpoints(gm: gmdistribution) -> Floats:
    """Return the values at which the most probable component changes.

    A wide component wins on both sides of a narrow one, so there may be more than k - 1 of them.

    Parameters
    ----------
    gm : gmdistribution with d = 1

    Returns
    -------
    (m,) ndarray
        Ascending.

    See Also
    --------
    cluster, marginal

    Examples
    --------
    >>> cutpoints(gmdistribution([[0], [4], [10]], 1))
    array([2., 7.])
    """
    mixture = model_from(gm).mixture
    if mixture.n_columns != 1:
        raise GMMError("cutpoints needs a model of one variable. Pick one with marginal(gm, j).")
    means = mixture.means[:, 0]
    deviations = np.sqrt(mixture.variances[:, 0])
    # Twice the log odds of a against b is a quadratic in z = (x - mean of a) / SD of a.
    a, b = np.tril_indices(len(means), -1)
    ratios = deviations[a] / deviations[b]
    gaps = (means[b] - means[a]) / deviations[b]
    quadratic = np.where(abs(ratios - 1) > _ROUNDING, ratios**2 - 1, 0.0)
    linear = ratios * gaps
    with np.errstate(all="ignore"):  # A root that does not exist comes out as NaN or Inf.
        constant = gaps**2 + 2 * (mixture.log_peaks[a] - mixture.log_peaks[b])
        q = linear + np.copysign(np.sqrt(linear**2 - quadratic * constant), linear)
        crossings = means[a] + deviations[a] * [q / quadratic, constant / q]
    points = np.unique(crossings[np.isfinite(crossings)])
    if not len(points):
        return points
    reach = np.ptp(points) + deviations.max()
    edges = np.concatenate((points[:1] - reach, points, points[-1:] + reach))
    winners = score(mixture, (edges[:-1, None] + edges[1:, None]) / 2).labels
    return points[winners[:-1] != winners[1:]]
