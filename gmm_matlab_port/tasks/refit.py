"""Where a model came from, and how it would have come out on other rows."""

import math

import numpy as np

from ..core.arrays import EPSILON, Floats, Numbers
from ..core.data import Rows, as_rows, has_missing
from ..core.em import log_likelihood_of
from ..core.m_step import MStep
from ..core.mixture import Mixture
from ..core.scores import score
from ..core.squarem import run_squarem
from ..toolbox.gmdistribution import gmdistribution

# In log-likelihood per row. The first allows for rows that were rounded on their way to a file.
_SAME_LIKELIHOOD, _REFIT_TOLERANCE = 1e-4, 1e-5


def fitted_rows(gm: gmdistribution, values: Numbers) -> Rows | None:
    """Return the rows that the fit used, if these values are the ones that it was given.

    They are recognised by their number and their likelihood, in any order.
    """
    n, aside = gm.NumObservations, len(gm.OutlierRows)
    if n is None or len(values) < n - 0.5:
        return None
    kept = [values]
    if aside:  # The rows may have been sorted since, or the outliers removed.
        nearest = score(gm.mixture, values, distances=True).distances.min(axis=1)
        kept.append(np.delete(values, np.argsort(nearest)[-aside:], axis=0))
        if gm.OutlierRows.max() <= len(values):
            kept.append(np.delete(values, gm.OutlierRows - 1, axis=0))
    candidates = [as_rows(part) for part in kept]
    if has_missing(values):
        candidates.append(as_rows(values, missing="drop"))
    for rows in candidates:
        if math.isclose(n, rows.total_weight, rel_tol=1e-6):
            loss = -log_likelihood_of(rows, gm.mixture)
            if abs(loss - gm.NegativeLogLikelihood) <= _SAME_LIKELIHOOD * n:
                return rows
    return None


def step_of(gm: gmdistribution, steps: Floats | None = None) -> MStep:
    """Return the M step of a model's fit. `steps` stands in for resolutions that it lacks."""
    if gm.statistics.ColumnResolutions is not None:
        steps = np.array(gm.statistics.ColumnResolutions)
    steps = np.zeros(gm.NumVariables) if steps is None else steps
    return MStep.on_grid(gm.mixture.model, gm.RegularizationValue or 0.0, steps, EPSILON)


def refit(start: Mixture, rows: Rows, step: MStep, limit: int = 100) -> Mixture:
    """Run EM from a fit on other rows, or raise `CollapseError`."""
    tolerance = _REFIT_TOLERANCE * rows.total_weight
    return run_squarem(rows, start, step, tolerance, limit=limit).mixture
