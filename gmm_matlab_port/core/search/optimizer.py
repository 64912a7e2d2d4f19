"""The most likely sound mixture of a given size and structure."""

import contextlib
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..acceleration import climb
from ..arrays import Floats
from ..em import Fit
from ..errors import CollapseError, GMMError
from ..mixture import Mixture
from ..structure import Structure
from . import moves
from .problem import Problem
from .screening import last_sound_step, screen
from .starts import Starts, recast

# Tolerances, in log-likelihood per row.
ROUGH, FINE, FINAL = 1e-4, 1e-6, 1e-10
_FINAL_WINDOW = 3
_RESCUES = 30
_EXCHANGES, _GROWING_DETOURS, _SHRINKING_DETOURS = 6, 12, 3
# EM adds to what a split gains and takes from what a merge loses, by up to this factor together.
_OPTIMISM = 10
_LEAST_PROGRESS = 0.02

_Start = Callable[[], Mixture]
_Exchange = tuple[moves.Move, moves.Move]
"""A split and a merge."""


class Shape(NamedTuple):
    """What makes one candidate."""

    k: int
    structure: Structure

    def resized(self, change: int) -> "Shape":
        """Return the same structure with more or fewer components."""
        return Shape(self.k + change, self.structure)

    def __str__(self) -> str:
        return f"k = {self.k}, {self.structure}"


