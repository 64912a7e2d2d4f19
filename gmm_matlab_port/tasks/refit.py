"""Where a model came from, and how it would have come out on other rows."""

import math

from ..core.arrays import Floats
from ..core.data import Rows
from ..core.em import log_likelihood_of
from ..core.m_step import MStep
from ..core.mixture import Mixture
from ..core.squarem import run_squarem
from ..toolbox.gmdistribution import gmdistribution

# In log-likelihood per row. The first allows for rows that were rounded on their way to a file.
_SAME_LIKELIHOOD, _REFIT_TOLERANCE = 1e-4, 1e-5
_REFIT_LIMIT = 100


def was_fitted_to(gm: gmdistribution, rows: Rows) -> bool:
    """Return whether these rows have the number and the likelihood that the fit recorded."""
    n = gm.NumObservations
    if n is None or not math.isclose(n, rows.total_weight, rel_tol=1e-6):
        return False
    loss = -log_likelihood_of(rows, gm.mixture)
    return bool(abs(loss - gm.NegativeLogLikelihood) <= _SAME_LIKELIHOOD * n)


def refit(start: Mixture, rows: Rows, steps: Floats, ridge: float | None) -> Mixture:
    """Run EM from a fit on other rows, whose grid has these steps."""
    step = MStep.on_grid(start.model, ridge or 0.0, steps, rows.epsilon)
    tolerance = _REFIT_TOLERANCE * rows.total_weight
    return run_squarem(rows, start, step, tolerance, limit=_REFIT_LIMIT).mixture
