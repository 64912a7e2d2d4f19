"""After the search, the floor stays only where a variance would collapse without it."""

import contextlib

import numpy as np

from ...errors import CollapseError
from ..fitting.em import Fit
from ..fitting.m_step import LOWERED_FLOOR
from ..fitting.squarem import run_squarem
from .problem import Problem
from .spurious import flaw_of
from .tuning import FINAL, FINAL_ON_MANY_ROWS, FINAL_WINDOW, SAMPLE_ROWS


def released(problem: Problem, fit: Fit, limit: int) -> Fit:
    """Return the maximum near a fit, with the floor lowered for every variance that can do without.

    Those that then sink to the lowered floor get the usual one back, and EM starts again.
    """
    mixture, data = fit.mixture, problem.data
    step, (k, d) = problem.full_step_for(mixture), mixture.means.shape
    if step.floor is None or not step.is_at_floor(mixture):
        return fit
    tolerance = (FINAL if data.n_rows <= SAMPLE_ROWS else FINAL_ON_MANY_ROWS) * data.total_weight
    is_held = np.zeros((k, d), bool)
    with contextlib.suppress(CollapseError):
        while not is_held.all():
            floor = step.floor * np.where(is_held, 1, LOWERED_FLOOR)
            lowered = step._replace(floor=floor.ravel())
            free = run_squarem(data, mixture, lowered, tolerance, window=FINAL_WINDOW, limit=limit)
            # Where several columns share a flat direction, each has up to d times its floor.
            has_sunk = ~is_held & (free.mixture.residual_variances < 2 * d * floor)
            if not has_sunk.any():
                is_better = (
                    free.converged
                    and free.log_likelihood > fit.log_likelihood
                    and not flaw_of(problem, free)
                )
                return free._replace(trace=[*fit.trace, *free.trace[1:]]) if is_better else fit
            is_held |= has_sunk
    return fit
