"""Telling real components from those that only a few rows hold up."""

import math

import numpy as np

from .. import kernels
from ..em import Fit, log_likelihood_of
from ..errors import CollapseError
from ..mixture import as_matrices
from .problem import Problem

_FEW = 10
"""Times the rows that a covariance needs. Chance does not line up more than that."""
_THIN = 1 / 25
"""The variance, in some direction, relative to that of the typical component."""
_SLACK = 0.01


def screen(problem: Problem, fit: Fit) -> None:
    """Raise `CollapseError` if a component has too few rows, or is a chance alignment.

    The rows that define a covariance can always be fitted by it, so only the others are evidence.
    A thin component of few rows must earn its parameters' price in BIC from those others alone.
    """
    if not problem.is_strict:
        return
    mixture, n = fit.mixture, problem.data.total_weight
    least, counts = mixture.structure.least_rows(mixture.n_columns), n * mixture.weights
    if counts.min() < least - (0.5 if mixture.structure.shared else _SLACK):
        raise CollapseError(
            f"Component {counts.argmin() + 1} rests on {counts.min():.3g} row(s), and needs {least}."
        )
    if mixture.structure.shared or mixture.n_components == 1:
        return
    floor, k = problem.regularization.floor, mixture.n_components
    for c in np.flatnonzero(counts < _FEW * least):
        others = mixture.select(np.delete(np.arange(k), c))
        whitener = as_matrices(mixture.whiteners[c])
        typical = np.tensordot(others.weights, others.matrices, 1)
        if np.linalg.eigvalsh(whitener @ typical @ whitener.T)[-1] * _THIN < 1:
            continue
        own = mixture.means[[c]], mixture.covariances[[c]]
        rests_on_ties = (
            floor is not None and kernels.first_collapsed(*own, 0.0, 0.0, 2 * floor) >= 0
        )
        gain = fit.log_likelihood - log_likelihood_of(problem.data, others)
        price = (mixture.parameter_count - others.parameter_count) * math.log(n) / 2
        if rests_on_ties or gain * (1 - least / counts[c]) < price:
            raise CollapseError(
                f"Component {c + 1} is a chance alignment of {counts[c]:.3g} row(s)."
            )
