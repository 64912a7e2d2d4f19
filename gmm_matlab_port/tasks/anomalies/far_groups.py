"""Alike anomalies, to which a fit has given components of their own."""

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.model.mixture import Mixture
from ...core.search.outliers import far_rows

# A component is small up to this share of all rows, and up to this part of a usual component.
_SMALL_SHARE, _SMALL_PART = 0.1, 0.5
# Groups that hold more than this share together are a feature of the data.
_MOST_SHARE = 0.25


def far_components(mixture: Mixture, n: float, rows: Floats, labels: Ints) -> Ints:
    """Return the small components whose rows mostly lie far from all the normal components.

    A small component near a normal one is normal too, so a long tail is followed to its end.
    """
    order = np.argsort(mixture.weights, kind="stable")
    weights = mixture.weights[order]
    usual = weights[np.searchsorted(weights.cumsum(), 0.5)]
    is_small = weights <= min(_SMALL_SHARE, _SMALL_PART * usual)
    far = np.sort(order[is_small & (weights.cumsum() <= _MOST_SHARE)])
    while len(members := np.flatnonzero(np.isin(labels, far))):
        normal = np.setdiff1d(order, far)
        size = n * mixture.weights[normal].sum()
        outlying = members[far_rows(mixture.select(normal), size, rows[members], False)]
        counts, totals = (np.bincount(labels[x], minlength=len(order)) for x in (outlying, members))
        stays = 2 * counts[far] > totals[far]
        if stays.all():
            return far
        far = far[stays]
    return far[:0]
