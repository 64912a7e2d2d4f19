"""The M step: from sums to the next mixture. It never sees data."""

from typing import NamedTuple, Self

import numpy as np

from . import kernels
from .arrays import EPSILON, Floats
from .collapse import check_spread
from .mixture import Mixture
from .structure import Structure
from .sums import Sums


class Regularization(NamedTuple):
    """What keeps covariances away from zero.

    Attributes
    ----------
    ridge : float
        Added to every variance.
    floor : (d,), optional
        Sigma - diag(floor) is kept positive semi-definite. Unlike a ridge, this leaves a
        covariance that already obeys it untouched.
    """

    ridge: float = 0.0
    floor: Floats | None = None

    @classmethod
    def of(cls, ridge: float, steps: Floats) -> Self:
        """Return the ridge if there is one, and else the variance of rounding to these steps."""
        return cls(ridge, steps**2 / 12 if steps.any() and not ridge else None)


UNREGULARIZED = Regularization()


def maximize(
    sums: Sums,
    structure: Structure,
    regularization: Regularization = UNREGULARIZED,
    epsilon: float = EPSILON,
) -> Mixture:
    """Return the most likely mixture for these sums, or raise `CollapseError`."""
    ridge, floor = regularization
    weights, means, covariances = estimate(sums, structure, ridge)
    covariances = raise_to_floor(means, covariances, floor, structure)
    check_spread(sums.counts, means, covariances, ridge, epsilon)
    return Mixture.adopt(weights, means, covariances, structure)


def estimate(sums: Sums, structure: Structure, ridge: float) -> tuple[Floats, Floats, Floats]:
    """Return the weights, means and covariances, sound or not."""
    found = np.empty(sums.counts.shape), np.empty(sums.first.shape), np.empty(sums.second.shape)
    moments = sums.counts, sums.first, sums.second, sums.centres
    kernels.estimate(*moments, structure.form == "spherical", structure.shared, ridge, *found)
    return found


def raise_to_floor(
    means: Floats, covariances: Floats, floor: Floats | None, structure: Structure
) -> Floats:
    """Return the most likely covariances that are at least diag(floor).

    In coordinates where Sigma + floor is the identity, both are diagonal, with entries s and
    1 - s, and the answer is the larger of the two. This holds also where some floors are zero.
    """
    if floor is None or kernels.first_collapsed(means, covariances, 0.0, 0.0, floor) < 0:
        return covariances
    if covariances.shape[1] == 1:
        return np.maximum(covariances, floor.max() if structure.form == "spherical" else floor)
    try:
        factors = np.linalg.cholesky(covariances + np.diag(floor))
        halves = np.linalg.solve(factors, np.diag(np.sqrt(floor)))
        floor_shares, axes = np.linalg.eigh(halves @ halves.mT)
    except np.linalg.LinAlgError:
        return covariances  # Flat in a direction that has no floor: the test for collapse says so.
    lifts = factors @ axes * np.sqrt(np.maximum(2 * floor_shares - 1, 0.0))[:, None, :]
    raised = covariances + lifts @ lifts.mT
    return (raised + raised.mT) / 2
