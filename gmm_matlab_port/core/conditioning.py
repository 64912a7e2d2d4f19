"""Conditioning on known coordinates: regression, imputation and conditional draws in one."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import Flags, Floats
from .data import patterns
from .mixture import Mixture, in_form
from .scores import score


class _Regression(NamedTuple):
    """Each component's Gaussian over m unknown columns, given p known ones."""

    known_means: Floats
    unknown_means: Floats
    slopes: Floats
    """(k, p, m)"""
    factors: Floats
    """(k, m, m), lower Cholesky factors of the conditional covariances."""

    def means(self, c: int, known: Floats) -> Floats:
        return self.unknown_means[c] + (known - self.known_means[c]) @ self.slopes[c]


def _regress(mixture: Mixture, missing: Flags) -> _Regression:
    # With the known columns first, the blocks of one Cholesky factor hold the whole answer,
    # and the conditional covariance is positive definite by construction.
    order, p = np.argsort(missing, kind="stable"), int((~missing).sum())
    factors: Any = np.linalg.cholesky(mixture.matrices[:, order][:, :, order])
    slopes = np.linalg.solve(factors[:, :p, :p].mT, factors[:, p:, :p].mT)
    means = mixture.means
    return _Regression(means[:, ~missing], means[:, missing], slopes, factors[:, p:, p:])


def condition(mixture: Mixture, row: Floats) -> Mixture:
    """Return the mixture over the entries of a (d,) row that are NaN."""
    missing = np.isnan(row)
    regression = _regress(mixture, missing)
    weights = score(mixture, row[None], posteriors=True).checked().posteriors[0]
    means = [regression.means(c, row[~missing]) for c in range(mixture.n_components)]
    covariances = in_form(regression.factors @ regression.factors.mT, mixture.model)
    return Mixture.of(weights, means, covariances, mixture.model)


def fill_with_means(mixture: Mixture, values: Floats) -> Floats:
    """Return a copy of (n, d) rows with each gap at its conditional mean."""
    return _fill(mixture, values, score(mixture, values, posteriors=True).checked().posteriors)


def fill_with_draws(mixture: Mixture, values: Floats, uniforms: Floats, normals: Floats) -> Floats:
    """Return a copy with the gaps drawn, from one uniform per row and one normal per gap."""
    posteriors = score(mixture, values, posteriors=True).checked().posteriors
    edges = posteriors.cumsum(axis=1)
    chosen = (uniforms[:, None] * edges[:, -1:] >= edges).sum(axis=1)
    noise = np.zeros_like(values)
    noise[np.isnan(values)] = normals
    return _fill(mixture, values, np.eye(mixture.n_components)[chosen], noise)


def completed(mixture: Mixture, values: Floats, generator: np.random.Generator) -> Floats:
    """Return a copy with the gaps drawn from a generator."""
    normals = generator.standard_normal(np.isnan(values).sum())
    return fill_with_draws(mixture, values, generator.random(len(values)), normals)


def _fill(mixture: Mixture, values: Floats, shares: Floats, noise: Floats | None = None) -> Floats:
    filled = values.copy()
    for missing, rows in patterns(np.isnan(values)):
        if not missing.any():
            continue
        regression = _regress(mixture, missing)
        known, gaps = values[rows][:, ~missing], (rows[:, None], np.flatnonzero(missing))
        total = np.zeros((len(rows), missing.sum()))
        for c in np.flatnonzero(shares[rows].any(axis=0)):
            guess = regression.means(int(c), known)
            if noise is not None:
                guess += noise[gaps] @ regression.factors[c].T
            total += shares[rows, c, None] * guess
        filled[gaps] = total
    return filled
