"""Conditioning on known coordinates: regression, imputation and conditional draws in one."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .. import kernels
from ..arrays import Floats, Ints
from ..data.rows import order_by_pattern
from ..data.threads import for_each
from ..model.mixture import Mixture, in_form
from .scores import Scores

# Bounds the arrays of one `_Regression`, so that they stay in cache.
_MOST_VALUES = 1 << 18


class _Regression(NamedTuple):
    """Each component's Gaussian over the missing entries of r rows, which miss m values each.

    Attributes
    ----------
    rows : (r, 1)
    columns : (r, m)
        With `rows`, the index of the missing entries.
    posteriors : (r, k)
    means : (r, k, m)
    roots : (r, k, m, m), or no rows if they were not asked for
        Lower Cholesky factors of the covariances.
    """

    rows: Ints
    columns: Ints
    posteriors: Floats
    means: Floats
    roots: Floats

    def mean(self) -> Floats:
        """Return the (r, m) means over all the components."""
        return np.einsum("rk,rkm->rm", self.posteriors, self.means)


def _regress(
    mixture: Mixture, values: Floats, use: Callable[[_Regression], None], with_roots: bool
) -> None:
    """Hand `use` the regression of every incomplete row, in parts, on any thread."""
    missing = np.isnan(values)
    (k, d) = mixture.means.shape
    order = order_by_pattern(missing)
    sizes = np.bincount(np.flatnonzero(missing) // d, minlength=len(values))
    bounds = np.bincount(sizes).cumsum().tolist()
    parts = []
    for m, (start, stop) in enumerate(pairwise(bounds), 1):
        size = max(1, _MOST_VALUES // (d + k * m * (m + 1 if with_roots else 1)))
        parts += [order[first : min(first + size, stop)] for first in range(start, stop, size)]
    scores = Scores.allocate(len(values), k, False, False)
    scores.log_densities[:] = 0.0

    def regress_part(rows: Ints) -> None:
        r = len(rows)
        columns = (np.flatnonzero(missing[rows]) % d).reshape(r, -1)
        m = columns.shape[1]
        found = Scores.allocate(r, k, True, False)
        means = np.empty((r, k, m))
        roots = np.zeros((r * with_roots, k, m, m))
        kernels.score_patterns(values.take(rows, axis=0), *mixture.density, *found, means, roots)
        scores.log_densities[rows] = found.log_densities
        if found.log_densities.min() > -np.inf:
            use(_Regression(rows[:, None], columns, found.posteriors, means, roots))

    if values.size < _MOST_VALUES:  # Too little work to wake a thread for.
        for rows in parts:
            regress_part(rows)
    else:
        for_each(regress_part, parts)
    scores.checked()


def condition(mixture: Mixture, row: Floats) -> Mixture:
    """Return the mixture over the entries of a (d,) row that are NaN."""
    found: list[_Regression] = []
    _regress(mixture, row[None], found.append, with_roots=True)
    _, _, [weights], [means], [roots] = found[0]
    return Mixture.of(weights, means, in_form(roots @ roots.mT, mixture.model), mixture.model)


def fill_with_means(mixture: Mixture, values: Floats) -> Floats:
    """Return a copy of (n, d) rows with each missing value at its conditional mean."""
    filled = values.copy()

    def fill(part: _Regression) -> None:
        filled[part.rows, part.columns] = part.mean()

    _regress(mixture, values, fill, with_roots=False)
    return filled


def fill_with_draws(mixture: Mixture, values: Floats, uniforms: Floats, normals: Floats) -> Floats:
    """Return a filled copy, from one uniform for each row and one normal for each missing value."""
    filled = values.copy()
    filled[np.isnan(values)] = normals

    def fill(part: _Regression) -> None:
        edges = part.posteriors.cumsum(axis=1)
        entries = (part.rows, part.columns)
        chosen = np.arange(len(edges)), (uniforms[part.rows] * edges[:, -1:] >= edges).sum(axis=1)
        noise = np.einsum("rij,rj->ri", part.roots[chosen], filled[entries])
        filled[entries] = part.means[chosen] + noise

    _regress(mixture, values, fill, with_roots=True)
    return filled


def completed(mixture: Mixture, values: Floats, generator: np.random.Generator) -> Floats:
    """Return a copy with the missing values drawn from a generator."""
    normals = generator.standard_normal(np.isnan(values).sum())
    return fill_with_draws(mixture, values, generator.random(len(values)), normals)


def conditional_moments(
    mixture: Mixture, values: Floats, with_covariances: bool
) -> tuple[Floats, Floats, Floats]:
    """Return each row's mean, standard deviations and covariance, given its known values.

    The covariances are (n, d, d), or have no rows if they are not asked for.
    """
    n, d = values.shape
    filled = values.copy()
    deviations = np.zeros((n, d))
    covariances = np.zeros((n * with_covariances, d, d))

    def fill(part: _Regression) -> None:
        rows, columns, shares, means, roots = part
        filled[rows, columns] = mean = part.mean()
        between = means - mean[:, None]
        variances = np.einsum("rkij,rkij->rki", roots, roots) + between * between
        deviations[rows, columns] = np.sqrt(np.einsum("rk,rkm->rm", shares, variances))
        if with_covariances:
            each = roots @ roots.mT + between[..., None] * between[:, :, None]
            entries = rows[:, None], columns[:, :, None], columns[:, None]
            covariances[entries] = np.einsum("rk,rkij->rij", shares, each)

    _regress(mixture, values, fill, with_roots=True)
    return filled, deviations, covariances
