"""After the search, the floor stays only where a variance would collapse without it."""

import numpy as np

from ...errors import CollapseError
from ..fitting.em import Fit
from ..fitting.squarem import run_squarem
from .problem import Problem
from .spurious import flaw_of
from .tuning import FINAL, FINAL_ON_MANY_ROWS, FINAL_WINDOW, SAMPLE_ROWS


def refit_without_floor(problem: Problem, fit: Fit, limit: int) -> Fit:
    """Return the maximum near a fit, with the floor lowered for every variance that can do without.

    Those that then sink to the lowered floor get the usual one back, and EM starts again.
    """
    mixture = fit.mixture
    data = problem.data
    step = problem.full_step_for(mixture)
    if not (step.floor and step.floor.is_active(mixture)):
        return fit
    tolerance = (FINAL if data.n_rows <= SAMPLE_ROWS else FINAL_ON_MANY_ROWS) * data.total_weight
    is_free = np.ones(mixture.means.shape, bool)
    while is_free.any():
        floor = step.floor.lowered(is_free)
        lowered = step._replace(floor=floor)
        try:
            free = run_squarem(data, mixture, lowered, tolerance, window=FINAL_WINDOW, limit=limit)
        except CollapseError:
            break
        # Where several columns share a flat direction, each has up to d times its floor.
        least = 2 * mixture.n_columns * floor.variances
        has_sunk = is_free & (free.mixture.residual_variances < least)
        if not has_sunk.any():
            is_better = free.converged and free.log_likelihood > fit.log_likelihood
            if is_better and not flaw_of(problem, free):
                return free._replace(trace=[*fit.trace, *free.trace[1:]])
            break
        is_free &= ~has_sunk
    return fit
