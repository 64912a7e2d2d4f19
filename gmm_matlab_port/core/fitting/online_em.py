"""Stepwise EM: a running blend of sums, for data that arrives in batches."""

import numpy as np

from ..data.rows import Data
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
    remembered = size * (1 - share) / share * np.maximum(mixture.weights, _LEAST_WEIGHT)
    sums = batch.sweep(mixture).with_pseudo_observations(remembered, step.without_ridge(mixture))
    return step(sums, mixture)
