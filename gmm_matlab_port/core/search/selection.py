"""Choosing k and the structure: sketch every candidate, and work hard only on the contenders."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..structure import Structure
from .criteria import Criterion, CrossValidation, information
from .optimizer import FINAL, Optimizer, Shape
from .problem import Problem
from .scoreboard import Candidate, Scoreboard, ranked, stride

Report = Callable[[str], None]

# Many small clusters can look like noise until most have a component, so also look far ahead.
_LOOK_AHEAD = (2, 4)
# A sketch this close to the best, in the criterion, may overtake it with more work.
_MARGIN = 10.0
# With fewer rows to a component, a shared covariance shrinks to the gaps between neighbours and
# wins on any data. Sizes that the caller names are exempt.
_LEAST_MEAN_ROWS = 3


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
        self._folds, self._optimizers = None, [self._main]
        if criterion == "CV" and (sizes is None or len(sizes) * len(structures) > 1):
            self._folds = CrossValidation(problem, generator)
            self._optimizers += self._folds.optimizers
        self._scores = Scoreboard(structures, problem.data.n_columns)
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
        for shape in sorted(self._scores, key=self._scores.place):
            score = self._scores[shape]
            reasons = (o.failures.get(shape, "") for o in self._optimizers if shape not in o.fits)
            fit = self._main.fits[shape] if score < math.inf else None
            rows.append(Candidate(shape, fit, score, next(reasons, "")))
        return ranked(rows)

    def _rescore(self, shape: Shape) -> None:
        fit = self._main.fits.get(shape)
        if fit is None:
            self._scores[shape] = math.inf
        elif self._folds:
            self._scores[shape] = self._folds.loss(shape)
        else:
            self._scores[shape] = information(self._criterion, self._problem, fit)

    def _announce(self, action: str, shape: Shape) -> None:
        standing = f"; best so far: {self._scores.best()}" if self._scores else ""
        self._report(f"{action} {shape}{standing}")

    def _sketch(self, shape: Shape, starts: int = 2) -> float:
        if shape not in self._scores:
            self._announce("Trying", shape)
            for optimizer in self._optimizers:
                optimizer.sketch(shape, starts)
            self._rescore(shape)
        return self._scores[shape]

    def _walk(self) -> None:
        """Raise k, for every structure that still has prospects, until none has."""
        while self._sizes is None and self._is_allowed(k := self._reached + stride(self._reached)):
            structures = list(self._structures)
            if k > 1:
                hopeful = [s for s in structures if self._scores.has_prospects(s, self._reached)]
                structures = hopeful or self._beckoning()
            if not structures:
                return
            for structure in structures:
                self._sketch(Shape(k, structure))
            self._reached = k

    def _beckoning(self) -> list[Structure]:
        """Return the structures in which a much larger k beats the best so far."""
        leader, found = self._scores.best(), []
        sizes = [k for times in _LOOK_AHEAD if self._is_allowed(k := times * self._reached)]
        for structure in self._structures:
            if not self._scores.is_dearer(structure, leader.structure):
                ahead = filter(self._main.is_possible, (Shape(k, structure) for k in sizes))
                if any(self._sketch(far, starts=1) < self._scores[leader] for far in ahead):
                    found.append(structure)
        return found

    def _settle(self) -> Shape:
        """Optimize until the best, its neighbours and all close rivals have had full effort."""
        margin = _MARGIN
        while True:
            best = self._scores.best()
            neighbours = [s for s in map(best.resized, (-1, 1)) if self._is_allowed(s.k)]
            contenders = (best, *neighbours, *self._scores.rivals(margin))
            shape = next((s for s in contenders if s not in self._optimized), None)
            if shape is None:
                return best
            before = self._scores.get(shape, math.inf)
            self._optimize(shape)
            if self._scores[shape] < before < math.inf:
                # Sketches have proved this far off, so others may be as well.
                margin = max(margin, _MARGIN + before - self._scores[shape])
            if shape == best or self._scores.best() != best:
                self._share(self._scores.best())

    def _is_allowed(self, k: int) -> bool:
        if self._sizes is not None:
            return k in self._sizes
        return 1 <= k <= max(1, self._problem.data.total_weight / _LEAST_MEAN_ROWS)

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
