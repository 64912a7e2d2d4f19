"""Telling real components from those that rest on only a few rows."""

import numpy as np

from ..arrays import Ints
from ..fitting.em import Fit, evaluated
from ..model.criteria import penalty
from ..model.mixture import Mixture
from .problem import Problem
from .tuning import FEW, LEAST_EFFECTIVE_ROWS, THIN

_SLACK = 0.01


def flaw_of(problem: Problem, fit: Fit) -> str:
    """Return why a component has too few rows or is spurious, or nothing.

    The rows that define a covariance can always be fitted by it, so only the others count for it.
    A thin component of few rows must earn its parameters' price in BIC from those others alone.
    """
    if not problem.needs_rows:
        return ""
    mixture = fit.mixture
    k, d = mixture.means.shape
    n = problem.data.total_weight
    counts = n * mixture.weights
    least = mixture.model.least_rows(d)
    first_free = problem.known.size

    needed = max(least, LEAST_EFFECTIVE_ROWS) if k > 1 else least
    # A component has at least its weight over the heaviest row's, which mostly saves the sweeps.
    if (design := problem.design) and counts.min() < needed * design.heaviest:
        fewest = design.effective_rows(mixture)[first_free:].min(initial=needed)
        if fewest < needed - _SLACK:
            return f"A component has {fewest:.3g} effective rows, and needs {needed}."

    if problem.known.fixed:  # A covariance that is given needs no rows.
        counts[np.flatnonzero(problem.known.fixed.is_held[2, :k])] = np.inf
    c = counts.argmin()
    if counts[c] < least - (0.5 if least == 1 else _SLACK):
        return f"Component {c + 1} is estimated from {counts[c]:.3g} row(s), and needs {least}."

    if least == 1 or k == 1 or counts[c] >= FEW * least:
        return ""
    small = first_free + np.flatnonzero(counts[first_free:] < FEW * least)
    for c in _thin(mixture, small):
        others = evaluated(problem.data, mixture.select(np.delete(np.arange(k), c)))
        gain = problem.corrected_likelihood(fit) - problem.corrected_likelihood(others)
        price = penalty("BIC", mixture.parameter_count - others.mixture.parameter_count, n) / 2
        if gain * (1 - least / counts[c]) < price:
            return f"Component {c + 1} is spurious, with {counts[c]:.3g} row(s)."
    return ""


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
