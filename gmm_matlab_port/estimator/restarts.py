"""EM from starts of the caller's choosing, without the search."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats, Numbers
from ..core.covariance_models import CovarianceModel
from ..core.data import Data
from ..core.em import Fit, StoppingRule, centred_sweep, log_likelihood_of, run_em
from ..core.m_step import MStep
from ..core.mixture import Mixture
from ..core.search.prepare import prepare
from ..core.search.tuning import FINAL
from ..core.squarem import CUTOFF, run_squarem
from ..core.starts import Starts
from ..errors import CollapseError

START_METHODS = ("kmeans", "k-means++", "random", "random_from_data")
_USUAL_TOLERANCE, _USUAL_LIMIT = 1e-3, 100


class Given(NamedTuple):
    """The parts of a start that the caller fixes."""

    weights: Floats | None
    means: Floats | None
    covariances: Floats | None


def restart(
    values: Numbers,
    weights: Floats | None,
    k: int,
    model: CovarianceModel,
    ridge: float,
    given: Given,
    method: str,
    count: int,
    rule: tuple[float | None, int | None],
    generator: np.random.Generator,
) -> tuple[Fit, float]:
    """Return the best of `count` runs, and the rows' total weight.

    `rule` is a tolerance per row and a limit, as scikit-learn has them. Without either, each run
    is accelerated and goes on to the maximum.
    """
    problem, data = prepare(
        values,
        weights,
        ridge,
        generator,
        most_components=k,
        needs_full_rank=model.depth(values.shape[1]) > 1,
    )
    if problem.sample.n_rows < k:
        raise CollapseError(
            f"There are only {problem.sample.n_rows} distinct rows for {k} components."
        )
    starts, step, fits, failure = problem.starts(generator), problem.step_for(model), [], None
    for _ in range(count if given.means is None else 1):
        try:
            parts: list[Any] = list(given)
            if any(part is None for part in given):
                drawn = _draw(starts, k, step, method, given.means)
                parts = [drawn[i] if own is None else own for i, own in enumerate(given)]
            start = Mixture.of(parts[0], parts[1], parts[2], model)
            fits.append(_run(data, start, step, *rule))
        except CollapseError as error:
            failure = error
    if failure and not fits:
        raise failure
    return max(fits, key=lambda fit: fit.log_likelihood), data.total_weight


def _draw(starts: Starts, k: int, step: MStep, method: str, means: Floats | None) -> Mixture:
    if means is not None:
        return starts.from_centres(means, step)
    if method == "random":
        return starts.from_random_posteriors(k, step)
    if method == "random_from_data":
        return starts.from_centres(starts.random_rows(k), step)
    return starts.from_centres(starts.kmeans(k, _USUAL_LIMIT if method == "kmeans" else 0), step)


def _run(
    data: Data,
    start: Mixture,
    step: MStep,
    tolerance: float | None,
    limit: int | None,
) -> Fit:
    if tolerance is None and limit is None:
        return run_squarem(data, start, step, FINAL * data.total_weight, window=3)
    least = (_USUAL_TOLERANCE if tolerance is None else tolerance) * data.total_weight
    limit = _USUAL_LIMIT if limit is None else limit
    fit = run_em(data, start, step, StoppingRule(limit, least), CUTOFF)
    if not fit.converged:
        return fit
    # scikit-learn's last iteration still has its M step.
    sums = centred_sweep(data, fit.mixture, CUTOFF)
    mixture = step(sums, fit.mixture)
    return Fit(mixture, log_likelihood_of(data, mixture), fit.trace, True)
