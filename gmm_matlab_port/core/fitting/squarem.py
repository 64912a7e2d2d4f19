"""EM with squared extrapolation (SQUAREM, by Varadhan and Roland), under a safeguard.

Two EM steps give a direction and a curvature. A leap along them is kept only if it is a valid
mixture and no less likely than the plain step, so the likelihood still never falls.
"""

import contextlib
import math

import numpy as np

from ...errors import CollapseError
from .. import kernels
from ..data.rows import Data
from ..model.mixture import Mixture
from .em import Fit, Run
from .m_step import MStep

CUTOFF = 1e-12
"""Posteriors this small move no parameter that matters, and skipping them saves time."""

_STRIDE_GROWTH = 4.0
# A run is given up when so many more cycles at its present pace would not reach its target.
_LOOKAHEAD_CYCLES = 8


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
    the leaps lengthen on it. `limit` counts iterations, of which a cycle has up to three.
    """
    run = Run(data, mixture, step, CUTOFF)
    packed, metric, longest = run.work.packed, np.empty(run.work.parameter_count), _STRIDE_GROWTH
    kernels.information_metric(mixture.weights, mixture.covariances, metric)
    trace = [run.e_step()]
    marks, converged = [trace[0]], False
    while not converged and len(trace) < limit:
        first = packed.copy()
        run.m_step()
        trace.append(run.e_step())
        marks[0] = min(marks[0], trace[1])  # A start that is outside the model may be too likely.
        if len(trace) + 2 <= limit:
            second = packed.copy()
            run.m_step()
            third = packed.copy()
            stride = kernels.extrapolate(first, second, packed, metric, longest)
            if stride > 1 and _lands(run, trace):
                longest *= _STRIDE_GROWTH if stride == longest else 1
            elif stride > 1:
                packed[:], longest = third, max(2.0, stride / 2)
                step.factorize(run.work)
            trace.append(run.e_step())
        marks.append(trace[-1])
        # EM never loses likelihood, so a loss means that only rounding error is left.
        converged = len(marks) > window and marks[-1] - marks[-1 - window] < tolerance
        if marks[-1] + _LOOKAHEAD_CYCLES * (marks[-1] - marks[-2]) < target:
            break
    return Fit(run.result(), trace[-1], trace, converged)


def _lands(run: Run, trace: list[float]) -> bool:
    """Take one more step from the leap, if it is valid and no less likely than the last iterate."""
    work = run.work
    work.weights /= math.fsum(work.weights.tolist())
    work.scatter[:] = work.covariances
    if not run.step.constrain(work, work.weights * run.data.total_weight, has_previous=False):
        return False
    if (log_likelihood := run.e_step()) >= trace[-1]:
        with contextlib.suppress(CollapseError):
            run.m_step()
            trace.append(log_likelihood)
            return True
    return False
