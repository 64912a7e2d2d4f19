"""Starts for EM: from means, from groups, from centres, or from another model's fit."""

import copy
from collections.abc import Iterable

import numpy as np

from ..arrays import Floats
from ..data.rows import Data, Rows
from ..fitting.groups import group_sums
from ..fitting.m_step import MStep
from ..model.mixture import Mixture, diagonals, in_form, uncorrelated
from .lloyd import lloyd
from .seeding import greedy_plus_plus

_LLOYD_ITERATIONS = 8
# Components this narrow, in standard deviations, give each row wholly to the nearest.
_HARD = 1e-6


def from_means(means: Floats, variances: Floats, step: MStep) -> Mixture:
    """Return equal components at these means, each with these (d,) variances."""
    k = len(means)
    return Mixture.of(np.full(k, 1 / k), means, uncorrelated(variances, step.model), step.model)


def from_groups(groups: Iterable[Data], step: MStep) -> Mixture:
    """Return one component for each group of complete rows."""
    return step(group_sums(groups, step.model))


def from_fit(rows: Rows, mixture: Mixture, step: MStep) -> Mixture:
    """Return a start from the clusters of a fit with another covariance model."""
    if step.model.depth(rows.n_columns) > 1:
        mixture = Mixture.of(mixture.weights, mixture.means, mixture.matrices)
    sums = rows.sweep(mixture)
    sums.second = in_form(sums.second, step.model)
    return step(sums)


class Starts:
    """Random starts. They are found on standardised columns, so that units do not matter."""

    def __init__(
        self, rows: Rows, centre: Floats, deviations: Floats, generator: np.random.Generator
    ) -> None:
        self._rows = rows
        self._centre = centre
        self._deviations = deviations
        self._points = np.nan_to_num((rows.values - centre) / deviations)
        self._generator = generator

    def seeded(self, *seed: int) -> "Starts":
        """Return the starts of another seed, which do not depend on those drawn so far."""
        other = copy.copy(self)
        other._generator = np.random.default_rng(seed)
        return other

    def _in_units(self, points: Floats) -> Floats:
        return self._centre + points * self._deviations

    def kmeans(self, k: int, iterations: int = _LLOYD_ITERATIONS) -> Floats:
        """Return centres from greedy k-means++ and a few of Lloyd's iterations."""
        points = self._points
        weights = self._rows.weights
        seeds = greedy_plus_plus(points, weights, k, self._generator)
        return self._in_units(lloyd(points, seeds, iterations, weights=weights).centres)

    def random_rows(self, k: int) -> Floats:
        """Return distinct rows drawn by weight alone, so that outliers are not favoured."""
        shares = self._rows.weights / self._rows.weights.sum()
        chosen = self._generator.choice(len(shares), k, replace=False, p=shares)
        return self._in_units(self._points[chosen])

    def from_random_posteriors(self, k: int, step: MStep) -> Mixture:
        """Return the start in which each row is shared out at random."""
        values = self._in_units(self._points)
        shares = self._generator.dirichlet(np.ones(k), len(values)).T * self._rows.weights
        return from_groups((Rows(values, share) for share in shares), step)

    def from_centres(self, centres: Floats, step: MStep) -> Mixture:
        """Return the moments of the rows nearest to each centre."""
        k = len(centres)
        narrow = _HARD**2 * self._deviations**2
        sums = self._rows.sweep(from_means(centres, narrow, step), None, 0.5 / k)
        # A pseudo-observation of the pooled variance lets even a cluster of one row start.
        pooled = diagonals(sums.second).sum(axis=0) / sums.counts.sum()
        pooled += (_HARD * self._deviations) ** 2
        return step(sums.with_pseudo_observations(k > 1, uncorrelated(pooled, step.model)))
