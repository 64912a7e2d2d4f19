"""Choosing k and the model: fit every candidate roughly, and work hard only on the contenders."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..covariance_models import CovarianceModel
from ..criteria import Criterion, penalty
from ..data import Data
from ..em import evaluated
from .criteria import information
from .cross_validation import CrossValidation
from .local_search import LocalSearch, ModelSpec
from .problem import Problem
from .scoreboard import Candidate, Scoreboard, ranked, stride
from .tuning import (
    FINAL,
    FINAL_ON_MANY_ROWS,
    FINALISTS,
    FINE,
    LEAST_MEAN_ROWS,
    LOOKAHEAD_FACTORS,
    MARGIN,
)

Report = Callable[[str], None]


class Selection:
    """The state of one search over candidates."""

    def __init__(
        self,
        problem: Problem,
        sizes: Sequence[int] | None,
        models: Sequence[CovarianceModel],
        criterion: Criterion,
        generator: np.random.Generator,
        report: Report,
        starts: int = 5,
    ) -> None:
        self._problem, self._sizes, self._models = problem, sizes, models
        self._criterion, self._report, self._generator = criterion, report, generator
        self._main = LocalSearch(problem, generator, starts)
        self._folds, self._searches = None, [self._main]
        if criterion == "CV" and (sizes is None or len(sizes) * len(models) > 1):
            self._folds = CrossValidation(problem, generator)
            self._searches += self._folds.searches
        self._scores = Scoreboard(models, problem.data.n_columns)
        self._optimized: set[ModelSpec] = set()
        self._reached = 0

    def run(self) -> list[Candidate]:
        """Return every candidate that was tried, best first."""
        for k in self._sizes or ():
            for model in self._models:
                self._fit_roughly(ModelSpec(k, model))
        finished = None
        while True:
            self._walk()
            if (best := self._settle()) == finished:
                break
            self._finish(finished := best)
        if self._scores[best] == math.inf and not self._folds:
            for spec in self._scores:
                self._main.salvage(spec)
                self._rescore(spec)
        return self._candidates()

    def finish_on(self, data: Data) -> list[Candidate]:
        """After `run` on a sample, return the candidates as all the rows rank them."""
        self._report(f"Scoring the candidates on all {data.n_rows:,} rows")
        sampled, winner = self._main, self._scores.best()
        problem = self._problem.on_all(data, sampled.fits[winner].mixture)
        self._main = self._searches[0] = LocalSearch(problem, self._generator)
        self._main.failures = sampled.failures
        for spec, fit in sampled.fits.items():
            self._main.fits[spec] = evaluated(data, fit.mixture)
            self._rescore(spec)
        finalists = [candidate.spec for candidate in self._candidates()[: FINALISTS - 1]]
        for spec in dict.fromkeys([winner, *finalists]):
            self._refine(spec, FINE)
        while self._improve_on(data):
            pass
        finished = None
        while (best := self._scores.best()) != finished:
            self._refine(finished := best, FINAL_ON_MANY_ROWS)
        return self._candidates()

    def _improve_on(self, data: Data) -> bool:
        """Look among all the rows for what the leader misses. Return whether a new fit leads."""
        if (best := self._scores.best()) not in self._main.fits:
            return False
        self._announce("Improving", best)
        mixture, price = self._main.fits[best].mixture, None
        self._main.problem = self._problem.on_all(data, mixture)
        if self._criterion != "CV" and (self._sizes is None or best.k + 1 in self._sizes):
            extra = best.model.parameter_count(best.k + 1, data.n_columns) - mixture.parameter_count
            price = penalty(self._criterion, extra, data.total_weight) / 2
        if changed := self._main.grow_or_exchange(best, price):
            self._rescore(changed)
        return changed == self._scores.best()

    def _refine(self, spec: ModelSpec, tolerance: float) -> None:
        self._announce("Refining", spec)
        self._main.refine(spec, tolerance)
        self._rescore(spec)

    def _candidates(self) -> list[Candidate]:
        rows = []
        for spec in sorted(self._scores, key=self._scores.place):
            score = self._scores[spec]
            reasons = (o.failures.get(spec, "") for o in self._searches if spec not in o.fits)
            fit = self._main.fits[spec] if score < math.inf else None
            rows.append(Candidate(spec, fit, score, next(reasons, "")))
        return ranked(rows)

    def _rescore(self, spec: ModelSpec) -> None:
        fit = self._main.fits.get(spec)
        if fit is None:
            self._scores[spec] = math.inf
        elif self._folds:
            self._scores[spec] = self._folds.loss(spec)
        else:
            self._scores[spec] = information(self._criterion, self._main.problem, fit)

    def _announce(self, action: str, spec: ModelSpec) -> None:
        standing = f"; best so far: {self._scores.best()}" if self._scores else ""
        self._report(f"{action} {spec}{standing}")

    def _fit_roughly(self, spec: ModelSpec, starts: int = 2) -> float:
        if spec not in self._scores:
            self._announce("Trying", spec)
            for search in self._searches:
                search.fit_roughly(spec, starts)
            self._rescore(spec)
        return self._scores[spec]

    def _walk(self) -> None:
        """Raise k, for every model that still has prospects, until none has."""
        while self._sizes is None and self._is_allowed(k := self._reached + stride(self._reached)):
            models = list(self._models)
            if k > 1:
                hopeful = [s for s in models if self._scores.has_prospects(s, self._reached)]
                models = hopeful or self._promising_at_larger_k()
            if not models:
                return
            for model in models:
                self._fit_roughly(ModelSpec(k, model))
            self._reached = k

    def _promising_at_larger_k(self) -> list[CovarianceModel]:
        """Return the models in which a much larger k beats the best so far."""
        leader, found = self._scores.best(), []
        sizes = [k for times in LOOKAHEAD_FACTORS if self._is_allowed(k := times * self._reached)]
        for model in self._models:
            if not self._scores.is_dearer(model, leader.model):
                ahead = filter(self._main.is_possible, (ModelSpec(k, model) for k in sizes))
                if any(self._fit_roughly(far, starts=1) < self._scores[leader] for far in ahead):
                    found.append(model)
        return found

    def _settle(self) -> ModelSpec:
        """Optimize until the best, its neighbours and all close rivals have had full effort."""
        margin = MARGIN
        while True:
            best = self._scores.best()
            neighbours = [s for s in map(best.resized, (-1, 1)) if self._is_allowed(s.k)]
            contenders = (best, *neighbours, *self._scores.rivals(margin))
            spec = next((s for s in contenders if s not in self._optimized), None)
            if spec is None:
                return best
            before = self._scores.get(spec, math.inf)
            self._optimize(spec)
            if self._scores[spec] < before < math.inf:
                # Rough fits have proved this far off, so others may be as well.
                margin = max(margin, MARGIN + before - self._scores[spec])
            if spec == best or self._scores.best() != best:
                self._share(self._scores.best())

    def _is_allowed(self, k: int) -> bool:
        if self._sizes is not None:
            return k in self._sizes
        return 1 <= k <= max(1, self._problem.data.total_weight / LEAST_MEAN_ROWS)

    def _optimize(self, spec: ModelSpec) -> None:
        self._fit_roughly(spec)
        self._announce("Improving", spec)
        for search in self._searches:
            for source in filter(self._optimized.__contains__, map(spec.resized, (-1, 1))):
                search.borrow(spec, source)
            search.optimize(spec)
        self._optimized.add(spec)
        self._rescore(spec)

    def _share(self, leader: ModelSpec) -> None:
        """Offer the leader's clusters to every other model."""
        for model in self._models:
            if (spec := ModelSpec(leader.k, model)) != leader:
                for search in self._searches:
                    search.borrow(spec, leader)
                self._rescore(spec)

    def _finish(self, spec: ModelSpec) -> None:
        """Converge fully, and search again if the fit collapses only now."""
        self._announce("Finishing", spec)
        if spec in self._main.fits:
            self._main.refine(spec, FINAL)
            if spec not in self._main.fits:
                self._main.optimize(spec, FINAL)
        self._rescore(spec)
