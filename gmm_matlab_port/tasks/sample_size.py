"""How many observations weighted rows stand for. Choosing k needs that, so it is never guessed."""

from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.data.rows import Rows
from ..core.search.evidence import are_whole, as_relative, copies_per_row
from ..core.search.find_best import find_best
from ..core.search.outcome import Outcome
from ..core.search.request import Request
from ..core.search.tuning import SAMPLE_ROWS
from ..errors import GMMError, warn

# Lighter weights are too common in data with equal rows to be a sign of a survey.
_HEAVY = 10


def search_weighted(
    values: Any, weights: Floats | None, observations: float | None, request: Request
) -> tuple[Outcome, bool]:
    """Return the outcome of the search, and whether the number of observations is known."""
    if observations is not None:
        shares = np.ones(len(values)) if weights is None else weights
        return _as_sample_of(observations, values, shares, request), True
    if weights is None:
        return find_best(values, None, request), True
    has_one_size = len(request.sizes or ()) == 1 and not request.is_variational
    rows = np.asarray(values[:SAMPLE_ROWS], np.float64)
    are_distinct = len(np.unique(rows, axis=0)) == len(rows)
    if not are_whole(weights) and are_distinct and _is_sorted(rows):
        if not has_one_size:
            raise GMMError(
                "The rows are in sorted order and their Weights are not whole, as in a histogram "
                "of shares or a curve. That does not say how many observations there were, so k "
                "cannot be chosen. Give k (-k), or NumObservations (--observations)."
            )
        # As with very many observations, no simpler covariance is worth a worse fit.
        freest = max(request.models, key=lambda model: model.parameter_count(2, rows.shape[1]))
        request = request._replace(models=[freest], outliers="ignore")
        return _as_sample_of(SAMPLE_ROWS, values, weights, request), False
    outcome = find_best(values, weights, request)
    if not are_whole(weights):
        return outcome, True
    total, n = weights.sum(), np.count_nonzero(weights)
    remedy = f"Give NumObservations (--observations): {total:.0f} for counts, or {n} for a survey."
    if not (are_distinct or has_one_size or weights.max() == 1):
        relative = find_best(values, as_relative(weights), request._replace(weights_are_final=True))
        if len({each.fit.mixture.n_components for each in (outcome, relative)}) > 1:
            raise GMMError(
                f"As counts, these Weights give k = {outcome.fit.mixture.n_components}. But rows "
                "repeat, as in a survey, and as relative weights they give "
                f"k = {relative.fit.mixture.n_components}. {remedy}"
            )
    # A table of counts lists each row once, and a frequent row has neighbours.
    used, steps = np.flatnonzero(weights[:SAMPLE_ROWS]), outcome.problem.resolution.steps
    table = Rows(rows[used], weights[used])
    if total >= _HEAVY * n and (not are_distinct or copies_per_row(table, steps) >= _HEAVY):
        warn(
            "The Weights were taken as counts, but they look like those of a survey. If they are, "
            f"intervals and tests will claim far too much certainty. {remedy}"
        )
    return outcome, True


def _as_sample_of(size: float, values: Any, weights: Floats, request: Request) -> Outcome:
    counts = weights * (size / (weights.sum() or 1))
    return find_best(values, counts, request._replace(weights_are_final=True))


def _is_sorted(rows: Floats) -> bool:
    """Return whether the rows rise or fall, by their first column or by their last."""
    steps = (np.diff(rows[:, j]) for j in (0, -1))
    return any(step.any() and ((step >= 0).all() or (step <= 0).all()) for step in steps)
