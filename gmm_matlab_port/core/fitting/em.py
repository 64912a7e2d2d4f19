"""The driver: sweep and M step in turn, under a stopping rule that it is handed."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .. import kernels
from ..data.rows import Data, IncompleteRows
from ..data.sums import Sums
from ..data.threads import thread_count
from ..model.covariance_models import CovarianceModel
from ..model.mixture import Mixture
from .m_step import MStep, as_mixture, maximize, workspace

# With centred sums, the likelihood can fall by rounding at a fixed point.
_ROUNDING = 1e-13


def expect_kernels(data: Data, models: Iterable[CovarianceModel], others: str) -> None:
    """Have the kernels of EM under these models, and the others named, compiled side by side."""
    sweep = "sweep_patterns score_patterns" if isinstance(data, IncompleteRows) else ""
    names = f"sweep_rows is_off_centre estimate factorize constrain {sweep} {others}".split()
    kernels.expect({*names, *(model.projection for model in models)}, thread_count)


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
    """The end of a run.

    `log_likelihood` is that of the last E step. Only if `run_em` stops at its limit has an M step
    followed it.
    """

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


class Run:
    """The state of a run of EM, and the two steps that advance it in place."""

    def __init__(self, data: Data, start: Mixture, step: MStep, cutoff: float) -> None:
        k, d = start.means.shape
        self.data, self.step, self._cutoff = data, step, cutoff
        self.work, self.rules = workspace(step.model, k, d, start), step.rules(d)
        self.sums = Sums.zero(np.empty((k, d)), start)
        self.piece = data.as_one_piece(start)

    def sweep(self) -> float:
        """Fill the sums about their present centres, and return the log-likelihood."""
        work, own = self.work, self.sums
        if self.piece:
            given = *self.piece[1:], work.means, work.whiteners, work.log_peaks, self._cutoff
            return getattr(kernels, self.piece[0])(*given, *own.arrays)
        mixture = Mixture(*work[:3], self.step.model, *work[3:5])
        sums = self.data.sweep(mixture, own.centres, self._cutoff)
        own.counts[:], own.first[:], own.second[:], _ = sums.arrays
        return float(sums.log_likelihood)

    def e_step(self) -> float:
        """Sweep the data about the means, and return the log-likelihood."""
        self.sums.centres[:] = self.work.means
        return self.sweep()

    def m_step(self) -> None:
        """Update the parameters from the last sweep, or raise `CollapseError`."""
        sums = self.sums
        if kernels.is_off_centre(sums.counts, sums.first, sums.second):
            sums.centres[:] = sums.means
            self.sweep()
        if not maximize(sums, self.work, self.rules, True):
            raise self.step.explain(self.work, sums.counts)

    def result(self) -> Mixture:
        """End the run, and return its mixture if that passes the final test for collapse."""
        mixture = as_mixture(self.work, self.step.model)
        self.step.check_final(mixture, self.data.total_weight)
        return mixture


def run_em(
    data: Data,
    mixture: Mixture,
    step: MStep,
    rule: StoppingRule,
    cutoff: float = 0.0,
    observe: Callable[[int, float], None] | None = None,
) -> Fit:
    """Run plain EM, or raise `CollapseError`. `observe` gets each iteration and its likelihood."""
    run, trace, converged = Run(data, mixture, step, cutoff), list[float](), False
    for iteration in range(1, rule.limit + 1):
        trace.append(run.e_step())
        if observe:
            observe(iteration, trace[-1])
        if converged := iteration > 1 and rule.is_met(*trace[-2:]):
            break
        run.m_step()
    return Fit(run.result(), trace[-1] if trace else math.nan, trace, converged)


def log_likelihood_of(data: Data, mixture: Mixture) -> float:
    """Return the total log-likelihood."""
    # A cutoff leaves the likelihood as it is, and this one spares all the moments.
    return data.sweep(mixture, None, math.inf).log_likelihood


def evaluated(data: Data, mixture: Mixture) -> Fit:
    """Return a mixture as a fit to these rows, with no iteration."""
    log_likelihood = log_likelihood_of(data, mixture)
    return Fit(mixture, log_likelihood, [log_likelihood], False)
