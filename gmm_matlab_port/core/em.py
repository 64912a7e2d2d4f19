"""The driver: sweep and M step in turn, under a stopping rule that it is handed."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import kernels
from .data import Data
from .m_step import MStep
from .mixture import Mixture
from .sums import Sums

# With centred sums, the likelihood can fall by rounding at a fixed point.
_ROUNDING = 1e-13


class StoppingRule(NamedTuple):
    """Stop after `limit` iterations, or when L changes by less than absolute + relative |L|."""

    limit: int
    absolute: float = 0.0
    relative: float = 0.0

    def is_met(self, previous: float, latest: float) -> bool:
        """Return whether a run has converged. A real fall is never within a relative tolerance."""
        gain, size = latest - previous, abs(latest)
        is_small = max(gain, 0.0) < self.absolute + self.relative * size
        return is_small and -gain <= self.absolute + _ROUNDING * size


class Fit(NamedTuple):
    """The end of a run. `log_likelihood` is always that of `mixture`."""

    mixture: Mixture
    log_likelihood: float
    trace: Sequence[float]
    converged: bool


def centred_sweep(data: Data, mixture: Mixture, cutoff: float = 0.0) -> Sums:
    """Sweep, and once more about the new means if the old ones lay so far off as to cost digits."""
    sums = data.sweep(mixture, None, cutoff)
    if kernels.is_off_centre(sums.counts, sums.first, sums.second):
        return data.sweep(mixture, sums.means, cutoff)
    return sums


def run_em(
    data: Data,
    mixture: Mixture,
    step: MStep,
    rule: StoppingRule,
    cutoff: float = 0.0,
    observe: Callable[[int, float], None] | None = None,
) -> Fit:
    """Run plain EM, or raise `CollapseError`. `observe` gets each iteration and its likelihood."""
    trace: list[float] = []
    converged = False
    for iteration in range(1, rule.limit + 1):
        sums = centred_sweep(data, mixture, cutoff)
        trace.append(sums.log_likelihood)
        if observe:
            observe(iteration, trace[-1])
        if converged := iteration > 1 and rule.is_met(*trace[-2:]):
            break
        mixture = step(sums, mixture)
    log_likelihood = trace[-1] if converged else log_likelihood_of(data, mixture)
    step.check_final(mixture, data.total_weight)
    return Fit(mixture, log_likelihood, trace, converged)


def log_likelihood_of(data: Data, mixture: Mixture) -> float:
    """Return the total log-likelihood."""
    # A cutoff leaves the likelihood as it is, and this one spares all the moments.
    return data.sweep(mixture, None, math.inf).log_likelihood


def evaluated(data: Data, mixture: Mixture) -> Fit:
    """Return a mixture as a fit to these rows, with no iteration."""
    log_likelihood = log_likelihood_of(data, mixture)
    return Fit(mixture, log_likelihood, [log_likelihood], False)
