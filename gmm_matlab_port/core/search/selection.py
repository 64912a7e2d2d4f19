"""Choosing k and the structure: sketch every candidate, and work hard only on the contenders."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..em import Fit
from ..structure import Structure
from .criteria import Criterion, CrossValidation, information
from .optimizer import FINAL, Optimizer, Shape
from .problem import Problem

Report = Callable[[str], None]

# The criterion has clearly turned after so many sizes without a new best.
_PATIENCE = 3
# Many small clusters can look like noise until most have a component, so also look far ahead.
_LOOK_AHEAD = (2, 4)
# A sketch this close to the best, in the criterion, may overtake it with more work.
_MARGIN = 10.0
# With fewer rows to a component, a shared covariance shrinks to the gaps between neighbours and
# wins on any data. Sizes that the caller names are exempt.
_LEAST_MEAN_ROWS = 3


class Candidate(NamedTuple):
    """One row of the outcome. Without a fit, the score is Inf and `note` says why."""

    shape: Shape
    fit: Fit | None
    score: float
    note: str = ""


def _level(best: float) -> float:
    """Return the score that ties with the best: with one component, structures coincide."""
    return best + 1e-12 * abs(best) + 1e-7


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates best first. Of equal models, the one listed first leads."""
    level = _level(min(candidate.score for candidate in candidates))
    return sorted(candidates, key=lambda candidate: max(candidate.score, level))


