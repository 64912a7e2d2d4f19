"""Variational Bayes: start with too many components, and let the prior empty the extra ones."""

import contextlib
import math

import numpy as np

from ...errors import CollapseError, GMMError
from ..arrays import Floats
from ..fitting.em import Fit, centred_sweep, log_likelihood_of
from ..fitting.squarem import CUTOFF
from ..model.mixture import Mixture, diagonals
from . import split_merge
from .candidates import Candidate, ModelSpec, ranked
from .conjugate import Posterior, Prior
from .problem import Problem
from .request import Request

_FIRST_SIZE = 10
_MOST_IN_USE = 0.6
_TRIED_MERGES = 3
_LIMIT = 5_000
_LEAST_SHARE = 1e-12
# Per row.
_ROUGH = 1e-5
_FINAL = 1e-9


def ascend(problem: Problem, prior: Prior, start: Mixture, tolerance: float) -> Fit:
    """Maximise the lower bound, which stands in the result for the log-likelihood."""
    data = problem.data
    sums = centred_sweep(data, start, CUTOFF)
    bounds: list[float] = []
    converged = False
    while not converged and len(bounds) < _LIMIT:
        posterior = Posterior.of(prior, sums, problem.step_for(start.model))
        sums = centred_sweep(data, posterior.surrogate(), CUTOFF)
        bounds.append(sums.log_likelihood - posterior.divergence())
        converged = len(bounds) > 1 and abs(bounds[-1] - bounds[-2]) < tolerance * data.total_weight
    return Fit(posterior.mixture, bounds[-1], bounds, converged)


def _thin_out(problem: Problem, prior: Prior, start: Mixture) -> Fit:
    """Ascend. Of two components that share a cluster, one empties slowly, so also try merges."""
    best = ascend(problem, prior, start, _ROUGH)
    while True:
        for merge in split_merge.merges(problem, best.mixture)[:_TRIED_MERGES]:
            with contextlib.suppress(CollapseError):
                merged = split_merge.apply(problem, best.mixture, [merge])
                fit = ascend(problem, prior, merged, _ROUGH)
                if fit.log_likelihood > best.log_likelihood:
                    best = fit
                    break
        else:
            return best


def _least_variances(problem: Problem, mixture: Mixture) -> Floats:
    """Return, for each column, the variance of the rows in the tightest component."""
    sums = centred_sweep(problem.data, mixture, CUTOFF)
    counts = sums.counts[:, None]
    variances = (diagonals(sums.second) - sums.first**2 / counts) / counts
    # Copies of one value have no spread to learn from, and still need the prior.
    is_spread = variances > _LEAST_SHARE * mixture.variances
    return np.where(is_spread, variances, mixture.variances).min(axis=0)


def variational_candidates(
    problem: Problem, whole: Problem, request: Request, generator: np.random.Generator
) -> list[Candidate]:
    """Return each model's fit, best first. They are found on `problem`, and finished on `whole`.

    Without a size, double it while the winner keeps most of its components and gains by that. A
    model too simple for the data never empties any, so it cannot be left to decide for itself.
    """
    starts = problem.starts(generator)
    most = max(1, problem.sample.n_rows // 2)
    k = min(request.sizes[0] if request.sizes else _FIRST_SIZE, most)
    best: list[Candidate] = []
    while True:
        found = []
        for spec in (ModelSpec(k, model) for model in request.models):
            request.report(f"Variational Bayes: {spec}")
            try:
                step = problem.step_for(spec.model)
                fit = _fit(problem, whole, starts.from_centres(starts.kmeans(k), step))
            except GMMError as error:
                found.append(Candidate(spec, None, math.inf, str(error)))
            else:
                spec = spec._replace(k=fit.mixture.n_components)
                found.append(Candidate(spec, fit, whole.score(request.criterion, fit)))
        if best and ranked(found)[0].score >= best[0].score:
            return best
        best = ranked(found)
        if request.sizes or k == most or best[0].spec.k <= _MOST_IN_USE * k or not best[0].fit:
            return best
        k = min(2 * k, most)


def _fit(problem: Problem, whole: Problem, start: Mixture) -> Fit:
    fit = _thin_out(problem, Prior.around(problem, start), start)
    # A prior as wide as the usual cluster would swamp a tight one, so narrow it to the tightest.
    within = _least_variances(problem, fit.mixture)
    prior = Prior.around(problem, start, within)
    fit = ascend(whole, prior, fit.mixture, _FINAL)
    problem.step.check_final(fit.mixture, whole.data.total_weight)
    return fit._replace(log_likelihood=log_likelihood_of(whole.data, fit.mixture))
