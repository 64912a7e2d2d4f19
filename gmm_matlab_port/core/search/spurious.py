"""Telling real components from those that only a few rows hold up."""

import numpy as np

from ...errors import CollapseError
from ..arrays import Ints
from ..fitting.em import Fit, evaluated
from ..model.criteria import penalty
from ..model.mixture import Mixture
from .problem import Problem
from .tuning import FEW, LEAST_EFFECTIVE_ROWS, THIN

_SLACK = 0.01


def _thin(mixture: Mixture, components: Ints) -> Ints:
    """Return those that are far narrower, in some direction, than the other components."""
    weighted = mixture.weights[:, None, None] * mixture.covariances
    others = weighted.sum(axis=0) - weighted[components]
    typical = others / (1 - mixture.weights[components, None, None])
    whiteners = mixture.whiteners[components]
    if typical.shape[1] == 1:
        ratios = typical[:, 0] * whiteners[:, 0] ** 2
    else:
        ratios = np.linalg.eigvalsh(whiteners @ typical @ whiteners.mT)
    return components[ratios.max(axis=1) * THIN > 1]


def screen(problem: Problem, fit: Fit) -> None:
    """Raise `CollapseError` if a component has too few rows, or is spurious.

    The rows that define a covariance can always be fitted by it, so only the others are evidence.
    A thin component of few rows must earn its parameters' price in BIC from those others alone.
    """
    if not problem.needs_rows:
        return
    mixture, n = fit.mixture, problem.data.total_weight
    least, counts = mixture.model.least_rows(mixture.n_columns), n * mixture.weights
    needed = max(least, LEAST_EFFECTIVE_ROWS) if mixture.n_components > 1 else least
    # A component has at least its weight over the heaviest row's, which mostly saves the sweeps.
    if (design := problem.design) and counts.min() < needed * design.heaviest:
        fewest = design.effective_rows(mixture)[problem.known.size :].min(initial=needed)
        if fewest < needed - _SLACK:
            raise CollapseError(f"A component has {fewest:.3g} effective rows, and needs {needed}.")
    if problem.known.fixed:  # A covariance that is given needs no rows.
        counts[np.flatnonzero(problem.known.fixed.is_held[2, : len(counts)])] = np.inf
    if counts.min() < least - (0.5 if least == 1 else _SLACK):
        raise CollapseError(
            f"Component {counts.argmin() + 1} is estimated from {counts.min():.3g} row(s), "
            f"and needs {least}."
        )
    if least == 1 or mixture.n_components == 1:
        return
    small = problem.known.size + np.flatnonzero(counts[problem.known.size :] < FEW * least)
    for c in _thin(mixture, small).tolist() if len(small) else ():
        others = mixture.select(np.delete(np.arange(mixture.n_components), c))
        gain = problem.merit(fit) - problem.merit(evaluated(problem.data, others))
        price = penalty("BIC", mixture.parameter_count - others.parameter_count, n) / 2
        if gain * (1 - least / counts[c]) < price:
            raise CollapseError(f"Component {c + 1} is spurious, with {counts[c]:.3g} row(s).")
