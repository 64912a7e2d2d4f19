"""The best valid fit so far of each candidate, and the runs of EM that may replace it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...errors import CollapseError, GMMError
from ..data.threads import map_in_order
from ..fitting.em import Fit
from ..fitting.squarem import run_squarem
from ..model.covariance_models import CovarianceModel
from ..model.mixture import Mixture
from .candidates import ModelSpec
from .problem import Problem
from .request import Degeneracy, Request
from .spurious import flaw_of
from .tuning import FINAL_WINDOW, FINE, LEAST_PROGRESS, ROUGH

Start = Callable[[], Mixture]
"""Makes a start, or raises `GMMError`."""

# Setting a run up costs about so many iterations.
_SETUP_ITERATIONS = 5


class Trial(NamedTuple):
    """A run of EM to make. It is given up if it will not reach the log-likelihood `target`."""

    spec: ModelSpec
    start: Start
    target: float = -math.inf


class Result(NamedTuple):
    """The end of a run of EM.

    Attributes
    ----------
    fit : Fit or None
        None if the run collapsed.
    likelihood : float
        The corrected log-likelihood, or -Inf if the fit is not valid.
    tolerance : float
        The one to which the fit has converged.
    failure : str
        Why the fit is not valid.
    """

    fit: Fit | None = None
    likelihood: float = -math.inf
    tolerance: float = math.inf
    failure: str = ""


class BestFits:
    """Runs EM from the starts that it is offered, and keeps what is best.

    Attributes
    ----------
    fits : dict of ModelSpec to Fit
    changed : set of ModelSpec
        Those with a new fit. The caller empties it.
    failures : dict of ModelSpec to str
        Why the last run of that candidate was rejected.
    work : int
        The iterations so far, each times its number of components.
    """

    def __init__(self, problem: Problem, request: Request) -> None:
        self.problem = problem
        self.request = request
        self.fits: dict[ModelSpec, Fit] = {}
        self.changed: set[ModelSpec] = set()
        self.failures: dict[ModelSpec, str] = {}
        self.work = 0
        # Each result that was once the best of its candidate. The last one still is.
        self._history: dict[ModelSpec, list[Result]] = {}

    def likelihood(self, spec: ModelSpec) -> float:
        """Return the corrected log-likelihood of a candidate's best fit, or -Inf if it has none."""
        return self._history[spec][-1].likelihood if spec in self.fits else -math.inf

    def is_possible(self, spec: ModelSpec) -> bool:
        """Return whether there are enough rows, and note the reason if not."""
        problem = self.problem
        distinct = problem.sample.n_rows
        n = problem.data.total_weight
        least = spec.model.least_total(spec.k, problem.data.n_columns)
        needs_spread = self.request.degeneracy is Degeneracy.REFUSE and not self.request.ridge
        if spec.k > distinct - needs_spread:
            self.failures[spec] = f"There are only {distinct} distinct rows."
        elif problem.needs_rows and n < least:
            self.failures[spec] = f"It needs {least} rows, and there are {n:g}."
        elif not self._has_values_for(spec):
            self.failures[spec] = "It has as many parameters as the data has values."
        else:
            return True
        return False

    def _has_values_for(self, spec: ModelSpec) -> bool:
        """Return whether values outnumber parameters, or do so in no model of a required size."""

        def has_spare(model: CovarianceModel) -> bool:
            return self.problem.spare_values(ModelSpec(spec.k, model)) > 0

        if has_spare(spec.model):
            return True
        required = self.request.sizes or [max(1, self.problem.known.size)]
        return spec.k in required and not any(map(has_spare, self.request.models))

    def trial(self, spec: ModelSpec, start: Start, target: float = -math.inf) -> Trial:
        """Return the trial that has to reach both the target and the candidate's best fit."""
        return Trial(spec, start, max(target, self.likelihood(spec)))

    def offer(
        self,
        trials: Sequence[Trial],
        tolerance: float = ROUGH,
        until: Callable[[Result], bool] = lambda _: False,
    ) -> list[Result]:
        """Run trials side by side, and keep each valid fit that is the best so far.

        Nothing changes while they run, so the results do not depend on the threads.
        """
        sweep = self.problem.sweep_work(trials[0].spec) if trials else 0
        results = list(map_in_order(partial(self._attempt, tolerance), trials, sweep, until))
        for trial, result in zip(trials, results, strict=False):
            self._record(trial.spec, result)
        return results

    def improves(
        self, spec: ModelSpec, starts: Sequence[Start], tolerance: float, target: float = -math.inf
    ) -> bool:
        """Try starts until one gives a candidate a better fit, and return whether one did."""
        before = self.fits.get(spec)
        trials = [self.trial(spec, start, target) for start in starts]
        self.offer(trials, tolerance, partial(self._is_better, spec))
        return self.fits.get(spec) is not before

    def refine(self, spec: ModelSpec, tolerance: float) -> None:
        """Take the best fit further. If it heads for collapse, the one before takes its place."""
        history = self._history.get(spec)
        if not history or self._allowed(history[-1].tolerance) <= self._allowed(tolerance):
            return
        del self.fits[spec]
        while history and spec not in self.fits:
            self._record(spec, self._continued(spec, history.pop(), tolerance))

    def adopt(self, spec: ModelSpec, fit: Fit) -> None:
        """Take a fit as it is, if it is the best of its candidate."""
        self._record(spec, self._result(fit, math.inf))

    def run(
        self,
        start: Mixture,
        tolerance: float,
        target: float = -math.inf,
        trace: Sequence[float] = (),
    ) -> Fit:
        """Run EM to a tolerance per row. `trace` is that of the run which ended at this start."""
        data = self.problem.data
        tolerance = self._allowed(tolerance)
        earlier = trace[:-1]
        fit = run_squarem(
            data,
            start,
            self.problem.full_step_for(start),
            tolerance * data.total_weight,
            window=FINAL_WINDOW if tolerance < FINE else 1,
            target=target,
            limit=self.request.limit - len(earlier),
        )
        return fit._replace(trace=[*earlier, *fit.trace]) if earlier else fit

    def _attempt(self, tolerance: float, trial: Trial) -> Result:
        """Run a trial roughly, and on to the tolerance if it comes near its target."""
        spec, start, target = trial
        try:
            fit = self.run(self.problem.prepared(start()), ROUGH, target)
        except GMMError as error:
            return Result(failure=str(error))
        result = self._result(fit, ROUGH)
        if self._allowed(tolerance) < self._allowed(ROUGH) and result.likelihood > target - 1:
            return self._continued(spec, result, tolerance, target)
        return self._screened(spec, result)

    def _continued(
        self, spec: ModelSpec, result: Result, tolerance: float, target: float = -math.inf
    ) -> Result:
        assert result.fit
        try:
            fit = self.run(result.fit.mixture, tolerance, target, result.fit.trace)
        except CollapseError as error:
            return Result(failure=str(error))
        return self._screened(spec, self._result(fit, tolerance))

    def _result(self, fit: Fit, tolerance: float) -> Result:
        likelihood = self.problem.corrected_likelihood(fit)
        return Result(fit, likelihood, tolerance if fit.converged else math.inf)

    def _screened(self, spec: ModelSpec, result: Result) -> Result:
        """Reject a spurious fit. That test is costly, so it is only for one that would be kept."""
        flaw = result.fit and self._is_better(spec, result) and flaw_of(self.problem, result.fit)
        return Result(result.fit, failure=flaw) if flaw else result

    def _is_better(self, spec: ModelSpec, result: Result) -> bool:
        return result.likelihood > self.likelihood(spec) + LEAST_PROGRESS

    def _record(self, spec: ModelSpec, result: Result) -> None:
        iterations = len(result.fit.trace) if result.fit else 0
        self.work += (_SETUP_ITERATIONS + iterations) * spec.k
        if result.failure:
            self.failures[spec] = result.failure
        elif result.fit and self._is_better(spec, result):
            self.fits[spec] = result.fit
            self._history.setdefault(spec, []).append(result)
            self.changed.add(spec)

    def _allowed(self, tolerance: float) -> float:
        """Return the caller's own tolerance, in place of a finer or a final one."""
        own = self.request.tolerance
        if own is None:
            return tolerance
        return own if tolerance < FINE else max(own, tolerance)
