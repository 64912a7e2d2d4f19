"""The mixture's cumulative distribution function."""

import numpy as np

from ..arrays import Floats
from ..model.mixture import Mixture, correlation_form

# Beyond these many standard deviations the normal's tail is 0 in float64, or below 1e-18.
_FAR = 40.0
_NEGLIGIBLE = 9.0


def cumulative(mixture: Mixture, points: Floats) -> Floats:
    """Return P(X <= point) for (n, d) points without NaN."""
    total = np.zeros(len(points))
    for weight, mean, matrix in zip(mixture.weights, mixture.means, mixture.matrices, strict=True):
        deviations, correlations = correlation_form(matrix)
        limits = np.clip((points - mean) / deviations, -_FAR, _FAR)
        total += weight * _standard(limits, correlations)
    return np.clip(total, 0.0, 1.0)


def _standard(limits: Floats, correlation: Floats) -> Floats:
    from scipy.special import ndtr

    d = len(correlation)
    if len(limits) == 0 or not np.triu(correlation, 1).any():
        return ndtr(limits).prod(axis=1)
    if d == 2:
        return _bivariate(limits[:, 0], limits[:, 1], correlation[0, 1])
    if d == 3:
        return _trivariate(limits, correlation)
    from scipy.stats import multivariate_normal

    # Quasi-Monte Carlo, seeded afresh so that a point's value does not depend on the others.
    return np.array([multivariate_normal.cdf(row, cov=correlation, rng=0) for row in limits])


def _bivariate(h: Floats, k: Floats, rho: float) -> Floats:
    """Apply Owen's formula, which holds in the limit where h or k is 0."""
    from scipy.special import ndtr, owens_t

    h, k = (np.where(np.abs(z) < 1e-100, 1e-100, z) for z in (h, k))
    root = np.sqrt(1 - rho**2)
    wedges = owens_t(h, (k - rho * h) / (h * root)) + owens_t(k, (h - rho * k) / (k * root))
    return (ndtr(h) + ndtr(k)) / 2 - wedges - (h * k < 0) / 2


def _trivariate(limits: Floats, correlation: Floats) -> Floats:
    """Integrate the conditional bivariate probability over the first variable."""
    from scipy.integrate import quad_vec

    slopes = correlation[0, 1:]
    roots = np.sqrt(1 - slopes**2)
    rho = (correlation[1, 2] - slopes.prod()) / roots.prod()
    spans = np.clip(limits[:, 0], -_NEGLIGIBLE, _NEGLIGIBLE) + _NEGLIGIBLE

    def integrand(fraction: float) -> Floats:
        t = fraction * spans - _NEGLIGIBLE
        h, k = ((limits[:, 1:] - t[:, None] * slopes) / roots).T
        return spans * np.exp(-t * t / 2) / np.sqrt(2 * np.pi) * _bivariate(h, k, rho)

    return quad_vec(integrand, 0, 1, epsabs=1e-11, epsrel=0, norm="max")[0]
