"""The most likely valid mixture of a given size and model."""

import contextlib
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ...errors import CollapseError, GMMError
from ..arrays import Floats
from ..covariance_models import CovarianceModel
from ..em import Fit
from ..mixture import Mixture
from ..squarem import run_squarem
from ..starts import from_fit
from . import split_merge
from .problem import Problem
from .request import Request
from .spurious import screen
from .tuning import (
    EXCHANGES,
    FINAL_ON_MANY_ROWS,
    FINAL_WINDOW,
    FINE,
    GROWING_DETOURS,
    LEAST_PROGRESS,
    OPTIMISM,
    RESCUES,
    ROUGH,
    SHRINKING_DETOURS,
)

_Start = Callable[[], Mixture]
_Exchange = tuple[split_merge.Move, split_merge.Move]
"""A split and a merge."""


class ModelSpec(NamedTuple):
    """What makes one candidate."""

    k: int
    model: CovarianceModel

    def resized(self, change: int) -> "ModelSpec":
        """Return the same model with more or fewer components."""
        return ModelSpec(self.k + change, self.model)

    def __str__(self) -> str:
        return f"k = {self.k}, {self.model}"


class LocalSearch:
    """Keeps the best valid fit found for each spec, and improves it on request.

    Attributes
    ----------
    fits : dict of ModelSpec to Fit
    failures : dict of ModelSpec to str
        Why the last run of that spec was rejected.
    work : int
        The iterations so far, each times its number of components.
    """

    def __init__(self, problem: Problem, request: Request, generator: np.random.Generator) -> None:
        self.problem = problem
        self.fits: dict[ModelSpec, Fit] = {}
        self.failures: dict[ModelSpec, str] = {}
        self._starts, self._request = problem.starts(generator), request
        self.work, self._most_work = 0, math.inf
        self._first_centres: dict[int, list[Floats]] = {}
        self._splits: dict[ModelSpec, tuple[Fit, list[split_merge.Move]]] = {}

    def allow(self, work: float) -> None:
        """Let the moves go on for this much more work."""
        self._most_work = self.work + work

    @property
    def is_spent(self) -> bool:
        """Whether the work that was allowed is done."""
        return self.work >= self._most_work

    def merit(self, fit: Fit | None) -> float:
        """Return the log-likelihood, less what narrow components gain from a grid."""
        if fit is None:
            return -math.inf
        return self.problem.merit(fit.mixture, fit.log_likelihood)

    def _run(
        self, start: Mixture, tolerance: float, target: float = -math.inf, done: int = 0
    ) -> Fit:
        data, step = self.problem.data, self.problem.step_for(start.model)
        tolerance = max(tolerance, self._request.tolerance or 0.0)
        if tolerance <= FINAL_ON_MANY_ROWS and self._request.tolerance is not None:
            tolerance = self._request.tolerance
        window, limit = FINAL_WINDOW if tolerance < FINE else 1, self._request.limit - done
        self.work += 5 * start.n_components
        fit = run_squarem(
            data,
            start,
            step,
            tolerance * data.total_weight,
            window=window,
            target=target,
            limit=limit,
        )
        self.work += len(fit.trace) * start.n_components
        return fit

    def offer(
        self, spec: ModelSpec, start: _Start, tolerance: float = ROUGH, target: float = -math.inf
    ) -> bool:
        """Run EM from a start, and keep the result if it is valid and the best so far."""
        best = self.merit(self.fits.get(spec))
        try:
            fit = self._run(start(), max(tolerance, ROUGH), max(best, target))
            if tolerance < ROUGH and self.merit(fit) > max(best, target) - 1:
                fit = self._run_on(fit, tolerance, max(best, target))
            if self.merit(fit) <= best + LEAST_PROGRESS:
                return False
            screen(self.problem, fit)
        except GMMError as error:
            self.failures[spec] = str(error)
            return False
        self.fits[spec] = fit
        return True

    def _run_on(self, fit: Fit, tolerance: float, target: float = -math.inf) -> Fit:
        more = self._run(fit.mixture, tolerance, target, len(fit.trace) - 1)
        return more._replace(trace=[*fit.trace, *more.trace[1:]])

    def refine(self, spec: ModelSpec, tolerance: float) -> None:
        """Take the best fit further. It is dropped if it proves to be heading for collapse."""
        if fit := self.fits.pop(spec, None):
            try:
                fit = self._run_on(fit, tolerance)
                screen(self.problem, fit)
                self.fits[spec] = fit
            except CollapseError as error:
                self.failures[spec] = str(error)

    def _from(self, centres: Callable[[int], Floats], spec: ModelSpec) -> _Start:
        return lambda: self._starts.from_centres(centres(spec.k), self.problem.step_for(spec.model))

    def is_possible(self, spec: ModelSpec) -> bool:
        """Return whether there are enough rows, and note the reason if not."""
        rows, n = self.problem.sample, self.problem.data.total_weight
        least = spec.model.least_total(spec.k, rows.n_columns) if self.problem.step.is_strict else 0
        most = rows.n_rows - (not self._request.always_fits and not self._request.ridge)
        if spec.k > most:
            self.failures[spec] = f"There are only {rows.n_rows} distinct rows."
        elif n < least:
            self.failures[spec] = f"It needs {least} rows, and there are {n:g}."
        return spec.k <= most and n >= least

    def fit_roughly(self, spec: ModelSpec, starts: int = 2, target: float = -math.inf) -> None:
        """Make a quick fit, from partitions that all models share."""
        if not self.is_possible(spec):
            return
        known = self._first_centres.setdefault(spec.k, [])
        with contextlib.suppress(GMMError):  # Missing values can leave too few rows that differ.
            known += [self._starts.kmeans(spec.k) for _ in range(len(known), min(starts, spec.k))]
        for centres in known[:starts]:
            step = self.problem.step_for(spec.model)
            self.offer(spec, partial(self._starts.from_centres, centres, step), ROUGH, target)

    def borrow(self, spec: ModelSpec, source: ModelSpec, target: float = -math.inf) -> None:
        """Start from the fit of another model, or of one component more or fewer."""
        if source not in self.fits or not self.is_possible(spec):
            return
        mixture = self.fits[source].mixture
        if source.k == spec.k:
            step = self.problem.step_for(spec.model)
            self.offer(spec, partial(from_fit, self.problem.sample, mixture, step), ROUGH, target)
            return
        changes = (
            self.splits(source) if source.k < spec.k else split_merge.merges(self.problem, mixture)
        )
        for move in changes[:2]:
            self.offer(spec, partial(split_merge.apply, self.problem, mixture, [move]))

    def splits(self, spec: ModelSpec) -> list[split_merge.Move]:
        """Return the splits of the best fit of this spec."""
        fit = self.fits[spec]
        if spec not in self._splits or self._splits[spec][0] is not fit:
            self._splits[spec] = fit, split_merge.splits(self.problem, fit.mixture)
        return self._splits[spec][1]

    def optimize(self, spec: ModelSpec, tolerance: float = FINE) -> None:
        """Try more starts, and then moves until none helps."""
        if not self.is_possible(spec):
            return
        for _ in range(self._request.starts - 1 if spec.k > 1 else 0):
            self.offer(spec, self._from(self._starts.kmeans, spec))
        self.refine(spec, tolerance)
        for _ in range(RESCUES if spec not in self.fits else 0):
            self.offer(spec, self._from(self._starts.random_rows, spec), tolerance)
        self.rearrange(spec, tolerance)

    def rearrange(self, spec: ModelSpec, tolerance: float, with_detours: bool = True) -> None:
        """Apply split-and-merge moves until none helps."""
        has_improved = spec in self.fits and spec.k > 1
        while has_improved and not self.is_spent:
            starts = self._rearrangements(spec, with_detours)
            has_improved = any(self.offer(spec, start, tolerance) for start in starts)

    def grow_or_exchange(self, spec: ModelSpec, price: float | None) -> ModelSpec | None:
        """Try the best splits, alone if they gain `price`, or else each with a merge.

        This is the short form of the search, for many rows. It returns the candidate that gained.
        """
        problem, fit, larger = self.problem, self.fits[spec], spec.resized(1)
        merges = split_merge.merges(problem, fit.mixture) if price is None else []
        for split in self.splits(spec)[:2]:
            if price is not None:
                start = partial(split_merge.apply, problem, fit.mixture, [split])
                if self.offer(larger, start, FINE, self.merit(fit) + price):
                    return larger
            elif merge := next((merge for merge in merges if split.old[0] not in merge.old), None):
                start = partial(split_merge.apply, problem, fit.mixture, [split, merge])
                if split.gain + merge.gain > 0 and self.offer(spec, start, FINE):
                    return spec
        return None

    def _rearrangements(self, spec: ModelSpec, with_detours: bool) -> Iterator[_Start]:
        """Yield starts of the same size, the cheap and likely ones first."""
        problem, mixture, splits = self.problem, self.fits[spec].mixture, self.splits(spec)
        merges = split_merge.merges(problem, mixture)
        exchanges = [(s, m) for m in merges for s in splits if s.old[0] not in m.old]
        exchanges.sort(key=lambda pair: -pair[0].gain - pair[1].gain)
        for pair in _hopeful(exchanges, EXCHANGES):
            yield partial(split_merge.apply, problem, mixture, pair)
        if not (with_detours and splits and merges):
            return
        # A detour through one component more, or fewer, lets neighbours share their rows anew.
        for split, _ in _hopeful([(split, merges[0]) for split in splits], GROWING_DETOURS):
            if larger := self._relaxed(mixture, split):
                halves = (spec.k - 1, spec.k)
                others = [m for m in split_merge.merges(problem, larger) if m.old != halves]
                for merge in others[:2]:
                    yield partial(split_merge.apply, problem, larger, [merge])
        for _, merge in _hopeful([(splits[0], merge) for merge in merges], SHRINKING_DETOURS):
            if smaller := self._relaxed(mixture, merge):
                for split in split_merge.splits(problem, smaller)[:3]:
                    yield partial(split_merge.apply, problem, smaller, [split])

    def _relaxed(self, mixture: Mixture, move: split_merge.Move) -> Mixture | None:
        with contextlib.suppress(CollapseError):
            return self._run(split_merge.apply(self.problem, mixture, [move]), ROUGH).mixture
        return None


def _hopeful(pairs: list[_Exchange], most: int) -> list[_Exchange]:
    """Return the first pair, and further ones whose split might, after EM, pay for their merge."""
    others = (pair for pair in pairs[1:most] if OPTIMISM * pair[0].gain + pair[1].gain > 0)
    return [*pairs[:1], *others]
