"""Moments of groups whose members are given, by the same sweeps as everything else."""

from collections.abc import Iterable

import numpy as np

from ...errors import GMMError
from ..arrays import Floats
from ..data.rows import Data
from ..data.sums import Sums
from ..model.covariance_models import DIAGONAL, CovarianceModel
from ..model.mixture import Mixture, uncorrelated
from .em import centred_sweep


def group_sums(groups: Iterable[Data], model: CovarianceModel) -> Sums:
    """Return sums with one component for each group of complete rows."""
    return Sums.side_by_side([_sums_of_one(group, model) for group in groups])


def column_moments(data: Data) -> tuple[Floats, Floats]:
    """Return each column's mean and variance, with divisor n. A constant has exactly 0."""
    sums = _sums_of_one(data, DIAGONAL)
    if not np.isfinite(sums.second).all():
        raise GMMError("The values are so large that their squares overflow. Rescale the data.")
    shift = sums.first[0] / sums.counts[0]
    return sums.means[0], sums.second[0, 0] / sums.counts[0] - shift**2


def _sums_of_one(data: Data, model: CovarianceModel) -> Sums:
    # Every posterior of a lone component is 1, whatever its parameters.
    first_row, _ = data.take(np.zeros(1, np.int64))
    identity = uncorrelated(np.ones(data.n_columns), model)
    return centred_sweep(data, Mixture.of([1.0], first_row, identity, model))