class Optimizer:
    """Keeps the best sound fit found for each shape, and improves it on request.

    Attributes
    ----------
    fits : dict of Shape to Fit
    failures : dict of Shape to str
        Why the last run of that shape was rejected.
    """

    def __init__(self, problem: Problem, generator: np.random.Generator, starts: int = 5) -> None:
        self.problem = problem
        self.fits: dict[Shape, Fit] = {}
        self.failures: dict[Shape, str] = {}
        self._starts, self._start_count = Starts(problem, generator), starts
        self._first_centres: dict[int, list[Floats]] = {}
        self._splits: dict[Shape, tuple[Fit, list[moves.Move]]] = {}

    def merit(self, fit: Fit | None) -> float:
        """Return the log-likelihood, less what narrow components gain from a grid."""
        if fit is None:
            return -math.inf
        n = self.problem.data.total_weight
        return fit.log_likelihood - n * self.problem.overcount(fit.mixture)

    def _run(self, start: Mixture, tolerance: float, target: float = -math.inf) -> Fit:
        data, window = self.problem.data, _FINAL_WINDOW if tolerance < FINE else 1
        regularization, scaled = self.problem.regularization, tolerance * data.total_weight
        return climb(data, start, regularization, scaled, window=window, target=target)

    def offer(
        self, shape: Shape, start: _Start, tolerance: float = ROUGH, target: float = -math.inf
    ) -> bool:
        """Run EM from a start, and keep the result if it is sound and the best so far."""
        best = self.merit(self.fits.get(shape))
        try:
            fit = self._run(start(), max(tolerance, ROUGH), max(best, target))
            if tolerance < ROUGH and self.merit(fit) > max(best, target) - 1:
                fit = self._run_on(fit, tolerance, max(best, target))
            if self.merit(fit) <= best + _LEAST_PROGRESS:
                return False
            screen(self.problem, fit)
        except GMMError as error:
            self.failures[shape] = str(error)
            return False
        self.fits[shape] = fit
        return True

    def _run_on(self, fit: Fit, tolerance: float, target: float = -math.inf) -> Fit:
        more = self._run(fit.mixture, tolerance, target)
        return more._replace(trace=[*fit.trace, *more.trace[1:]])

    def refine(self, shape: Shape, tolerance: float) -> None:
        """Take the best fit further. It is dropped if it proves to be heading for collapse."""
        if fit := self.fits.pop(shape, None):
            try:
                fit = self._run_on(fit, tolerance)
                screen(self.problem, fit)
                self.fits[shape] = fit
            except CollapseError as error:
                self.failures[shape] = str(error)

    def _from(self, centres: Callable[[int], Floats], shape: Shape) -> _Start:
        return lambda: self._starts.mixture(centres(shape.k), shape.structure)

    def is_possible(self, shape: Shape) -> bool:
        """Return whether there are enough rows, and note the reason if not."""
        rows, n = self.problem.rows, self.problem.data.total_weight
        least = (
            shape.k * shape.structure.least_rows(rows.n_columns) if self.problem.is_strict else 0
        )
        if shape.k > rows.n_rows:
            self.failures[shape] = f"There are only {rows.n_rows} distinct rows."
        elif n < least:
            self.failures[shape] = f"It needs {least} rows, and there are {n:g}."
        return shape.k <= rows.n_rows and n >= least

    def sketch(self, shape: Shape, starts: int = 2) -> None:
        """Make a quick fit, from partitions that all structures share."""
        if not self.is_possible(shape):
            return
        known = self._first_centres.setdefault(shape.k, [])
        methods = (self._starts.kmeans, self._starts.hierarchical)[: min(starts, shape.k)]
        with contextlib.suppress(GMMError):  # Gaps can leave too few rows that differ.
            known += [method(shape.k) for method in methods[len(known) :]]
        for centres in known[:starts]:
            self.offer(shape, partial(self._starts.mixture, centres, shape.structure))

    def borrow(self, shape: Shape, source: Shape) -> None:
        """Start from the fit of another structure, or of one component more or fewer."""
        if source not in self.fits or not self.is_possible(shape):
            return
        mixture = self.fits[source].mixture
        if source.k == shape.k:
            self.offer(shape, partial(recast, self.problem, mixture, shape.structure))
            return
        changes = self.splits(source) if source.k < shape.k else moves.merges(self.problem, mixture)
        for move in changes[:2]:
            self.offer(shape, partial(moves.apply, self.problem, mixture, [move]))

    def splits(self, shape: Shape) -> list[moves.Move]:
        """Return the splits of the best fit of this shape."""
        fit = self.fits[shape]
        if shape not in self._splits or self._splits[shape][0] is not fit:
            self._splits[shape] = fit, moves.splits(self.problem, fit.mixture)
        return self._splits[shape][1]

    def optimize(self, shape: Shape, tolerance: float = FINE) -> None:
        """Try more starts, and then moves until none helps."""
        if not self.is_possible(shape):
            return
        for _ in range(self._start_count - 1 if shape.k > 1 else 0):
            self.offer(shape, self._from(self._starts.kmeans, shape))
        self.refine(shape, tolerance)
        for _ in range(_RESCUES if shape not in self.fits else 0):
            self.offer(shape, self._from(self._starts.random, shape), tolerance)
        self.rearrange(shape, tolerance)

    def salvage(self, shape: Shape) -> None:
        """Settle for a sound mixture short of a maximum, where k is more than the rows support."""
        if shape.k == 1 or shape.structure.shared or not self.is_possible(shape):
            return
        for centres in (self._starts.kmeans, self._starts.random) * self._start_count:
            with contextlib.suppress(GMMError):
                fit = last_sound_step(self.problem, self._from(centres, shape)())
                if fit and self.merit(fit) > self.merit(self.fits.get(shape)):
                    self.fits[shape] = fit

    def rearrange(self, shape: Shape, tolerance: float) -> None:
        """Apply split-and-merge moves until none helps."""
        has_improved = shape in self.fits and shape.k > 1
        while has_improved:
            starts = self._rearrangements(shape)
            has_improved = any(self.offer(shape, start, tolerance) for start in starts)

    def _rearrangements(self, shape: Shape) -> Iterator[_Start]:
        """Yield starts of the same size, the cheap and likely ones first."""
        problem, mixture, splits = self.problem, self.fits[shape].mixture, self.splits(shape)
        merges = moves.merges(problem, mixture)
        exchanges = [(s, m) for m in merges for s in splits if s.old[0] not in m.old]
        exchanges.sort(key=lambda pair: -pair[0].gain - pair[1].gain)
        for pair in _hopeful(exchanges, _EXCHANGES):
            yield partial(moves.apply, problem, mixture, pair)
        if not (splits and merges):
            return
        # A detour through one component more, or fewer, lets neighbours share their rows anew.
        for split, _ in _hopeful([(split, merges[0]) for split in splits], _GROWING_DETOURS):
            if larger := self._relaxed(mixture, split):
                halves = (shape.k - 1, shape.k)
                for merge in [m for m in moves.merges(problem, larger) if m.old != halves][:2]:
                    yield partial(moves.apply, problem, larger, [merge])
        for _, merge in _hopeful([(splits[0], merge) for merge in merges], _SHRINKING_DETOURS):
            if smaller := self._relaxed(mixture, merge):
                for split in moves.splits(problem, smaller)[:3]:
                    yield partial(moves.apply, problem, smaller, [split])

    def _relaxed(self, mixture: Mixture, move: moves.Move) -> Mixture | None:
        with contextlib.suppress(CollapseError):
            return self._run(moves.apply(self.problem, mixture, [move]), ROUGH).mixture
        return None


def _hopeful(pairs: list[_Exchange], most: int) -> list[_Exchange]:
    """Return the first pair, and further ones whose split might, after EM, pay for their merge."""
    others = (pair for pair in pairs[1:most] if _OPTIMISM * pair[0].gain + pair[1].gain > 0)
    return [*pairs[:1], *others]
