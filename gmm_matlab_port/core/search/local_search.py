"""The starts and moves that look for the most likely mixture of a given size and model."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..fitting.em import Fit
from ..model.mixture import Mixture
from ..starts.starts import from_fit
from . import split_merge
from .best_fits import BestFits, Start, Trial
from .candidates import ModelSpec
from .problem import Problem
from .request import Request
from .scoreboard import stride
from .split_merge import Move
from .tuning import (
    AGREEING_STARTS,
    DETOURS_AT_ONCE,
    DOUBT,
    EXCHANGES,
    FINE,
    GROWING_DETOURS,
    MANY_COMPONENTS,
    OPTIMISM,
    RANDOM_STARTS,
    ROUGH,
    SAME_OPTIMUM,
    SHRINKING_DETOURS,
    USUAL_STARTS,
)

Target = Callable[[ModelSpec], float]
"""Gives the log-likelihood below which a candidate is of no interest."""


def no_target(_: ModelSpec) -> float:
    """Take an interest in any fit."""
    return -math.inf


class _Exchange(NamedTuple):
    split: Move
    merge: Move

    def may_gain(self, noise: float) -> bool:
        """Return whether the split, less what noise gains, might after EM pay for the merge."""
        return OPTIMISM * (self.split.gain - noise) + self.merge.gain > 0


class LocalSearch(BestFits):
    """Improves the fits of candidates on request."""

    def __init__(self, problem: Problem, request: Request) -> None:
        super().__init__(problem, request)
        self._starts = starts = problem.starts(np.random.default_rng(request.seed))
        # All models share the same k-means starts, whichever thread asks first.
        self._kmeans = cache(lambda k, number: starts.seeded(request.seed, k, number).kmeans(k))
        self._work_limit = math.inf
        self._start_likelihoods: dict[ModelSpec, list[float]] = {}
        # The likelihood of a fit that no exchange could improve.
        self._stable: dict[ModelSpec, float] = {}
        self._splits: dict[ModelSpec, tuple[Fit, list[Move]]] = {}
        self._used_sources: dict[tuple[ModelSpec, ModelSpec], Fit] = {}

    def allow(self, work: float) -> None:
        """Let the moves go on for this much more work."""
        self._work_limit = self.work + work

    @property
    def is_spent(self) -> bool:
        """Whether the work that was allowed is done."""
        return self.work >= self._work_limit

    def is_easy(self, spec: ModelSpec) -> bool:
        """Return whether no move can gain, or several starts have all but reached the best fit."""
        if self._stable.get(spec) == self.likelihood(spec):
            return True
        if spec.k >= MANY_COMPONENTS:  # Among so many, starts can agree on the same mistake.
            return False
        least = self.likelihood(spec) - SAME_OPTIMUM * self.problem.data.total_weight
        reached = self._start_likelihoods.get(spec, ())
        return sum(likelihood > least for likelihood in reached) >= AGREEING_STARTS

    def try_starts(self, counts: dict[ModelSpec, int], target: Target = no_target) -> None:
        """Go on until each of these candidates has had its count of k-means starts."""
        trials = []
        for spec in filter(self.is_possible, counts):
            done = len(self._start_likelihoods.setdefault(spec, []))
            for number in range(done, counts[spec] if spec.k > 1 else 1):
                start = partial(self._from_kmeans, spec, number)
                trials.append(self.trial(spec, start, target(spec)))
        for trial, result in zip(trials, self.offer(trials), strict=True):
            self._start_likelihoods[trial.spec].append(result.likelihood)

    def try_clusters(self, specs: Sequence[ModelSpec], source: ModelSpec, target: Target) -> None:
        """Start each candidate from the clusters of a fit of the same size, in another model."""
        trials = [
            self.trial(spec, self._from_clusters(self.fits[source].mixture, spec), target(spec))
            for spec in specs
            if spec != source and self._take_source(spec, source)
        ]
        self.offer(trials)

    def resize(self, spec: ModelSpec, source: ModelSpec, tolerance: float = ROUGH) -> None:
        """Start from the best splits or merges of another size, or the next if those collapse."""
        if not self._take_source(spec, source):
            return
        mixture = self.fits[source].mixture
        is_larger = spec.k > source.k
        moves = self.splits(source) if is_larger else split_merge.merges(self.problem, mixture)
        count = abs(spec.k - source.k)
        starts = [
            self._after(mixture, moves[first : first + count])
            for first in range(len(moves) - count + 1)
        ]
        usual = 2 if count == 1 else 1
        self.offer([self.trial(spec, start) for start in starts[:usual]], tolerance)
        if spec not in self.fits:
            self.improves(spec, starts[usual:], tolerance)

    def repair(self, spec: ModelSpec, mixture: Mixture, tolerance: float = ROUGH) -> None:
        """After a collapse, fit the larger components alone, and split some to regain the size."""
        if spec in self.fits or not self.is_possible(spec):
            return
        by_size = np.argsort(-mixture.weights)
        for k in range(spec.k - 1, 0, -1):
            smaller = ModelSpec(k, spec.model)
            start = self._from_clusters(mixture.select(by_size[:k]), smaller)
            [result] = self.offer([self.trial(smaller, start)])
            if not result.failure:
                self._grow(smaller, spec.k, tolerance)
                return

    def refine(self, spec: ModelSpec, tolerance: float) -> None:
        """Take the best fit further. A component that collapses on the way gets a new place."""
        if before := self.fits.get(spec):
            super().refine(spec, tolerance)
            self.repair(spec, before.mixture, tolerance)

    def optimize(self, spec: ModelSpec, tolerance: float = FINE) -> None:
        """Give a candidate full effort: more starts, and then every kind of move."""
        if not self.is_possible(spec):
            return
        for count in (AGREEING_STARTS, AGREEING_STARTS + 1, self.request.starts):
            if self.request.starts > USUAL_STARTS or not self.is_easy(spec):
                self.try_starts({spec: count})
        if spec.k > 1 and not self.is_easy(spec):
            self._try_other_origins(spec)
        self.refine(spec, tolerance)
        self.rearrange(spec, tolerance, with_detours=True)
        # Where k is open, the neighbouring sizes do this.
        is_alone = self.request.sizes == [spec.k] and spec.k >= MANY_COMPONENTS
        if is_alone and not self.is_spent and self._is_in_doubt(spec):
            self._search_again(spec, tolerance)

    def _is_in_doubt(self, spec: ModelSpec) -> bool:
        """Return whether the least useful component gains little more than one elsewhere would."""
        if spec not in self.fits:
            return False
        merges = split_merge.merges(self.problem, self.fits[spec].mixture)
        bests = zip(self.splits(spec)[:1], merges, strict=False)
        return any(DOUBT * split.gain + merge.gain > 0 for split, merge in bests)

    def _search_again(self, spec: ModelSpec, tolerance: float) -> None:
        """Apply the moves to a new start, since where they end depends on where they begin."""
        request = self.request._replace(seed=self.request.seed + self.work)
        other = LocalSearch(self.problem, request)
        other.allow(self._work_limit - self.work)
        other.try_starts({spec: 1})
        other.refine(spec, tolerance)
        other.rearrange(spec, tolerance, with_detours=True)
        self.work += other.work
        if fit := other.fits.get(spec):
            self.adopt(spec, fit)

    def _try_other_origins(self, spec: ModelSpec) -> None:
        """Come from the neighbouring sizes, and from starts that do not favour far rows."""
        smallest = ModelSpec(1, spec.model)
        self.try_starts({smallest: 1})
        self._grow(smallest, spec.k + 1)
        self.resize(spec, spec.resized(1))
        starts = (partial(self._from_rows, spec, number) for number in range(RANDOM_STARTS))
        self.offer([self.trial(spec, start) for start in starts])

    def _grow(self, source: ModelSpec, k: int, tolerance: float = ROUGH) -> None:
        """Reach k components by splits, from a smaller fit."""
        while source.k < k and source in self.fits:
            spec = source.resized(min(stride(source.k), k - source.k))
            self.resize(spec, source, tolerance if spec.k == k else ROUGH)
            source = spec

    def rearrange(self, spec: ModelSpec, tolerance: float, *, with_detours: bool) -> None:
        """Apply split-and-merge moves until none helps."""
        has_improved = spec in self.fits and spec.k > 1
        while has_improved and not self.is_spent:
            has_improved = any(
                self.improves(spec, starts, tolerance)
                for starts in self._rearrangements(spec, with_detours)
            )

    def _rearrangements(self, spec: ModelSpec, with_detours: bool) -> Iterator[list[Start]]:
        """Yield rounds of starts of the same size, the cheap and likely ones first."""
        is_new = self._take_source(spec, spec)
        if not (is_new or with_detours):
            return
        mixture = self.fits[spec].mixture
        splits = self.splits(spec)
        merges = split_merge.merges(self.problem, mixture)
        if splits and merges and not _Exchange(splits[0], merges[0]).may_gain(0):
            self._stable[spec] = self.likelihood(spec)
        # On an easy problem, a split must gain more than its parameters do on noise.
        d = mixture.n_columns
        noise = spec.model.own_parameters(d) + d + 1 if self.is_easy(spec) else 0
        if is_new:
            pairs = [_Exchange(s, m) for m in merges for s in splits if s.old[0] not in m.old]
            pairs.sort(key=lambda pair: -pair.split.gain - pair.merge.gain)
            yield [self._after(mixture, pair) for pair in pairs[:EXCHANGES] if pair.may_gain(noise)]
        if not (with_detours and splits and merges):
            return
        # A detour through one component more, or fewer, lets neighbours share their rows anew.
        growing = [s for s in splits[:GROWING_DETOURS] if _Exchange(s, merges[0]).may_gain(noise)]
        for first in range(0, len(growing), DETOURS_AT_ONCE):
            detours = self._detours(spec.resized(1), mixture, growing[first:][:DETOURS_AT_ONCE])
            yield [start for larger in detours for start in self._merges_back(larger)]
        shrinking = [
            m for m in merges[:SHRINKING_DETOURS] if _Exchange(splits[0], m).may_gain(noise)
        ]
        for smaller in self._detours(spec.resized(-1), mixture, shrinking):
            best = split_merge.splits(self.problem, smaller)[:3]
            yield [self._after(smaller, [split]) for split in best]

    def _detours(self, spec: ModelSpec, mixture: Mixture, moves: list[Move]) -> list[Mixture]:
        """Return the rough fit after each move, unless it collapses."""
        results = self.offer([Trial(spec, self._after(mixture, [move])) for move in moves])
        return [result.fit.mixture for result in results if result.fit]

    def _merges_back(self, larger: Mixture) -> list[Start]:
        """Return starts from the two best merges that do not undo the last split."""
        halves = (larger.n_components - 2, larger.n_components - 1)
        merges = [m for m in split_merge.merges(self.problem, larger) if m.old != halves]
        return [self._after(larger, [merge]) for merge in merges[:2]]

    def grow_or_exchange(self, spec: ModelSpec, price: float | None) -> ModelSpec | None:
        """Try the best splits, alone if they gain `price`, or else each with a merge.

        This is the short form of the search, for many rows. It returns the candidate that gained.
        """
        mixture = self.fits[spec].mixture
        merges = split_merge.merges(self.problem, mixture) if price is None else []
        larger = spec.resized(1)
        for split in self.splits(spec)[:2]:
            if price is not None:
                target = self.likelihood(spec) + price
                if self.improves(larger, [self._after(mixture, [split])], FINE, target):
                    return larger
            elif merge := next((merge for merge in merges if split.old[0] not in merge.old), None):
                start = self._after(mixture, [split, merge])
                if split.gain + merge.gain > 0 and self.improves(spec, [start], FINE):
                    return spec
        return None

    def splits(self, spec: ModelSpec) -> list[Move]:
        """Return the splits of a candidate's best fit."""
        fit = self.fits[spec]
        known_fit, moves = self._splits.get(spec, (None, []))
        if known_fit is not fit:
            self.work += 100 + 10 * spec.k  # About what the trial runs on their parts cost.
            moves = split_merge.splits(self.problem, fit.mixture)
            self._splits[spec] = fit, moves
        return moves

    def _take_source(self, spec: ModelSpec, source: ModelSpec) -> bool:
        """Return whether a source's fit can give a candidate a new start, and note it as used."""
        fit = self.fits.get(source)
        if fit is None or fit is self._used_sources.get((spec, source)):
            return False
        self._used_sources[spec, source] = fit
        return self.is_possible(spec)

    def _from_kmeans(self, spec: ModelSpec, number: int) -> Mixture:
        centres = self._kmeans(spec.k, number)
        return self._starts.from_centres(centres, self.problem.step_for(spec.model))

    def _from_rows(self, spec: ModelSpec, number: int) -> Mixture:
        centres = self._starts.seeded(self.request.seed, spec.k, number).random_rows(spec.k)
        return self._starts.from_centres(centres, self.problem.step_for(spec.model))

    def _from_clusters(self, mixture: Mixture, spec: ModelSpec) -> Start:
        return partial(from_fit, self.problem.sample, mixture, self.problem.step_for(spec.model))

    def _after(self, mixture: Mixture, moves: Sequence[Move]) -> Start:
        return partial(split_merge.apply, self.problem, mixture, moves)
