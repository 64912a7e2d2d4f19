"""Variational Bayes: start with too many components, and let the prior empty the extra ones.

The prior is Dirichlet on the weights and Normal-Wishart on each component. Its E step is an
ordinary sweep, under a mixture whose log peaks hold expectations in place of estimates.
"""

import contextlib
from typing import NamedTuple

import numpy as np

from .. import kernels
from ..acceleration import CUTOFF
from ..arrays import Floats
from ..em import Fit, centred_sweep, check_final, log_likelihood_of
from ..errors import CollapseError
from ..maximize import raise_to_floor
from ..mixture import Mixture, as_matrices, in_form
from ..structure import Structure
from ..sums import Sums
from . import moves
from .problem import Problem
from .starts import Starts

_CONCENTRATION = 1e-3
_FIRST_SIZE = 10
_TRIED_MERGES = 3
_LIMIT = 5_000
# Per row.
_ROUGH, _FINAL = 1e-5, 1e-9


class Prior(NamedTuple):
    """Centred on the data, and scaled by the start's clusters so that units do not matter."""

    size: int
    mean: Floats
    mean_rows: float
    covariance: Floats
    covariance_rows: float

    @classmethod
    def around(cls, problem: Problem, start: Mixture) -> "Prior":
        """Return the prior for a run from this start."""
        within, structure = start.weights @ start.variances, start.structure
        covariance = in_form(np.diag(within)[None], structure)
        mean_rows = float((within / problem.deviations**2).min())
        rows = structure.depth(start.n_columns)
        return cls(start.n_components, problem.centre, min(mean_rows, 1.0), covariance, rows)


class _Posterior(NamedTuple):
    mixture: Mixture
    """The expected weights and means, and the inverses of the expected precisions."""
    surrogate: Mixture
    divergence: float
    """From the prior. A sweep's log-likelihood less this is the lower bound."""


def _gamma_shapes(rows: Floats, structure: Structure, d: int) -> Floats:
    """Return the shapes of the independent Gamma variables that make up each precision."""
    if structure.form == "spherical":
        return rows[:, None] * d / 2
    return (rows[:, None] - np.arange(d) * (structure.form == "full")) / 2


def update(problem: Problem, prior: Prior, sums: Sums, structure: Structure) -> _Posterior:
    """Take the M step. Components with too few rows for a covariance are gone for good."""
    from scipy.special import digamma, gammaln

    d = sums.centres.shape[1]
    alive = (sums.counts >= structure.least_rows(d) - 0.01) | (sums.counts == sums.counts.max())
    counts, centres = sums.counts[alive], sums.centres[alive]
    # The prior on a mean acts as a fraction of a row at the prior mean.
    pull, beta = (prior.mean - centres)[:, None], counts + prior.mean_rows
    first = sums.first[alive] + prior.mean_rows * pull[:, 0]
    second = sums.second[alive] + prior.mean_rows * in_form(pull.mT * pull, structure)
    _, means, scatter = kernels.estimate(
        beta,
        first,
        np.ascontiguousarray(second),
        centres,
        structure.form == "spherical",
        structure.shared,
        0.0,
    )
    pool = (lambda x: np.full_like(x, x.sum())) if structure.shared else (lambda x: x)
    nu, nu0 = pool(counts) + prior.covariance_rows, prior.covariance_rows
    covariances = (pool(beta)[:, None, None] * scatter + nu0 * prior.covariance) / nu[:, None, None]
    covariances += problem.regularization.ridge * in_form(np.eye(d)[None], structure)
    covariances = raise_to_floor(means, covariances, problem.regularization.floor, structure)
    alpha = counts + _CONCENTRATION
    mixture = Mixture.of(alpha / alpha.sum(), means, covariances, structure)

    alpha_total = counts.sum() + prior.size * _CONCENTRATION
    log_weights = digamma(alpha) - digamma(alpha_total)
    shapes, shapes0 = (_gamma_shapes(rows, structure, d) for rows in (nu, np.array([nu0])))
    log_determinant_gap = d * (digamma(shapes).mean(axis=1) - np.log(shapes[:, 0]))
    correction = log_weights - np.log(mixture.weights) + (log_determinant_gap - d / beta) / 2

    whiteners, variances0 = (
        as_matrices(mixture.whiteners),
        as_matrices(prior.covariance)[0].diagonal(),
    )
    log_ratio = -np.log(np.einsum("kii->ki", whiteners) ** 2 * variances0).sum(axis=1)
    of_precisions = (
        ((shapes - shapes0) * digamma(shapes) - gammaln(shapes) + gammaln(shapes0)).sum(axis=1)
        + nu0 / 2 * (log_ratio + d * np.log(nu / nu0) + (whiteners**2 @ variances0).sum(axis=1))
        - nu * d / 2
    )
    distances = (np.einsum("kij,kj->ki", whiteners, means - prior.mean) ** 2).sum(axis=1)
    shrinkage = prior.mean_rows / beta
    of_means = (d * (shrinkage - 1 - np.log(shrinkage)) + prior.mean_rows * distances) / 2
    of_weights = (
        gammaln(alpha_total)
        - gammaln(prior.size * _CONCENTRATION)
        + (gammaln(_CONCENTRATION) - gammaln(alpha) + counts * log_weights).sum()
    )
    divergence = (
        of_weights + of_means.sum() + of_precisions[: 1 if structure.shared else None].sum()
    )
    return _Posterior(
        mixture, mixture._replace(log_peaks=mixture.log_peaks + correction), divergence
    )


