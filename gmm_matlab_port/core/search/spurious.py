"""Telling real components from those that only a few rows hold up."""

import numpy as np

from ...errors import CollapseError
from ..collapse import first_below
from ..criteria import penalty
from ..em import Fit, log_likelihood_of
from ..mixture import Mixture, as_matrices
from .problem import Problem
from .tuning import FEW, THIN

_SLACK = 0.01


def _without(mixture: Mixture, c: int) -> Mixture:
    return mixture.select(np.delete(np.arange(mixture.n_components), c))


def _is_thin(mixture: Mixture, c: int) -> bool:
    others, whitener = _without(mixture, c), as_matrices(mixture.whiteners[c])
    typical = np.tensordot(others.weights, others.matrices, 1)
    return bool(np.linalg.eigvalsh(whitener @ typical @ whitener.T)[-1] * THIN > 1)


def screen(problem: Problem, fit: Fit) -> None:
    """Raise `CollapseError` if a component has too few rows, or is spurious.

    The rows that define a covariance can always be fitted by it, so only the others are evidence.
    A thin component of few rows must earn its parameters' price in BIC from those others alone.
    """
    if not problem.step.is_strict:
        return
    mixture, n, floor = fit.mixture, problem.data.total_weight, problem.step.floor
    least, counts = mixture.model.least_rows(mixture.n_columns), n * mixture.weights
    if counts.min() < least - (0.5 if least == 1 else _SLACK):
        raise CollapseError(
            f"Component {counts.argmin() + 1} is estimated from {counts.min():.3g} row(s), "
            f"and needs {least}."
        )
    if least == 1 or mixture.n_components == 1:
        return
    for c in np.flatnonzero(counts < FEW * least).tolist():
        if not _is_thin(mixture, c):
            continue
        own, others = (mixture.means[[c]], mixture.covariances[[c]]), _without(mixture, c)
        is_at_floor = floor is not None and first_below(*own, 0.0, 0.0, 2 * floor) >= 0
        gain = fit.log_likelihood - log_likelihood_of(problem.data, others)
        price = penalty("BIC", mixture.parameter_count - others.parameter_count, n) / 2
        if is_at_floor or gain * (1 - least / counts[c]) < price:
            raise CollapseError(f"Component {c + 1} is spurious, with {counts[c]:.3g} row(s).")
