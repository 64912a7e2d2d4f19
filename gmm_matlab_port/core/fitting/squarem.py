"""Accelerated EM, for the search. `kernels/squarem.py` has the loop."""

import math

import numpy as np

from .. import kernels
from ..data.rows import Data
from ..model.mixture import Mixture
from .em import EMState, Fit
from .m_step import MStep

CUTOFF = 1e-12
"""Posteriors this small move no parameter that matters, and skipping them saves time."""

_MOST_ITERATIONS = 1_000_000


def run_squarem(
    data: Data,
    mixture: Mixture,
    step: MStep,
    tolerance: float,
    *,
    window: int = 1,
    target: float = -math.inf,
    limit: int = 10_000,
) -> Fit:
    """Run until `window` cycles together gain less than `tolerance`, or raise `CollapseError`.

    Differences of log-likelihoods do not depend on units. A plateau does not end the run, because
    the leaps lengthen on it. A run that will not reach the log-likelihood `target` is given up.
    `limit` counts iterations, of which a cycle has up to three.
    """
    run = EMState(data, mixture, step, CUTOFF)
    trace = np.empty(min(max(limit, 1), _MOST_ITERATIONS))
    count, converged = kernels.accelerate(
        run.source, run.work, run.rules, tolerance, window, target, trace
    )
    if not count:
        raise step.explain(run.work, run.source.counts)
    return Fit(run.result(), float(trace[count - 1]), trace[:count].tolist(), converged)
