"""The conjugate prior of variational Bayes, and its posterior given sums.

The weights are Dirichlet(alpha). Each precision is Wishart with nu degrees of freedom, or Gamma in
the diagonal forms, and each mean is normal with beta times that precision.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..data.sums import Sums
from ..fitting.m_step import MStep, maximize, workspace
from ..inference.scores import score
from ..model.mixture import Mixture, diagonals, uncorrelated
from .problem import Problem

_CONCENTRATION = 1e-3


class Prior(NamedTuple):
    """Centred on the data, and scaled by the start's clusters so that units do not matter."""

    size: int
    mean: Floats
    mean_rows: float
    covariance: Floats
    covariance_rows: float

    @classmethod
    def around(cls, problem: Problem, start: Mixture, within: Floats | None = None) -> "Prior":
        """Return the prior for a run from this start, on its usual variances or on these (d,)."""
        within = start.weights @ start.variances if within is None else within
        covariance = uncorrelated(within, start.model)
        mean_rows = float((within / problem.deviations**2).min())
        rows = start.model.depth(start.n_columns)
        return cls(start.n_components, problem.centre, min(mean_rows, 1.0), covariance, rows)


class Posterior(NamedTuple):
    """`mixture` has the expected weights and means, and the inverse expected precisions."""

    prior: Prior
    mixture: Mixture
    counts: Floats
    nu: Floats

    @classmethod
    def of(cls, prior: Prior, sums: Sums, step: MStep) -> "Posterior":
        """Take the M step. Components with too few rows for a covariance are gone for good."""
        model = step.model
        d = sums.centres.shape[1]
        sums = sums.select(sums.counts >= min(model.least_rows(d) - 0.01, sums.counts.max()))
        # The prior on a mean acts as a fraction of a row at the prior mean.
        both = sums.with_pseudo_observations(prior.mean_rows, np.zeros(1), prior.mean)
        counts = sums.counts
        beta = both.counts
        work = workspace(model, *sums.centres.shape)
        # This may be singular, since the prior on the covariance is added only afterwards.
        maximize(both, work, MStep(model).rules(d), False)
        nu = model.pooled(counts) + prior.covariance_rows
        scatter = (
            model.pooled(beta)[:, None, None] * work.covariances
            + prior.covariance_rows * prior.covariance
        )
        covariances = step.with_ridge(scatter / nu[:, None, None])
        alpha = counts + _CONCENTRATION
        return cls(prior, step.nearest(alpha / alpha.sum(), work.means, covariances), counts, nu)

    def surrogate(self) -> Mixture:
        """Return the mixture whose ordinary sweep is the variational E step."""
        from scipy.special import digamma

        mixture = self.mixture
        shapes = self._gamma_shapes(self.nu)
        of_weights = self._expected_log_weights() - np.log(mixture.weights)
        of_precisions = digamma(shapes).mean(axis=1) - np.log(shapes[:, 0])
        of_means = -1 / (self.counts + self.prior.mean_rows)
        correction = of_weights + mixture.n_columns / 2 * (of_precisions + of_means)
        return mixture._replace(log_peaks=mixture.log_peaks + correction)

    def divergence(self) -> float:
        """Return the KL divergence from the prior: the surrogate's likelihood less the bound."""
        distinct = None if self.mixture.model.own_parameters(self.mixture.n_columns) else 1
        precisions = self._precision_divergences()[:distinct]
        return float(self._weight_divergence() + self._mean_divergences().sum() + precisions.sum())

    def _gamma_shapes(self, nu: Floats) -> Floats:
        return self.mixture.model.gamma_shapes(nu, self.mixture.n_columns)

    def _expected_log_weights(self) -> Floats:
        from scipy.special import digamma

        total = self.counts.sum() + self.prior.size * _CONCENTRATION
        return digamma(self.counts + _CONCENTRATION) - digamma(total)

    def _weight_divergence(self) -> float:
        from scipy.special import gammaln

        prior_total = self.prior.size * _CONCENTRATION
        each = gammaln(_CONCENTRATION) - gammaln(self.counts + _CONCENTRATION)
        each += self.counts * self._expected_log_weights()
        return gammaln(prior_total + self.counts.sum()) - gammaln(prior_total) + each.sum()

    def _mean_divergences(self) -> Floats:
        prior = self.prior
        [distances] = score(self.mixture, prior.mean[None], distances=True).distances
        shrinkage = prior.mean_rows / (self.counts + prior.mean_rows)
        of_widths = self.mixture.n_columns * (shrinkage - 1 - np.log(shrinkage))
        return (of_widths + prior.mean_rows * distances) / 2

    def _precision_divergences(self) -> Floats:
        from scipy.special import digamma, gammaln

        nu = self.nu
        nu0 = self.prior.covariance_rows
        d = self.mixture.n_columns
        shapes = self._gamma_shapes(nu)
        shapes0 = self._gamma_shapes(np.array([nu0]))
        of_shapes = (shapes - shapes0) * digamma(shapes) - gammaln(shapes) + gammaln(shapes0)
        # The prior covariance is diagonal, so these give its ratio to each covariance.
        ratios = self.mixture.whiteners**2 * diagonals(self.prior.covariance)
        trace = ratios.sum(axis=(1, 2))
        log_determinant = np.log(diagonals(ratios)).sum(axis=1)
        of_scales = nu0 * (trace - log_determinant + d * np.log(nu / nu0)) - nu * d
        return of_shapes.sum(axis=1) + of_scales / 2
