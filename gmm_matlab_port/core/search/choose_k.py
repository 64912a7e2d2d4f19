"""Choosing k and the model: fit every candidate roughly, and work hard only on the best."""

import math
from collections.abc import Sequence

import numpy as np

from ..data.rows import Data
from ..fitting.em import evaluated
from ..model.covariance_models import CovarianceModel
from ..model.criteria import penalty
from .candidates import Candidate, ModelSpec, ranked
from .cross_validation import CrossValidation
from .local_search import LocalSearch
from .problem import Problem
from .request import Request
from .scoreboard import Scoreboard, stride
from .tuning import (
    FINAL,
    FINAL_ON_MANY_ROWS,
    FINE,
    GROWING_WORK,
    LEAST_MEAN_ROWS,
    LOOKAHEAD_FACTORS,
    MANY_COMPONENTS,
    MARGIN,
    RIVALS,
    SETTLING_WORK,
    STARTED_MODELS,
    STEADY_FACTOR,
    WALKING_WORK,
)


class KSearch:
    """The state of one search over candidates."""

    def __init__(self, problem: Problem, request: Request, generator: np.random.Generator) -> None:
        sizes, models, criterion = request[:3]
        self._problem, self._sizes, self._models, self._request = problem, sizes, models, request
        self._criterion, self._report, self._generator = criterion, request.report, generator
        self._main, self.was_cut_short = LocalSearch(problem, request, generator), False
        self._folds, self._searches = None, [self._main]
        if criterion == "CV" and (sizes is None or len(sizes) * len(models) > 1):
            self._folds = CrossValidation(problem, request, generator)
            self._searches += self._folds.searches
        self._scores = Scoreboard(models, problem.data.n_columns)
        self._optimized: set[ModelSpec] = set()
        self._improved: set[ModelSpec] = set()
        self._least = max(1, problem.known.size)
        self._reached, self._walking_work = self._least - 1, WALKING_WORK

    def run(self) -> list[Candidate]:
        """Return every candidate that was tried, best first."""
        for k in self._sizes or ():
            self._try_size(k, self._models)
        finished = None
        while True:
            self._walk()
            work = 0 if self.was_cut_short else SETTLING_WORK * max(self._scores.best().k, 10)
            for search in self._searches if finished is None else ():
                search.allow(work)
            if (best := self._settle()) == finished:
                break
            self._finish(finished := best)
        return self._candidates()

    def finish_on(self, data: Data) -> list[Candidate]:
        """After `run` on a sample, return the candidates as all the rows rank them."""
        self._report(f"Scoring the candidates on all {data.n_rows:,} rows")
        sampled, winner = self._main, self._scores.best()
        problem = self._problem.on_all(data, sampled.fits[winner].mixture)
        self._main = self._searches[0] = LocalSearch(problem, self._request, self._generator)
        self._main.failures, self._optimized = sampled.failures, set()
        for spec in filter(sampled.fits.__contains__, list(self._scores)):
            self._main.adopt(spec, evaluated(data, sampled.fits[spec].mixture))
            self._rescore(spec)
        self._refine(winner, FINE)
        self._main.allow(GROWING_WORK)
        while not self.was_cut_short and self._improve_on(data):
            if self._main.is_spent:
                self.was_cut_short = self._sizes is None
                break
        finished = None
        while (best := self._scores.best()) != finished:
            self._refine(finished := best, FINE if self.was_cut_short else FINAL_ON_MANY_ROWS)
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
            rows.append(Candidate(spec, fit, score, next(reasons, ""), spec in self._optimized))
        return ranked(rows)

    def _rescore(self, spec: ModelSpec) -> None:
        """Score a candidate, and any other whose fit has changed on the way to it."""
        changed, self._main.changed = self._main.changed, set()
        for each in {spec} | (changed & self._scores.keys()):
            if (fit := self._main.fits.get(each)) is None:
                self._scores[each] = math.inf
            elif self._folds:
                self._scores[each] = self._folds.loss(each)
            else:
                self._scores[each] = self._main.problem.score(self._criterion, fit)

    def _announce(self, action: str, spec: ModelSpec) -> None:
        standing = f"; best so far: {self._scores.best()}" if self._scores else ""
        self._report(f"{action} {spec}{standing}")

    def _target(self, spec: ModelSpec, score: float) -> float:
        """Return the log-likelihood below which a candidate is no rival of this score."""
        if self._folds:
            return -math.inf
        return (self._problem.penalty(self._criterion, spec) - score - MARGIN) / 2

    def _try_size(self, k: int, models: Sequence[CovarianceModel], starts: int = 2) -> None:
        """Fit these models roughly.

        The first grows from the last size, and the others start from the best so far. The leading
        and the shared models get k-means starts as well.
        """
        best, score = None, math.inf
        for place, model in enumerate(models):
            if (spec := self._scores.member(model, k)) not in self._scores:
                self._announce("Trying", spec)
                target = self._target(spec, score)
                is_shared = not model.own_parameters(self._problem.data.n_columns)
                is_leading = place < STARTED_MODELS
                count = starts if is_leading and k <= MANY_COMPONENTS else 1
                for search in self._searches:
                    if best:
                        search.borrow(spec, best, target)
                    if place == 0 and k <= self._next_size():
                        search.borrow(spec, ModelSpec(self._reached, spec.model))
                    if is_leading or is_shared or spec not in search.fits:
                        search.try_starts(spec, count, target)
                self._rescore(spec)
                spec = self._vary_factors(spec, score)
            if self._scores[spec] < score:
                best, score = spec, self._scores[spec]

    def _vary_factors(self, spec: ModelSpec, score: float) -> ModelSpec:
        """Add or remove factors while that gains, and return the best. `score` is to be beaten."""
        seen, d = {spec.model}, self._problem.data.n_columns
        while self._request.chooses_factors and (models := spec.model.relatives(d)):
            others = [ModelSpec(spec.k, model) for model in models if model not in seen]
            for other in others:
                for search in self._searches:
                    search.borrow(other, spec, self._target(other, min(score, self._scores[spec])))
                self._rescore(other)
            seen.update(models)
            if (best := min([spec, *others], key=self._scores.__getitem__)) == spec:
                break
            spec = best
        return spec

    def _walk(self) -> None:
        """Raise k, for every model that still has prospects, while there is work left."""
        while self._sizes is None and self._is_allowed(k := self._next_size()):
            models = list(self._models)
            if self._scores:
                models = self._scores.with_prospects(self._reached) or self._promising_at_larger_k()
            if not models:
                return
            if not self._has_work_left() and self._scores.best().k >= self._reached:
                self.was_cut_short = True
                return
            self._try_size(k, models)
            self._reached = k

    def _next_size(self) -> int:
        return self._reached + (stride(self._reached) if self._scores else 1)

    def _has_work_left(self) -> bool:
        if self._main.work > WALKING_WORK and self._scores.has_clusters_left(self._reached):
            leader = self._main.fits.get(self._scores.best())
            # Piles of equal values never run out, so they are no sign of more clusters.
            if leader and not self._problem.step.is_at_floor(leader.mixture):
                self._walking_work = STEADY_FACTOR * WALKING_WORK
        return self._main.work <= self._walking_work

    def _promising_at_larger_k(self) -> list[CovarianceModel]:
        """Return the models in which a much larger k beats the best so far."""
        leader = self._scores.best()
        models = self._scores.cheap_leaders(leader.model)
        for k in (times * self._reached for times in LOOKAHEAD_FACTORS):
            possible = [m for m in models if self._main.is_possible(self._scores.member(m, k))]
            if self._is_allowed(k) and self._main.work <= STEADY_FACTOR * WALKING_WORK:
                self._try_size(k, possible, starts=1)
        return models if self._scores.best() != leader else []

    def _settle(self) -> ModelSpec:
        """Improve the best and its rivals, until all of them have had their effort."""
        while not self._main.is_spent and (task := self._next_task()):
            spec, before = task[0], self._scores.get(task[0], math.inf)
            is_leader = spec == self._scores.best()
            self._improve(*task)
            if self._scores[spec] < before - MARGIN / 10 or is_leader:
                self._share(spec)
        return self._scores.best()

    def _next_task(self) -> tuple[ModelSpec, bool] | None:
        """Return the candidate to work on, and whether it is to get full effort."""
        best = self._scores.best()
        neighbours = [s for s in map(best.resized, (-1, 1)) if self._is_allowed(s.k)]
        is_easy = best in self._optimized and self._main.is_easy(best)
        rivals = [] if is_easy else self._scores.rivals()[:RIVALS]
        nearest = *self._scores.runner_up(), *neighbours, *rivals[:STARTED_MODELS]
        tasks = [(spec, False) for spec in (best, *neighbours)] + [(best, True)]
        tasks += [(spec, False) for spec in rivals]
        tasks += [(spec, True) for spec in nearest]
        done = self._improved, self._optimized
        return next((task for task in tasks if task[0] not in done[task[1]]), None)

    def _is_allowed(self, k: int) -> bool:
        if self._sizes is not None:
            return k in self._sizes
        return (
            self._least <= k <= max(self._least, self._problem.data.total_weight / LEAST_MEAN_ROWS)
        )

    def _improve(self, spec: ModelSpec, is_thorough: bool) -> None:
        self._announce("Improving", spec)
        for search in self._searches:
            if is_thorough:
                search.optimize(spec)
                continue
            for source in filter(self._improved.__contains__, map(spec.resized, (-1, 1))):
                search.borrow(spec, source)
            if spec not in search.fits:
                search.try_starts(spec, 2)
            search.refine(spec, FINE)
            search.rearrange(spec, FINE, with_detours=False)
        (self._optimized if is_thorough else self._improved).add(spec)
        self._rescore(spec)

    def _share(self, source: ModelSpec) -> None:
        """Offer one candidate's clusters to every other model."""
        score = self._scores[self._scores.best()]
        for model in self._models:
            if (spec := self._scores.member(model, source.k)) != source:
                for search in self._searches:
                    search.borrow(spec, source, self._target(spec, score))
                self._rescore(spec)
            self._vary_factors(spec, score)

    def _finish(self, spec: ModelSpec) -> None:
        """Converge fully, and search again if the fit collapses only now."""
        self._announce("Finishing", spec)
        before = self._main.merit(spec)
        self._main.refine(spec, FINE if self.was_cut_short else FINAL)
        if self._main.merit(spec) < before - MARGIN / 10:
            self._main.optimize(spec, FINAL)
        self._rescore(spec)
