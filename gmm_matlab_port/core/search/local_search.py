"""The starts and moves that look for the most likely mixture of a given size and model."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ...errors import CollapseError, GMMError
from ..arrays import Floats
from ..fitting.em import Fit
from ..model.mixture import Mixture
from ..starts.starts import from_fit
from . import split_merge
from .best_fits import BestFits, Start
from .candidates import ModelSpec
from .problem import Problem
from .request import Request
from .scoreboard import stride
from .split_merge import Move
from .tuning import (
    AGREEING_STARTS,
    EXCHANGES,
    FINE,
    GROWING_DETOURS,
    OPTIMISM,
    ROUGH,
    SAME_OPTIMUM,
    SHRINKING_DETOURS,
    USUAL_STARTS,
)

_Exchange = tuple[Move, Move]
"""A split and a merge."""


class LocalSearch(BestFits):
    """Improves the fit of a candidate on request."""

    def __init__(self, problem: Problem, request: Request, generator: np.random.Generator) -> None:
        super().__init__(problem, request)
        self._starts, self._most_work = problem.starts(generator), math.inf
        self._centres: dict[int, list[Floats]] = {}
        self._ends_of_starts: dict[ModelSpec, list[float]] = {}
        self._splits: dict[ModelSpec, tuple[Fit, list[Move]]] = {}
        self._offered: dict[tuple[ModelSpec, ModelSpec], Fit] = {}

    def allow(self, work: float) -> None:
        """Let the moves go on for this much more work."""
        self._most_work = self.work + work

    @property
    def is_spent(self) -> bool:
        """Whether the work that was allowed is done."""
        return self.work >= self._most_work

    def try_starts(self, spec: ModelSpec, count: int, target: float = -math.inf) -> None:
        """Go on until a candidate has had so many k-means starts. All models share the same."""
        if not self.is_possible(spec):
            return
        known = self._centres.setdefault(spec.k, [])
        ends = self._ends_of_starts.setdefault(spec, [])
        with contextlib.suppress(GMMError):  # Missing values can leave too few rows that differ.
            while len(ends) < (count if spec.k > 1 else 1):
                if len(known) == len(ends):
                    known.append(self._starts.kmeans(spec.k))
                ends.append(self.offer(spec, self._around(known[len(ends)], spec), ROUGH, target))

    def _around(self, centres: Floats, spec: ModelSpec) -> Start:
        return partial(self._starts.from_centres, centres, self.problem.step_for(spec.model))

    def _after(self, mixture: Mixture, moves: Sequence[Move]) -> Start:
        return partial(split_merge.apply, self.problem, mixture, moves)

    def is_easy(self, spec: ModelSpec) -> bool:
        """Return whether several independent starts have all but reached the best fit."""
        bar = self.merit(spec) - SAME_OPTIMUM * self.problem.data.total_weight
        return sum(end > bar for end in self._ends_of_starts.get(spec, ())) >= AGREEING_STARTS

    def _is_new(self, spec: ModelSpec, source: ModelSpec) -> bool:
        """Return whether the source's present fit has yet to give this candidate a start."""
        before, self._offered[spec, source] = self._offered.get((spec, source)), self.fits[source]
        return before is not self.fits[source]

    def borrow(self, spec: ModelSpec, source: ModelSpec, target: float = -math.inf) -> None:
        """Start from the fit of another model, of one more component, or of fewer components."""
        if source not in self.fits or not self.is_possible(spec):
            return
        if source.k != spec.k:
            self._resize(spec, source, ROUGH)
        elif self._is_new(spec, source):
            mixture = self.fits[source].mixture
            self.offer(spec, self._from_clusters(mixture, spec), ROUGH, target)
            if spec not in self.fits:
                self._replace_smallest(spec, mixture, ROUGH)

    def refine(self, spec: ModelSpec, tolerance: float) -> None:
        """Take the best fit further. A component that collapses on the way gets a new place."""
        before = self.fits.get(spec)
        super().refine(spec, tolerance)
        if before and spec not in self.fits:
            self._replace_smallest(spec, before.mixture, tolerance)

    def _from_clusters(self, mixture: Mixture, spec: ModelSpec) -> Start:
        return partial(from_fit, self.problem.sample, mixture, self.problem.step_for(spec.model))

    def _resize(self, spec: ModelSpec, source: ModelSpec, tolerance: float) -> None:
        """Try the best splits or merges, and the next ones for as long as all collapse."""
        if not self._is_new(spec, source):
            return
        mixture, count = self.fits[source].mixture, abs(spec.k - source.k)
        is_larger = spec.k > source.k
        moves = self.splits(source) if is_larger else split_merge.merges(self.problem, mixture)
        for first in range(len(moves) - count + 1):
            if first < (2 if count == 1 else 1) or spec not in self.fits:
                self.offer(spec, self._after(mixture, moves[first : first + count]), tolerance)

    def _replace_smallest(self, spec: ModelSpec, mixture: Mixture, tolerance: float) -> None:
        """After a collapse, fit the larger components alone, and split some to regain the size."""
        by_size = np.argsort(-mixture.weights)
        for smaller in (ModelSpec(k, spec.model) for k in range(spec.k - 1, 0, -1)):
            start = self._from_clusters(mixture.select(by_size[: smaller.k]), smaller)
            if self.offer(smaller, start) > -math.inf:
                self._grow(smaller, spec.k, tolerance)
                return

    def _grow(self, source: ModelSpec, k: int, tolerance: float = ROUGH) -> None:
        """Reach k components by splits, from a smaller fit."""
        while source.k < k and source in self.fits:
            spec = source.resized(min(stride(source.k), k - source.k))
            if self.is_possible(spec):
                self._resize(spec, source, tolerance if spec.k == k else ROUGH)
            source = spec

    def splits(self, spec: ModelSpec) -> list[Move]:
        """Return the splits of a candidate's best fit."""
        fit = self.fits[spec]
        if spec not in self._splits or self._splits[spec][0] is not fit:
            self.work += 100 + 10 * spec.k  # About what the trial runs on their parts cost.
            self._splits[spec] = fit, split_merge.splits(self.problem, fit.mixture)
        return self._splits[spec][1]

    def optimize(self, spec: ModelSpec, tolerance: float = FINE) -> None:
        """Give a candidate full effort: more starts, and then every kind of move."""
        if not self.is_possible(spec):
            return
        for count in range(1, self.request.starts + 1):
            if self.request.starts > USUAL_STARTS or not self.is_easy(spec):
                self.try_starts(spec, count)
        if spec.k > 1 and not self.is_easy(spec):
            # Come from the neighbouring sizes too, and from starts that do not favour far rows.
            self.try_starts(smallest := ModelSpec(1, spec.model), 1)
            self._grow(smallest, spec.k + 1)
            self.borrow(spec, spec.resized(1))
            for _ in range(self.request.starts):
                self.offer(spec, self._around(self._starts.random_rows(spec.k), spec))
        self.refine(spec, tolerance)
        self.rearrange(spec, tolerance, with_detours=True)

    def rearrange(self, spec: ModelSpec, tolerance: float, *, with_detours: bool) -> None:
        """Apply split-and-merge moves until none helps."""
        has_improved = spec in self.fits and spec.k > 1
        while has_improved and not self.is_spent:
            starts = self._rearrangements(spec, with_detours)
            has_improved = any(self.improves(spec, start, tolerance) for start in starts)

    def _rearrangements(self, spec: ModelSpec, with_detours: bool) -> Iterator[Start]:
        """Yield starts of the same size, the cheap and likely ones first."""
        problem, fit, d = self.problem, self.fits[spec], self.problem.data.n_columns
        if not ((is_new := self._is_new(spec, spec)) or with_detours):
            return
        splits, merges = self.splits(spec), split_merge.merges(problem, fit.mixture)
        chance = spec.model.own_parameters(d) + d + 1 if self.is_easy(spec) else 0
        exchanges = [(s, m) for m in merges for s in splits if is_new and s.old[0] not in m.old]
        exchanges.sort(key=lambda pair: -pair[0].gain - pair[1].gain)
        for pair in _hopeful(exchanges[:EXCHANGES], chance):
            yield self._after(fit.mixture, pair)
        if not (with_detours and splits and merges):
            return
        # A detour through one component more, or fewer, lets neighbours share their rows anew.
        for split, _ in _hopeful([(s, merges[0]) for s in splits[:GROWING_DETOURS]], chance):
            if larger := self._relaxed(fit.mixture, split):
                halves = (spec.k - 1, spec.k)
                others = [m for m in split_merge.merges(problem, larger) if m.old != halves]
                yield from (self._after(larger, [merge]) for merge in others[:2])
        for _, merge in _hopeful([(splits[0], m) for m in merges[:SHRINKING_DETOURS]], chance):
            if smaller := self._relaxed(fit.mixture, merge):
                best = split_merge.splits(problem, smaller)[:3]
                yield from (self._after(smaller, [split]) for split in best)

    def _relaxed(self, mixture: Mixture, move: Move) -> Mixture | None:
        with contextlib.suppress(CollapseError):
            return self.run(self.problem.prepared(self._after(mixture, [move])()), ROUGH).mixture
        return None

    def grow_or_exchange(self, spec: ModelSpec, price: float | None) -> ModelSpec | None:
        """Try the best splits, alone if they gain `price`, or else each with a merge.

        This is the short form of the search, for many rows. It returns the candidate that gained.
        """
        mixture, larger = self.fits[spec].mixture, spec.resized(1)
        merges = split_merge.merges(self.problem, mixture) if price is None else []
        for split in self.splits(spec)[:2]:
            if price is not None:
                target = self.merit(spec) + price
                if self.improves(larger, self._after(mixture, [split]), FINE, target):
                    return larger
            elif merge := next((merge for merge in merges if split.old[0] not in merge.old), None):
                start = self._after(mixture, [split, merge])
                if split.gain + merge.gain > 0 and self.improves(spec, start, FINE):
                    return spec
        return None


def _hopeful(pairs: list[_Exchange], chance: float) -> list[_Exchange]:
    """Return the pairs whose split might, after EM, pay for their merge.

    `chance` is the part of a split's gain that is taken for fitting noise.
    """
    return [pair for pair in pairs if OPTIMISM * (pair[0].gain - chance) + pair[1].gain > 0]
