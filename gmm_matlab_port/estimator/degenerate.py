"""The estimator returns a fit on any data. These are the cases in which it has to say how."""

import numpy as np

from ..core.fitting.floor import Floor
from ..core.model.mixture import Mixture
from ..core.search.outcome import Outcome


def why_degenerate(outcome: Outcome, wanted: int | None) -> str:
    """Return why some component is not estimated from its own rows, or nothing."""
    mixture = outcome.fit.mixture
    if wanted and mixture.n_components < wanted:
        return f"The data has only {mixture.n_components} distinct row(s), so components repeat."
    if outcome.outlier_components:
        return "Some component holds only outliers, so it has the covariance of another."
    if not outcome.is_supported:
        return "The data does not support so many components, so a floor holds them up."
    if floor := outcome.problem.step.floor:
        # A floor from rounding is part of the data, and needs no warning.
        rounding = Floor.of_rounding(outcome.problem.resolution.grid_steps)
        arbitrary = Floor(np.where(floor.variances > rounding.variances, floor.variances, 0.0))
        if arbitrary.is_active(mixture):
            return "Some component has no spread in some direction, so a floor holds it up."
    return ""


def repeated_to(mixture: Mixture, k: int | None) -> Mixture:
    """Return the same density with k components, by sharing some weights between copies."""
    sources = np.sort(np.arange(k or mixture.n_components) % mixture.n_components)
    weights = (mixture.weights / np.bincount(sources))[sources]
    return Mixture.of(weights, mixture.means[sources], mixture.covariances[sources], mixture.model)
