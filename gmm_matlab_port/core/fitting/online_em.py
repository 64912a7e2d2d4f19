"""Stepwise EM: a running blend of sums, for data that arrives in batches."""

import numpy as np

from ..data.rows import Data
from ..data.sums import Sums
from ..model.mixture import Mixture
from .m_step import MStep

# Between 1/2 and 1, as convergence needs. Below 1, sums from the poor early models fade.
_DECAY = 0.75
# A component that sees no rows for long fades, but not to zero, so that it can return.
_LEAST_WEIGHT = 1e-12


def absorb(mixture: Mixture, seen: float, batch: Data, forgetting: float, step: MStep) -> Mixture:
    """Return the mixture after one more batch, when it stands for `seen` rows so far.

    The batch gets the share (its rows / all rows)^0.75 of the blend, and at least `forgetting`.
    """
    size = batch.total_weight
    share = max((size / (seen + size)) ** _DECAY, forgetting)
    remembered = mixture._replace(weights=np.maximum(mixture.weights, _LEAST_WEIGHT))
    fresh = batch.sweep(mixture)
    # The old covariances hold the ridge already, so only the batch's part receives it.
    ridge = step.with_ridge(np.zeros_like(fresh.second))
    fresh.second = fresh.second + ridge * fresh.counts[:, None, None]
    sums = Sums.implied_by(remembered, size * (1 - share) / share) + fresh
    return step._replace(ridge=0.0)(sums, mixture)
