"""Telling real components from those that only a few rows hold up."""

import contextlib

import numpy as np

from ...errors import CollapseError
from .. import kernels
from ..criteria import penalty
from ..em import Fit, log_likelihood_of
from ..mixture import Mixture, as_matrices
from ..squarem import run_squarem
from .problem import Problem

_FEW = 10
"""Times the rows that a covariance needs. Chance does not line up more than that."""
_THIN = 1 / 25
"""The variance, in some direction, relative to that of the other components."""
_SLACK = 0.01
_CAUTIOUS_STEPS = 100


def _without(mixture: Mixture, c: int) -> Mixture:
    return mixture.select(np.delete(np.arange(mixture.n_components), c))


def _is_thin(mixture: Mixture, c: int) -> bool:
    others, whitener = _without(mixture, c), as_matrices(mixture.whiteners[c])
    typical = np.tensordot(others.weights, others.matrices, 1)
    return bool(np.linalg.eigvalsh(whitener @ typical @ whitener.T)[-1] * _THIN > 1)


def screen(problem: Problem, fit: Fit) -> None:
    """Raise `CollapseError` if a component has too few rows, or is spurious.

    The rows that define a covariance can always be fitted by it, so only the others are evidence.
    A thin component of few rows must earn its parameters' price in BIC from those others alone.
    """
    if not problem.is_strict:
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
    for c in np.flatnonzero(counts < _FEW * least).tolist():
        if not _is_thin(mixture, c):
            continue
        own, others = (mixture.means[[c]], mixture.covariances[[c]]), _without(mixture, c)
        is_ties = floor is not None and kernels.first_collapsed(*own, 0.0, 0.0, 2 * floor) >= 0
        gain = fit.log_likelihood - log_likelihood_of(problem.data, others)
        price = penalty("BIC", mixture.parameter_count - others.parameter_count, n) / 2
        if is_ties or gain * (1 - least / counts[c]) < price:
            raise CollapseError(f"Component {c + 1} is spurious, with {counts[c]:.3g} row(s).")


def last_valid_step(problem: Problem, mixture: Mixture) -> Fit | None:
    """Run plain EM and stop before a spare component begins to shrink onto a few rows.

    There is no result if the one that turns thin has many rows, for then the ties are real.
    """
    many = _FEW * mixture.model.least_rows(mixture.n_columns) / problem.data.total_weight
    valid, trace = None, list[float]()
    with contextlib.suppress(CollapseError):
        for _ in range(_CAUTIOUS_STEPS):
            fit = run_squarem(problem.data, mixture, problem.step_for(mixture.model), 0.0, limit=2)
            mixture = fit.mixture
            if thin := [c for c in range(mixture.n_components) if _is_thin(mixture, c)]:
                return valid if mixture.weights[thin].max() < many else None
            screen(problem, fit)
            trace = [*trace, fit.log_likelihood]
            valid = Fit(mixture, fit.log_likelihood, trace, converged=False)
    return valid