class Selection:
    """The state of one search over candidates."""

    def __init__(
        self,
        problem: Problem,
        sizes: Sequence[int] | None,
        structures: Sequence[Structure],
        criterion: Criterion,
        generator: np.random.Generator,
        report: Report,
        starts: int = 5,
    ) -> None:
        self._problem, self._sizes, self._structures = problem, sizes, structures
        self._criterion, self._report = criterion, report
        self._main = Optimizer(problem, generator, starts)
        is_choice = sizes is None or len(sizes) * len(structures) > 1
        self._folds = (
            CrossValidation(problem, generator) if criterion == "CV" and is_choice else None
        )
        self._optimizers = [self._main, *(self._folds.optimizers if self._folds else ())]
        self._scores: dict[Shape, float] = {}
        self._optimized: set[Shape] = set()
        self._reached = 0

    def run(self) -> list[Candidate]:
        """Return every candidate that was tried, best first."""
        for k in self._sizes or ():
            for structure in self._structures:
                self._sketch(Shape(k, structure))
        finished = None
        while True:
            self._walk()
            if (best := self._settle()) == finished:
                break
            self._finish(finished := best)
        if self._scores[best] == math.inf and not self._folds:
            for shape in self._scores:
                self._main.salvage(shape)
                self._rescore(shape)
        return self._candidates()

    def _candidates(self) -> list[Candidate]:
        rows = []
        for shape in sorted(self._scores, key=self._place):
            score = self._scores[shape]
            reasons = (o.failures.get(shape, "") for o in self._optimizers if shape not in o.fits)
            fit = self._main.fits[shape] if score < math.inf else None
            rows.append(Candidate(shape, fit, score, next(reasons, "")))
        return ranked(rows)

    def _rescore(self, shape: Shape) -> None:
        if shape not in self._main.fits:
            self._scores[shape] = math.inf
        elif self._folds:
            self._scores[shape] = self._folds.loss(shape)
        else:
            self._scores[shape] = information(
                self._criterion, self._problem, self._main.fits[shape]
            )

    def _best(self, structure: Structure | None = None) -> Shape:
        shapes = [shape for shape in self._scores if structure in (None, shape.structure)]
        level = _level(min(map(self._scores.__getitem__, shapes)))
        return min((shape for shape in shapes if self._scores[shape] <= level), key=self._place)

    def _place(self, shape: Shape) -> tuple[int, int]:
        return shape.k, self._structures.index(shape.structure)

    def _announce(self, action: str, shape: Shape) -> None:
        self._report(
            f"{action} {shape}" + (f"; best so far: {self._best()}" if self._scores else "")
        )

    def _sketch(self, shape: Shape, starts: int = 2) -> float:
        if shape not in self._scores:
            self._announce("Trying", shape)
            for optimizer in self._optimizers:
                optimizer.sketch(shape, starts)
            self._rescore(shape)
        return self._scores[shape]

    def _walk(self) -> None:
        """Raise k, for every structure that still has prospects, until none has."""
        while self._sizes is None:
            k = (
                self._reached + 1 + self._reached // 16
            )  # The best's neighbours are filled in later.
            shapes = [Shape(k, structure) for structure in self._structures]
            if not self._is_allowed(shapes[0]):
                return
            if self._reached and not (shapes := self._promising(shapes) or self._beckoning(shapes)):
                return
            for shape in shapes:
                self._sketch(shape)
            self._reached = k

    def _is_dearer(self, shape: Shape, other: Shape) -> bool:
        """Return whether each further component costs more in this structure than in the other."""
        d = self._problem.data.n_columns
        costs = [
            s.structure.parameter_count(2, d) - s.structure.parameter_count(1, d)
            for s in (shape, other)
        ]
        return costs[0] > costs[1]

    def _promising(self, shapes: list[Shape]) -> list[Shape]:
        """Return those whose criterion has not clearly turned, or that are catching up."""
        leader, reached = self._best(), self._reached
        patience = _PATIENCE * (1 + reached // 16)

        def has_prospects(shape: Shape) -> bool:
            if reached < leader.k + patience:
                # A dearer structure that turned long ago will not come back.
                has_turned = reached >= self._best(shape.structure).k + 2 * patience
                return not (has_turned and self._is_dearer(shape, leader))
            walked = {
                s.k: score
                for s, score in self._scores.items()
                if s.structure == shape.structure and s.k <= reached
            }
            now = walked.get(reached, math.inf)
            before = walked[max((k for k in walked if k <= reached - patience), default=1)]
            return (
                now < before and now - (before - now) / patience * reached <= self._scores[leader]
            )

        return list(filter(has_prospects, shapes))

    def _beckoning(self, shapes: list[Shape]) -> list[Shape]:
        """Return those for which a much larger k beats the best so far."""
        leader, found = self._best(), []
        for shape in shapes:
            if not self._is_dearer(shape, leader):
                ahead = (Shape(times * self._reached, shape.structure) for times in _LOOK_AHEAD)
                possible = (s for s in ahead if self._is_allowed(s) and self._main.is_possible(s))
                if any(self._sketch(far, 1) < self._scores[leader] for far in possible):
                    found.append(shape)
        return found

    def _settle(self) -> Shape:
        """Optimize until the best, its neighbours and all close rivals have had full effort."""
        margin = _MARGIN
        while True:
            best = self._best()
            rivals = [
                shape
                for shape in self._scores
                if self._scores[shape] <= self._scores[best] + margin
            ]
            rivals.sort(key=self._scores.__getitem__)
            neighbours = [s for s in map(best.resized, (-1, 1)) if self._is_allowed(s)]
            pending = [s for s in (best, *neighbours, *rivals) if s not in self._optimized]
            if not pending:
                return best
            before = self._scores.get(pending[0], math.inf)
            self._optimize(pending[0])
            if before < math.inf and self._scores[pending[0]] < before:
                # Sketches have proved this far off, so others may be as well.
                margin = max(margin, _MARGIN + before - self._scores[pending[0]])
            if self._best() != best or pending[0] == best:
                self._share(self._best())

    def _is_allowed(self, shape: Shape) -> bool:
        if self._sizes is not None:
            return shape.k in self._sizes
        return 1 <= shape.k <= max(1, self._problem.data.total_weight / _LEAST_MEAN_ROWS)

    def _optimize(self, shape: Shape) -> None:
        self._sketch(shape)
        self._announce("Improving", shape)
        for optimizer in self._optimizers:
            for source in filter(self._optimized.__contains__, map(shape.resized, (-1, 1))):
                optimizer.borrow(shape, source)
            optimizer.optimize(shape)
        self._optimized.add(shape)
        self._rescore(shape)

    def _share(self, leader: Shape) -> None:
        """Offer the leader's clusters to every other structure."""
        for structure in self._structures:
            if (shape := Shape(leader.k, structure)) != leader:
                for optimizer in self._optimizers:
                    optimizer.borrow(shape, leader)
                self._rescore(shape)

    def _finish(self, shape: Shape) -> None:
        """Converge fully, and search again if the fit collapses only now."""
        self._announce("Finishing", shape)
        if shape in self._main.fits:
            self._main.refine(shape, FINAL)
            if shape not in self._main.fits:
                self._main.optimize(shape, FINAL)
        self._rescore(shape)
