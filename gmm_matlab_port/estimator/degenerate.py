"""The estimator returns a fit on any data. These are the cases in which it has to say how."""

import numpy as np

from ..core.fitting.collapse import first_below
from ..core.model.mixture import Mixture
from ..core.search.outcome import Outcome


def why_degenerate(outcome: Outcome, wanted: int | None) -> str:
    """Return why some component is not estimated from its own rows, or nothing."""
    mixture, floor = outcome.fit.mixture, outcome.problem.step.floor
    if wanted and mixture.n_components < wanted:
        return f"The data has only {mixture.n_components} distinct row(s), so components repeat."
    if outcome.borrowers:
        return "Some component holds only outliers, so it has the covariance of another."
    if not outcome.is_supported:
        return "The data does not support so many components, so a floor holds them up."
    if floor is not None:
        # A floor from rounding is part of the data, and needs no warning.
        arbitrary = np.where(floor > outcome.problem.resolution.grid_steps**2 / 12, floor, 0.0)
        if first_below(mixture.means, mixture.covariances, 0.0, 0.0, 1.01 * arbitrary) >= 0:
            return "Some component has no spread in some direction, so a floor holds it up."
    return ""


def repeated_to(mixture: Mixture, k: int | None) -> Mixture:
    """Return the same density with k components, by sharing some weights between copies."""
    sources = np.sort(np.arange(k or mixture.n_components) % mixture.n_components)
    weights = (mixture.weights / np.bincount(sources))[sources]
    return Mixture.of(weights, mixture.means[sources], mixture.covariances[sources], mixture.model)
