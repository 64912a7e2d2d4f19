"""EM from starts of the caller's choosing, without the search."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..acceleration import CUTOFF, climb
from ..arrays import Floats, Numbers
from ..data import Data, Rows
from ..em import Fit, centred_sweep, log_likelihood_of, run_em
from ..errors import CollapseError
from ..groups import group_sums
from ..maximize import Regularization, maximize
from ..mixture import Mixture
from ..structure import Structure
from .optimizer import FINAL
from .posing import pose
from .problem import Problem
from .starts import Starts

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
    structure: Structure,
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
    problem, data = pose(
        values,
        weights,
        ridge,
        generator,
        most_components=k,
        needs_full_rank=structure.form == "full",
    )
    if problem.rows.n_rows < k:
        raise CollapseError(
            f"There are only {problem.rows.n_rows} distinct rows for {k} components."
        )
    starts, fits, failure = Starts(problem, generator), [], None
    for _ in range(count if given.means is None else 1):
        try:
            parts: list[Any] = list(given)
            if any(part is None for part in given):
                drawn = _draw(problem, starts, k, structure, method, given.means, generator)
                parts = [drawn[i] if own is None else own for i, own in enumerate(given)]
            start = Mixture.of(parts[0], parts[1], parts[2], structure)
            fits.append(_run(data, start, problem.regularization, *rule))
        except CollapseError as error:
            failure = error
    if failure and not fits:
        raise failure
    return max(fits, key=lambda fit: fit.log_likelihood), data.total_weight


def _draw(
    problem: Problem,
    starts: Starts,
    k: int,
    structure: Structure,
    method: str,
    means: Floats | None,
    generator: np.random.Generator,
) -> Mixture:
    if means is not None:
        return starts.mixture((means - problem.centre) / problem.deviations, structure)
    if method == "random":
        rows = problem.centre + problem.standardised() * problem.deviations
        shares = generator.dirichlet(np.ones(k), len(rows)).T * problem.rows.weights
        sums = group_sums((Rows(rows, share) for share in shares), structure)
        return maximize(sums, structure, problem.regularization)
    if method == "random_from_data":
        return starts.mixture(starts.random(k), structure)
    return starts.mixture(starts.kmeans(k, _USUAL_LIMIT if method == "kmeans" else 0), structure)


def _run(
    data: Data,
    start: Mixture,
    regularization: Regularization,
    tolerance: float | None,
    limit: int | None,
) -> Fit:
    if tolerance is None and limit is None:
        return climb(data, start, regularization, FINAL * data.total_weight, window=3)
    least = (_USUAL_TOLERANCE if tolerance is None else tolerance) * data.total_weight

    def has_converged(trace: Sequence[float]) -> bool:
        return len(trace) > 1 and abs(trace[-1] - trace[-2]) < least

    limit = _USUAL_LIMIT if limit is None else limit
    fit = run_em(data, start, has_converged, limit, regularization, CUTOFF)
    if not fit.converged:
        return fit
    # scikit-learn's last iteration still has its M step.
    sums = centred_sweep(data, fit.mixture, CUTOFF)
    mixture = maximize(sums, start.structure, regularization, data.epsilon)
    return Fit(mixture, log_likelihood_of(data, mixture), fit.trace, True)
