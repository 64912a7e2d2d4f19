"""Where a model came from, and how it would have come out on other rows."""

import math

import numpy as np

from ..core.arrays import EPSILON, Flags, Floats, Numbers
from ..core.data.rows import Rows, has_missing
from ..core.fitting.m_step import Fixed, MStep
from ..core.fitting.squarem import run_squarem
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..toolbox.gmdistribution import gmdistribution
from .arguments import have_values

# In log-likelihood per row. The right number of rows may have been rounded on their way to a file.
_ROUNDED = 1e-4
_EXACT = 1e-8
_REFIT_TOLERANCE = 1e-5
# Overconfidence below this part of the scores' standard deviation is not worth a refit.
_NEGLIGIBLE = 0.02


def fitted_rows(gm: gmdistribution, values: Numbers, weights: Floats) -> Flags | None:
    """Return which rows the fit used, if these are the ones that it was given.

    They are recognised by their likelihood, in any order. The weights may be on any scale.
    """
    candidates = [have_values(values)]
    aside = gm.OutlierRows - 1
    if (n := gm.NumObservations) is None or gm.NegativeLogLikelihood is None:
        return None
    log_densities = score(gm.mixture, values).log_densities
    if 0 < len(aside) < len(values):  # They are at their recorded places, or the least likely rows.
        for places in (aside, np.argpartition(log_densities, len(aside))[: len(aside)]):
            candidates.append(candidates[0] & ~np.isin(np.arange(len(values)), places))
    elif has_missing(values):
        candidates.append(np.isnan(values).sum(axis=1) == 0)
    for used in candidates:
        if total := weights.sum(where=used):
            error = weights[used] @ log_densities[used] / total + gm.NegativeLogLikelihood / n
            if abs(error) <= (_ROUNDED if math.isclose(total, n, rel_tol=1e-6) else _EXACT):
                return used
    return None


def is_overconfident(mixture: Mixture, n: float) -> bool:
    """Return whether a fit to n rows scores them notably better: by its parameters over n."""
    return mixture.parameter_count / n > _NEGLIGIBLE * math.sqrt(mixture.n_columns / 2)


def parameter_shares(mixture: Mixture, missing: Flags) -> Floats:
    """Return the share of the parameters, and so of the overconfidence, on each row's columns."""
    (k, d) = mixture.means.shape
    model = mixture.model
    counts = np.array([model.parameter_count(k, known) for known in range(d + 1)])
    return np.asarray(counts[d - missing.sum(axis=1)] / counts[d])


def step_of(gm: gmdistribution, steps: Floats | None = None) -> MStep:
    """Return the M step of a model's fit. `steps` stands in for resolutions that it lacks."""
    facts = gm.statistics
    if facts.ColumnResolutions is not None:
        steps = np.array(facts.ColumnResolutions)
    steps = np.zeros(gm.NumVariables) if steps is None else steps
    step = MStep.on_grid(gm.mixture.model, gm.RegularizationValue or 0.0, steps, EPSILON)
    numbers = np.arange(1, gm.NumComponents + 1)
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
