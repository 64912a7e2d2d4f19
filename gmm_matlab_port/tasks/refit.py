"""Where a model came from, and how it would have come out on other rows."""

import math
from typing import Any

import numpy as np

from ..core.arrays import EPSILON, Flags, Floats, Numbers
from ..core.data.rows import Rows, has_missing
from ..core.fitting.fixed import Fixed
from ..core.fitting.m_step import MStep
from ..core.fitting.squarem import run_squarem
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..toolbox.gmdistribution import gmdistribution

# In log-likelihood per row. The first allows for rows that were rounded on their way to a file.
_SAME_LIKELIHOOD, _REFIT_TOLERANCE = 1e-4, 1e-5
# Overconfidence below this part of the scores' standard deviation is not worth a refit.
_NEGLIGIBLE = 0.02


def fitted_rows(gm: gmdistribution, values: Numbers) -> Flags | None:
    """Return which rows the fit used, if these values are the ones that it was given.

    They are recognised by their number and their likelihood, in any order.
    """
    n, aside = gm.NumObservations, gm.OutlierRows - 1
    if n is None or len(values) < n - 0.5:
        return None
    candidates: list[Any] = [np.ones(len(values), bool)]
    if has_missing(values):
        missing = np.isnan(values)
        candidates = [~missing.all(axis=1), ~missing.any(axis=1)]
    if not any(0 <= used.sum() - round(n) <= len(aside) for used in candidates):
        return None
    log_densities = score(gm.mixture, values).log_densities
    if len(aside):  # They are at their recorded places, or else the least likely rows.
        for places in (aside, np.argpartition(log_densities, len(aside))[: len(aside)]):
            candidates.append(candidates[0] & ~np.isin(np.arange(len(values)), places))
    for used in candidates:
        error = log_densities.sum(where=used) + gm.NegativeLogLikelihood
        if math.isclose(n, used.sum(), rel_tol=1e-6) and abs(error) <= _SAME_LIKELIHOOD * n:
            return used
    return None


def as_fitted(gm: gmdistribution, values: Numbers, weights: Floats) -> Floats:
    """Return the weights, scaled to the fit's number of rows if it was made with them."""
    log_densities = score(gm.mixture, values).log_densities
    used = np.isfinite(log_densities) & ~np.isin(np.arange(len(values)) + 1, gm.OutlierRows)
    if not (n := gm.NumObservations) or not (total := weights[used].sum()):
        return weights
    log_likelihood = weights[used] @ log_densities[used] * n / total
    is_fitted = math.isclose(-log_likelihood, gm.NegativeLogLikelihood, rel_tol=1e-8)
    return weights * n / total if is_fitted else weights


def is_overconfident(mixture: Mixture, n: float) -> bool:
    """Return whether a fit to n rows scores them notably better: by its parameters over n."""
    return mixture.parameter_count / n > _NEGLIGIBLE * math.sqrt(mixture.n_columns / 2)


def parameter_shares(mixture: Mixture, missing: Flags) -> Floats:
    """Return the share of the parameters, and so of the overconfidence, on each row's columns."""
    (k, d), model = mixture.means.shape, mixture.model
    counts = np.array([model.parameter_count(k, known) for known in range(d + 1)])
    return np.asarray(counts[d - missing.sum(axis=1)] / counts[d])


def step_of(gm: gmdistribution, steps: Floats | None = None) -> MStep:
    """Return the M step of a model's fit. `steps` stands in for resolutions that it lacks."""
    if gm.statistics.ColumnResolutions is not None:
        steps = np.array(gm.statistics.ColumnResolutions)
    steps = np.zeros(gm.NumVariables) if steps is None else steps
    step = MStep.on_grid(gm.mixture.model, gm.RegularizationValue or 0.0, steps, EPSILON)
    facts, numbers = gm.statistics, np.arange(1, gm.NumComponents + 1)
    if any(held := (facts.FixedProportions, facts.FixedMeans, facts.FixedCovariances)):
        parts = zip(held, gm.mixture[:3], strict=True)
        values = (
            np.where(np.isin(numbers, which or ()), part.T, np.nan).T for which, part in parts
        )
        step = step._replace(fixed=Fixed(*values))
    return step.lowered_for(gm.mixture)


def refit(start: Mixture, rows: Rows, step: MStep, limit: int = 100) -> Mixture:
    """Run EM from a fit on other rows, or raise `CollapseError`."""
    tolerance = _REFIT_TOLERANCE * rows.total_weight
    return run_squarem(rows, start, step, tolerance, limit=limit).mixture