def ascend(problem: Problem, prior: Prior, start: Mixture, tolerance: float) -> Fit:
    """Maximise the lower bound, which stands in the result for the log-likelihood."""
    data, bounds = problem.data, list[float]()
    sums, converged = centred_sweep(data, start, CUTOFF), False
    while not converged and len(bounds) < _LIMIT:
        posterior = update(problem, prior, sums, start.structure)
        sums = centred_sweep(data, posterior.surrogate, CUTOFF)
        bounds.append(sums.log_likelihood - posterior.divergence)
        converged = len(bounds) > 1 and abs(bounds[-1] - bounds[-2]) < tolerance * data.total_weight
    return Fit(posterior.mixture, bounds[-1], bounds, converged)


def _thin_out(problem: Problem, prior: Prior, start: Mixture) -> Fit:
    """Ascend. Two components that share a cluster part with it slowly, so also try merges."""
    best, improved = ascend(problem, prior, start, _ROUGH), True
    while improved:
        improved = False
        for merge in moves.merges(problem, best.mixture)[:_TRIED_MERGES]:
            with contextlib.suppress(CollapseError):
                fit = ascend(problem, prior, moves.apply(problem, best.mixture, [merge]), _ROUGH)
                if fit.log_likelihood > best.log_likelihood:
                    best, improved = fit, True
                    break
    return best


def fit_variational(
    problem: Problem,
    whole: Problem,
    size: int | None,
    structure: Structure,
    generator: np.random.Generator,
) -> Fit:
    """Fit on `problem` and finish on `whole`. Without a size, double it until plenty stay empty."""
    starts, most = Starts(problem, generator), max(1, problem.rows.n_rows // 2)
    k = min(size or _FIRST_SIZE, most)
    while True:
        start = starts.mixture(starts.kmeans(k), structure)
        prior = Prior.around(problem, start)
        fit = _thin_out(problem, prior, start)
        if size or k == most or fit.mixture.n_components <= 0.6 * k:
            break
        k = min(2 * k, most)
    fit = ascend(whole, prior, fit.mixture, _FINAL)
    check_final(whole.data, fit.mixture, problem.regularization)
    return fit._replace(log_likelihood=log_likelihood_of(whole.data, fit.mixture))
