"""The candidates' fits and scores together, and the rounds of work that change both."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np

from ..fitting.em import evaluated
from ..model.covariance_models import CovarianceModel
from .candidates import Candidate, ModelSpec, ranked
from .cross_validation import CrossValidation
from .local_search import LocalSearch, Target, no_target
from .problem import Problem
from .request import Request
from .scoreboard import Scoreboard
from .tuning import FINE, MANY_COMPONENTS, MARGIN, NEAR, STARTED_MODELS


class Competition:
    """Does each piece of work on the rows, and on every fold, and keeps the scores up to date.

    Attributes
    ----------
    main : LocalSearch
        The fits to all the rows of the problem.
    scores : Scoreboard
    improved, optimized : set of ModelSpec
        The candidates that have had the cheap moves, and those that have had full effort.
    """

    def __init__(self, problem: Problem, request: Request, generator: np.random.Generator) -> None:
        self.request = request
        self.main = LocalSearch(problem, request)
        self.scores = Scoreboard(request.models, problem.data.n_columns)
        self.improved: set[ModelSpec] = set()
        self.optimized: set[ModelSpec] = set()
        has_choice = request.sizes is None or len(request.sizes) * len(request.models) > 1
        has_folds = request.criterion == "CV" and has_choice
        self._folds = CrossValidation(problem, request, generator) if has_folds else None

    @property
    def searches(self) -> list[LocalSearch]:
        """The main search, and that of each fold."""
        return [self.main, *self._folds.searches] if self._folds else [self.main]

    def take_over(self, candidates: Sequence[Candidate]) -> None:
        """Score the fits from a search on other rows as they are."""
        for candidate in candidates:
            self.main.failures[candidate.spec] = candidate.note
            if candidate.fit and self.main.is_possible(candidate.spec):
                fit = evaluated(self.main.problem.data, candidate.fit.mixture)
                self.main.adopt(candidate.spec, fit)
            if candidate.is_optimized:
                self.optimized.add(candidate.spec)
        self.rescore(*(candidate.spec for candidate in candidates))

    def try_size(self, k: int, models: Sequence[CovarianceModel], last: int) -> None:
        """Fit these models roughly, unless they have been. They come best first.

        `last` is the size before, or 0. A run is given up if it is no rival of the best of size k.
        """
        specs = [self.scores.member(model, k) for model in models]
        specs = [spec for spec in specs if spec not in self.scores]
        if not specs:
            return
        self.announce("Trying", specs[0])

        # The best grow by splits. The leading and the shared models start from k-means.
        leading = specs[:STARTED_MODELS]
        growing = leading if k > MANY_COMPONENTS else specs[:1]
        for search, spec in product(self.searches, growing):
            search.resize(spec, ModelSpec(last, spec.model))
        self.rescore(*leading)
        counts = {spec: 1 for spec in specs if spec.model.family in self.scores.shared_models}
        counts |= dict.fromkeys(leading, 2 if k <= MANY_COMPONENTS else 1)
        self.try_starts(counts, self.scores.least_at(k))

        # All start from the best clusters so far.
        source = min(counts, key=self.scores.__getitem__)
        self._try_clusters(specs, source, self.scores[source])

        # A collapse is repaired only in a model that gained at the last size, since that is costly.
        failed = [spec for spec in specs if self.scores[spec] == math.inf]
        for search, spec in product(self.searches, failed):
            if source in search.fits and self.scores.best(spec.model.family).k >= last:
                search.repair(spec, search.fits[source].mixture)
        self.try_starts(dict.fromkeys(failed, 1), self.scores.least_at(k))
        self._vary_factors(specs, self.scores.least_at(k))

    def try_starts(self, counts: dict[ModelSpec, int], score: float) -> None:
        """Give candidates their counts of k-means starts. `score` is to be beaten."""
        for search in self.searches:
            search.try_starts(counts, self._target(score))
        self.rescore(*counts)

    def share(self, source: ModelSpec) -> None:
        """Offer one candidate's clusters to every other model."""
        score = self.scores[self.scores.best()]
        specs = [self.scores.member(model, source.k) for model in self.request.models]
        self._try_clusters(specs, source, score)
        self._vary_factors(specs, score)

    def improve(self, spec: ModelSpec) -> None:
        """Start a candidate from its improved neighbours, and apply the cheap moves."""
        self.announce("Improving", spec)
        for search in self.searches:
            for source in filter(self.improved.__contains__, spec.neighbours):
                search.resize(spec, source)
            if spec not in search.fits:
                search.try_starts({spec: 2})
            search.refine(spec, FINE)
            search.rearrange(spec, FINE, with_detours=False)
        self.improved.add(spec)
        self.rescore(spec)

    def optimize(self, spec: ModelSpec) -> None:
        """Give a candidate full effort."""
        self.announce("Improving", spec)
        for search in self.searches:
            search.optimize(spec)
        self.optimized.add(spec)
        self.rescore(spec)

    def refine(self, spec: ModelSpec, tolerance: float) -> None:
        """Take a candidate's fit to all the rows further."""
        self.announce("Refining", spec)
        self.main.refine(spec, tolerance)
        self.rescore(spec)

    def rescore(self, *specs: ModelSpec) -> None:
        """Score these candidates, and any other whose fit has changed on the way."""
        changed = self.main.changed & self.scores.keys()
        self.main.changed = set()
        for spec in sorted({*specs, *changed}, key=self.scores.place):
            fit = self.main.fits.get(spec)
            if fit is None:
                self.scores[spec] = math.inf
            elif self._folds:
                self.scores[spec] = self._folds.loss(spec)
            else:
                self.scores[spec] = self.main.problem.score(self.request.criterion, fit)

    def is_near(self, spec: ModelSpec, leader: ModelSpec) -> bool:
        """Return whether a candidate is so near another that more work may let it overtake."""
        gap = self.scores[spec] - self.scores[leader]
        return gap <= NEAR * self.main.problem.penalty("BIC", leader)

    def announce(self, action: str, spec: ModelSpec) -> None:
        """Report a line of progress."""
        standing = f"; best so far: {self.scores.best()}" if self.scores else ""
        self.request.report(f"{action} {spec}{standing}")

    def candidates(self) -> list[Candidate]:
        """Return every candidate that was tried, best first."""
        rows = []
        for spec in sorted(self.scores, key=self.scores.place):
            score = self.scores[spec]
            fit = self.main.fits[spec] if score < math.inf else None
            notes = (each.failures.get(spec, "") for each in self.searches if spec not in each.fits)
            rows.append(Candidate(spec, fit, score, next(notes, ""), spec in self.optimized))
        return ranked(rows)

    def _try_clusters(self, specs: Sequence[ModelSpec], source: ModelSpec, score: float) -> None:
        for search in self.searches:
            search.try_clusters(specs, source, self._target(score))
        self.rescore(*specs)

    def _vary_factors(self, specs: Sequence[ModelSpec], score: float) -> None:
        """Add or remove factors while that gains. `score` is to be beaten."""
        d = self.main.problem.data.n_columns
        specs = sorted(specs, key=self.scores.__getitem__) if self.request.chooses_factors else []
        for place, spec in enumerate(specs):
            # One factor is where a family begins, and says little of what it can reach.
            is_first_guess = spec.model.factors == 1
            if not (is_first_guess or place < STARTED_MODELS or self.is_near(spec, specs[0])):
                continue
            seen = {spec.model}
            while models := [model for model in spec.model.relatives(d) if model not in seen]:
                seen.update(models)
                others = [ModelSpec(spec.k, model) for model in models]
                self._try_clusters(others, spec, min(score, self.scores[spec]))
                spec = min([spec, *others], key=self.scores.__getitem__)

    def _target(self, score: float) -> Target:
        """Return, for any candidate, the log-likelihood below which it is no rival of a score."""
        if self._folds:
            return no_target
        penalty = partial(self.main.problem.penalty, self.request.criterion)
        return lambda spec: (penalty(spec) - score - MARGIN) / 2
