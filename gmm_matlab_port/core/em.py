"""The driver: sweep and maximize in turn, under a stopping rule that it is handed."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import kernels
from .collapse import check_spread
from .data import Data
from .maximize import UNREGULARIZED, Regularization, maximize
from .mixture import Mixture
from .sums import Sums

StoppingRule = Callable[[Sequence[float]], bool]
"""Says, from the log-likelihoods so far, whether the run has converged."""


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
    has_converged: StoppingRule,
    limit: int,
    regularization: Regularization = UNREGULARIZED,
    cutoff: float = 0.0,
) -> Fit:
    """Run plain EM for at most `limit` iterations, or raise `CollapseError`."""
    trace: list[float] = []
    converged = False
    for _ in range(limit):
        sums = centred_sweep(data, mixture, cutoff)
        trace.append(sums.log_likelihood)
        if converged := has_converged(trace):
            break
        mixture = maximize(sums, mixture.structure, regularization, data.epsilon)
    log_likelihood = trace[-1] if converged else log_likelihood_of(data, mixture)
    check_final(data, mixture, regularization)
    return Fit(mixture, log_likelihood, trace, converged)


def log_likelihood_of(data: Data, mixture: Mixture) -> float:
    """Return the total log-likelihood."""
    # A cutoff leaves the likelihood as it is, and this one spares all the moments.
    return data.sweep(mixture, None, math.inf).log_likelihood


def check_final(data: Data, mixture: Mixture, regularization: Regularization) -> None:
    """Apply the stricter test for collapse that a finished model must pass."""
    counts, ridge = mixture.weights * data.total_weight, regularization.ridge
    check_spread(counts, mixture.means, mixture.covariances, ridge, data.epsilon, final=True)
