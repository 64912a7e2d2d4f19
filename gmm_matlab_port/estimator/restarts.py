"""scikit-learn's policy: EM from starts of the caller's choosing, without the search."""

import math
from typing import Any

import numpy as np

from ..arguments.arrays import doubles_from
from ..core.arrays import Floats, Numbers
from ..core.data.rows import Data
from ..core.fitting.em import Fit, StoppingRule, centred_sweep, log_likelihood_of, run_em
from ..core.fitting.m_step import MStep
from ..core.fitting.squarem import CUTOFF, run_squarem
from ..core.model.covariance_models import CovarianceModel
from ..core.model.mixture import Mixture, as_matrices, in_form
from ..core.search.candidates import Candidate, ModelSpec
from ..core.search.outcome import Outcome
from ..core.search.prepare import prepare
from ..core.search.refit import refit_without_floor
from ..core.search.request import Request
from ..core.search.sample_size import as_frequencies
from ..core.search.tuning import FINAL, FINAL_WINDOW
from ..core.starts.starts import Starts
from ..errors import GMMError
from .layout import checked_weights, from_sklearn

USUAL_TOLERANCE = 1e-3
USUAL_LIMIT = 100
Given = tuple[Floats | None, Floats | None, Floats | None]
"""The parts of a start that the caller fixes: weights, means and covariances."""


def given_start(
    weights: Any, means: Any, precisions: Any, model: CovarianceModel, k: int, d: int
) -> Given:
    """Check the three parameters that end in `_init`."""
    if weights is not None:
        weights = checked_weights(weights, k, "weights_init")
    if means is not None and (means := doubles_from(means, "means_init")).shape != (k, d):
        raise GMMError(f"means_init has the shape {means.shape}, but must have {(k, d)}.")
    if precisions is None:
        return weights, means, None
    stack = as_matrices(from_sklearn(precisions, model, k, d, "precisions_init"))
    if np.linalg.eigvalsh(stack).min() <= 0:
        raise GMMError("precisions_init must be positive definite.")
    return weights, means, in_form(np.linalg.inv(stack).astype(np.float64), model)


def restart(
    values: Numbers,
    weights: Floats | None,
    request: Request,
    given: Given,
    method: str,
    has_rule: bool,
) -> Outcome | None:
    """Return the best of `request.starts` runs, or None if all collapse.

    Without a stopping rule of the caller's, each run is accelerated and goes on to the maximum.
    """
    [k] = request.sizes or ()
    [model] = request.models
    means = given[1]
    generator = np.random.default_rng(request.seed)
    problem, data = prepare(values, as_frequencies(weights), request, generator)
    starts = problem.starts(generator)
    step = problem.step._replace(model=model)
    fits = []
    for number in range(request.starts if means is None else 1):
        request.report(f"Initialization {number}")
        try:
            parts: list[Any] = list(given)
            if any(part is None for part in given):
                drawn = _draw(starts, k, step, method, means)
                parts = [drawn[i] if own is None else own for i, own in enumerate(given)]
            start = Mixture.of(parts[0], parts[1], parts[2], model)
            if has_rule:
                fits.append(_run_by_rule(data, start, step.lowered_for(start), request))
            else:
                tolerance = FINAL * data.total_weight
                fits.append(run_squarem(data, start, step, tolerance, window=FINAL_WINDOW))
        except GMMError as error:
            request.report(str(error))
    if not fits:
        return None
    best = max(fits, key=lambda fit: fit.log_likelihood)
    problem = problem.with_data(data)
    best = best if has_rule else refit_without_floor(problem, best, request.limit)
    return Outcome([Candidate(ModelSpec(k, model), best, math.nan)], problem)


def _draw(starts: Starts, k: int, step: MStep, method: str, means: Floats | None) -> Mixture:
    if means is not None:
        return starts.from_centres(means, step)
    if method == "random":
        return starts.from_random_posteriors(k, step)
    if method == "random_from_data":
        return starts.from_centres(starts.random_rows(k), step)
    iterations = 0 if method == "k-means++" else USUAL_LIMIT
    return starts.from_centres(starts.kmeans(k, iterations), step)


def _run_by_rule(data: Data, start: Mixture, step: MStep, request: Request) -> Fit:
    tolerance = USUAL_TOLERANCE if request.tolerance is None else request.tolerance
    rule = StoppingRule(request.limit, tolerance * data.total_weight)
    mixture, _, trace, converged = run_em(data, start, step, rule, CUTOFF)
    if converged:  # scikit-learn's last iteration still has its M step.
        mixture = step(centred_sweep(data, mixture, CUTOFF), mixture)
    return Fit(mixture, log_likelihood_of(data, mixture), trace, converged)
