"""The best valid fit so far of each candidate, and the runs of EM that may replace it."""

import math
from collections.abc import Callable

from ...errors import CollapseError, GMMError
from ..fitting.em import Fit
from ..fitting.squarem import run_squarem
from ..model.covariance_models import CovarianceModel
from ..model.mixture import Mixture
from .candidates import ModelSpec
from .problem import Problem
from .request import Degeneracy, Request
from .spurious import screen
from .tuning import FINAL_WINDOW, FINE, LEAST_PROGRESS, ROUGH

Start = Callable[[], Mixture]
"""Makes a start, or raises `CollapseError`."""

# Setting a run up costs about so many iterations.
_SETUP_ITERATIONS = 5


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
        self.problem, self.request, self.work = problem, request, 0
        self.fits: dict[ModelSpec, Fit] = {}
        self.changed: set[ModelSpec] = set()
        self.failures: dict[ModelSpec, str] = {}
        self._tolerances: dict[ModelSpec, float] = {}
        self._merits: dict[ModelSpec, float] = {}
        self._kept: dict[ModelSpec, list[Fit]] = {}

    def merit(self, spec: ModelSpec) -> float:
        """Return the merit of a candidate's best fit, or -Inf if it has none."""
        return self._merits[spec] if spec in self.fits else -math.inf

    def is_possible(self, spec: ModelSpec) -> bool:
        """Return whether there are enough rows, and note the reason if not."""
        rows, n = self.problem.sample, self.problem.data.total_weight
        least = spec.model.least_total(spec.k, rows.n_columns) if self.problem.needs_rows else 0
        needs_spread = self.request.degeneracy is Degeneracy.REFUSE and not self.request.ridge
        most = rows.n_rows - needs_spread
        if spec.k > most:
            self.failures[spec] = f"There are only {rows.n_rows} distinct rows."
        elif n < least:
            self.failures[spec] = f"It needs {least} rows, and there are {n:g}."
        elif not self._has_values_for(spec):
            self.failures[spec] = "It has as many parameters as the data has values."
        else:
            return True
        return False

    def _has_values_for(self, spec: ModelSpec) -> bool:
        """Return whether values outnumber parameters, or a size is owed at which they never do."""

        def has_spare(model: CovarianceModel) -> bool:
            return self.problem.spare_values(ModelSpec(spec.k, model)) > 0

        is_owed = spec.k in (self.request.sizes or [max(1, self.problem.known.size)])
        return has_spare(spec.model) or (is_owed and not any(map(has_spare, self.request.models)))

    def offer(
        self, spec: ModelSpec, start: Start, tolerance: float = ROUGH, target: float = -math.inf
    ) -> float:
        """Run EM from a start, and keep the result if it is valid and the best so far.

        A run that falls behind the best or the target is given up. Return the merit that it
        reached, or -Inf if it is not valid.
        """
        best = self.merit(spec)
        try:
            fit = self.run(self.problem.prepared(start()), ROUGH, bar := max(best, target))
            merit, reached = self.problem.merit(fit), ROUGH
            if self._allowed(tolerance) < self._allowed(ROUGH) and merit > bar - 1:
                fit = self._run_on(fit, tolerance, bar)
                merit, reached = self.problem.merit(fit), tolerance
            if merit > best + LEAST_PROGRESS:
                self._keep(spec, fit, reached if fit.converged else math.inf)
        except GMMError as error:
            self.failures[spec] = str(error)
            return -math.inf
        return merit

    def improves(
        self, spec: ModelSpec, start: Start, tolerance: float, target: float = -math.inf
    ) -> bool:
        """Offer a start, and return whether its result was kept."""
        before = self.fits.get(spec)
        self.offer(spec, start, tolerance, target)
        return self.fits.get(spec) is not before

    def refine(self, spec: ModelSpec, tolerance: float) -> None:
        """Take the best fit further. If it heads for collapse, the one before takes its place."""
        is_finer = self._allowed(tolerance) < self._allowed(self._tolerances.get(spec, math.inf))
        while is_finer and (kept := self._kept.get(spec)):
            self.fits.pop(spec, None)
            try:
                self._keep(spec, self._run_on(kept.pop(), tolerance), tolerance)
                return
            except CollapseError as error:
                self.failures[spec] = str(error)

    def run(
        self, start: Mixture, tolerance: float, target: float = -math.inf, done: int = 0
    ) -> Fit:
        """Run EM to a tolerance per row, after `done` iterations of the caller's limit."""
        data, step = self.problem.data, self.problem.full_step_for(start)
        tolerance, limit = self._allowed(tolerance), self.request.limit - done
        window, least = FINAL_WINDOW if tolerance < FINE else 1, tolerance * data.total_weight
        self.work += _SETUP_ITERATIONS * start.n_components
        fit = run_squarem(data, start, step, least, window=window, target=target, limit=limit)
        self.work += len(fit.trace) * start.n_components
        return fit

    def _run_on(self, fit: Fit, tolerance: float, target: float = -math.inf) -> Fit:
        more = self.run(fit.mixture, tolerance, target, len(fit.trace) - 1)
        return more._replace(trace=[*fit.trace, *more.trace[1:]])

    def _keep(self, spec: ModelSpec, fit: Fit, tolerance: float) -> None:
        screen(self.problem, fit)
        self.adopt(spec, fit, tolerance)

    def adopt(self, spec: ModelSpec, fit: Fit, tolerance: float = math.inf) -> None:
        """Make a fit the best of its candidate."""
        self.fits[spec], self._tolerances[spec] = fit, tolerance
        self._merits[spec] = self.problem.merit(fit)
        self.changed.add(spec)
        self._kept.setdefault(spec, []).append(fit)

    def _allowed(self, tolerance: float) -> float:
        """Return the caller's own tolerance, in place of a finer or a final one."""
        if (own := self.request.tolerance) is None:
            return tolerance
        return own if tolerance < FINE else max(own, tolerance)
