"""Choosing k and the model: fit every candidate roughly, and work hard only on the best."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..data.rows import Data, work_per_row
from ..model.covariance_models import CovarianceModel
from ..model.criteria import penalty
from .candidates import Candidate, ModelSpec
from .competition import Competition
from .local_search import LocalSearch
from .problem import Problem
from .request import Request
from .scoreboard import stride
from .tuning import (
    FINAL,
    FINAL_ON_MANY_ROWS,
    FINE,
    GROWING_BUDGET,
    LEAST_MEAN_ROWS,
    LOOKAHEAD_FACTORS,
    MARGIN,
    MOVES_BUDGET,
    RAISING_BUDGET,
    RIVALS,
    STARTED_MODELS,
    STEADY_FACTOR,
)


class KSearch:
    """One search over candidates.

    Attributes
    ----------
    was_cut_short : bool
        Whether the criterion was still falling when the budget for raising k was spent.
    """

    def __init__(self, problem: Problem, request: Request, generator: np.random.Generator) -> None:
        self.was_cut_short = False
        self._problem = problem
        self._request = request
        self._competition = Competition(problem, request, generator)
        self._scores = self._competition.scores
        self._least_k = max(1, problem.known.size)
        self._reached_k = 0
        self._raising_budget = RAISING_BUDGET

    def run(self, earlier: Sequence[Candidate] = ()) -> list[Candidate]:
        """Return every candidate that was tried, best first. Earlier ones are not tried again."""
        self._competition.take_over([each for each in earlier if self._is_allowed(each.spec.k)])
        # 1. Fit every model roughly, at the named sizes or at the smallest.
        sizes = self._request.sizes or [self._least_k]
        for k in sizes:
            self._competition.try_size(k, self._request.models, k - 1 if k - 1 in sizes else 0)
        winner = None
        while True:
            # 2. Raise k while some model may yet win.
            self._raise_k()
            # 3. Give the best candidates full effort.
            if self._scores.best() != winner:
                self._allow_moves()
            self._improve_the_best(is_resumed=bool(earlier))
            if self._scores.best() == winner:
                return self._competition.candidates()
            # 4. Let the winner converge. That may change the ranking, so look again.
            winner = self._scores.best()
            self._converge(winner)

    def _raise_k(self) -> None:
        """Go up the sizes from the first, since a model that was dropped may have improved."""
        last = self._least_k
        while self._request.sizes is None and self._is_allowed(k := last + stride(last)):
            models = self._scores.contenders(last) or self._look_ahead(last)
            if not models:
                return
            is_rising = self._scores.best().k >= last >= self._reached_k
            if is_rising and not self._has_budget_left():
                self.was_cut_short = True
                return
            self._competition.try_size(k, models, last)
            self._reached_k = max(self._reached_k, k)
            last = k

    def _look_ahead(self, last: int) -> list[CovarianceModel]:
        """Return the models in which a much larger k comes near the best so far."""
        main = self._competition.main
        leader = self._scores.best()
        models = list(dict.fromkeys([leader.model.family, *self._scores.best_shared()]))
        for factor in LOOKAHEAD_FACTORS:
            # A power of two, so that a slightly different leader asks for the same sizes.
            k = factor * 2 ** round(math.log2(last))
            if self._is_allowed(k) and main.work <= STEADY_FACTOR * RAISING_BUDGET:
                specs = filter(main.is_possible, (self._scores.member(m, k) for m in models))
                self._competition.try_starts(dict.fromkeys(specs, 1), self._scores[leader])
        bests = map(self._scores.best, models)
        larger = [spec for spec in bests if spec.k > last]
        return [spec.model.family for spec in larger if self._competition.is_near(spec, leader)]

    def _has_budget_left(self) -> bool:
        main = self._competition.main
        if main.work > RAISING_BUDGET and self._scores.has_clusters_left(self._reached_k):
            leader = main.fits.get(self._scores.best())
            # Piles of equal values never run out, so they are no sign of more clusters.
            floor = self._problem.step.floor
            if leader and not (floor and floor.is_active(leader.mixture)):
                self._raising_budget = STEADY_FACTOR * RAISING_BUDGET
        return main.work <= self._raising_budget

    def _is_allowed(self, k: int) -> bool:
        if self._request.sizes is not None:
            return k in self._request.sizes
        most = max(self._least_k, self._problem.data.total_weight / LEAST_MEAN_ROWS)
        return self._least_k <= k <= most

    def _allow_moves(self) -> None:
        """Give the moves a budget, which is smaller where missing values make a sweep dearer."""
        leader = self._scores.best()
        budget: float = MOVES_BUDGET * max(leader.k, 10)
        if fit := self._competition.main.fits.get(leader):
            missing = self._problem.sample.mean_missing
            budget *= work_per_row(fit.mixture) / work_per_row(fit.mixture, missing)
        for search in self._competition.searches:
            search.allow(0 if self.was_cut_short else budget)

    def _improve_the_best(self, is_resumed: bool) -> None:
        """Work on the leader and its rivals until all have had their effort. Share each gain."""
        while not self._competition.main.is_spent and (task := self._next_task(is_resumed)):
            effort, spec = task
            is_leader = spec == self._scores.best()
            before = self._scores.get(spec, np.inf)
            effort(spec)
            if is_leader or self._scores[spec] < before - MARGIN / 10:
                self._competition.share(spec)

    def _next_task(self, is_resumed: bool) -> tuple[Callable[[ModelSpec], None], ModelSpec] | None:
        """Return the effort that is due next, and the candidate that gets it.

        A search that is resumed has compared the rivals, so only its leader gets full effort.
        """
        competition = self._competition
        best = self._scores.best()
        neighbours = [spec for spec in best.neighbours if self._is_allowed(spec.k)]
        rivals = self._scores.rivals()[:RIVALS]
        rivals = [spec for spec in rivals if competition.is_near(spec, best)]
        if best in competition.optimized and competition.main.is_easy(best):
            rivals = [spec for spec in rivals if self._scores[spec] < self._scores[best] + MARGIN]
        nearest = [*self._scores.runner_up(), *neighbours, *rivals[:STARTED_MODELS]]
        for effort, done, specs in (
            (competition.improve, competition.improved, [best, *neighbours]),
            (competition.optimize, competition.optimized, [best]),
            (competition.improve, competition.improved, rivals),
            (competition.optimize, competition.optimized, [] if is_resumed else nearest),
        ):
            for spec in specs:
                if spec not in done:
                    return effort, spec
        return None

    def _converge(self, spec: ModelSpec) -> None:
        """Converge fully, and search again if the fit collapses only now."""
        main = self._competition.main
        before = main.likelihood(spec)
        self._competition.refine(spec, FINE if self.was_cut_short else FINAL)
        if main.likelihood(spec) < before - MARGIN / 10:
            main.optimize(spec, FINAL)
            self._competition.rescore(spec)

    def finish_on(self, data: Data) -> list[Candidate]:
        """After `run` on a sample, return the candidates as all the rows rank them."""
        self._request.report(f"Scoring the candidates on all {data.n_rows:,} rows")
        competition = self._competition
        sampled = competition.candidates()
        winner = self._scores.best()
        problem = self._problem.on_all(data, competition.main.fits[winner].mixture)
        competition.main = main = LocalSearch(problem, self._request)
        competition.take_over(sampled)
        competition.optimized.clear()
        competition.refine(winner, FINE)
        main.allow(GROWING_BUDGET)
        while not self.was_cut_short and self._improve_on(data):
            if main.is_spent:
                self.was_cut_short = self._request.sizes is None
                break
        finished = None
        while self._scores.best() != finished:
            finished = self._scores.best()
            competition.refine(finished, FINE if self.was_cut_short else FINAL_ON_MANY_ROWS)
        return competition.candidates()

    def _improve_on(self, data: Data) -> bool:
        """Look among all the rows for what the leader misses. Return whether a new fit leads."""
        main = self._competition.main
        criterion = self._request.criterion
        best = self._scores.best()
        if best not in main.fits:
            return False
        self._competition.announce("Improving", best)
        mixture = main.fits[best].mixture
        main.problem = self._problem.on_all(data, mixture)
        price = None
        if criterion != "CV" and self._is_allowed(best.k + 1):
            extra = best.model.parameter_count(best.k + 1, data.n_columns) - mixture.parameter_count
            price = penalty(criterion, extra, data.total_weight) / 2
        if changed := main.grow_or_exchange(best, price):
            self._competition.rescore(changed)
        return changed == self._scores.best()
