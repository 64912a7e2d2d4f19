"""The driver of EM, under a stopping rule that it is handed. `kernels/em.py` has the loop."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .. import kernels
from ..arrays import NOTHING, read_only
from ..data.rows import Data, IncompleteRows
from ..data.sums import Sums
from ..data.threads import thread_count
from ..kernels.records import Source
from ..model.covariance_models import CovarianceModel
from ..model.mixture import Mixture
from .m_step import MStep, as_mixture, workspace

Observer = Callable[[int, float], None]

_NO_PIECE = "", read_only(np.empty((0, 0))), NOTHING
_ITERATIONS_PER_CALL = 100  # Ctrl-C has to wait for a call of the kernel.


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


class EMState:
    """The state of a run of EM, as the kernels take it. They advance it in place."""

    def __init__(self, data: Data, start: Mixture, step: MStep, cutoff: float) -> None:
        k, d = start.means.shape
        work = workspace(step.model, k, d, start)
        own = Sums.zero(np.empty((k, d)), start)

        def sweep() -> float:
            sums = data.sweep(Mixture(*work[:3], step.model, *work[3:5]), own.centres, cutoff)
            own.counts[:], own.first[:], own.second[:], _ = sums.arrays
            return float(sums.log_likelihood)

        name, rows, weights = data.as_one_piece(start) or _NO_PIECE
        address, self._sweep = kernels.address(name) if name else 0, sweep  # Its id must live on.
        self.source = Source(
            address, id(sweep), rows, weights, data.total_weight, cutoff, *own.arrays
        )
        self.work = work
        self.step = step
        self.rules = step.rules(d)
        self.trace = list[float]()

    def advance(self, rule: StoppingRule, most: int, observe: Observer | None = None) -> bool:
        """Iterate at most so often, or raise `CollapseError`. Return whether the run converged."""
        trace = np.empty(most)
        previous = self.trace[-1] if self.trace else math.nan
        count, converged, collapsed = kernels.iterate(
            self.source, self.work, self.rules, rule.absolute, rule.relative, previous, trace
        )
        self.trace += trace[:count].tolist()
        if observe:
            observe(len(self.trace), self.trace[-1])
        if collapsed:
            raise self.step.explain(self.work, self.source.counts)
        return bool(converged)

    def result(self) -> Mixture:
        """End the run, and return its mixture if that passes the final test for collapse."""
        mixture = as_mixture(self.work, self.step.model)
        self.step.check_final(mixture, self.source.total_weight)
        return mixture


def run_em(
    data: Data,
    mixture: Mixture,
    step: MStep,
    rule: StoppingRule,
    cutoff: float = 0.0,
    observe: Observer | None = None,
) -> Fit:
    """Run plain EM, or raise `CollapseError`. `observe` gets each iteration and its likelihood."""
    run = EMState(data, mixture, step, cutoff)
    converged = False
    while not converged and (left := rule.limit - len(run.trace)):
        converged = run.advance(rule, 1 if observe else min(left, _ITERATIONS_PER_CALL), observe)
    return Fit(run.result(), run.trace[-1] if run.trace else math.nan, run.trace, converged)


def log_likelihood_of(data: Data, mixture: Mixture) -> float:
    """Return the total log-likelihood."""
    # A cutoff leaves the likelihood as it is, and this one spares all the moments.
    return data.sweep(mixture, None, math.inf).log_likelihood


def evaluated(data: Data, mixture: Mixture) -> Fit:
    """Return a mixture as a fit to these rows, with no iteration."""
    log_likelihood = log_likelihood_of(data, mixture)
    return Fit(mixture, log_likelihood, [log_likelihood], False)
