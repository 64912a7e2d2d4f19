"""What the weights of rows are, and how many observations they stand for."""

from typing import Any, NamedTuple

import numpy as np

from ..arguments.options import choice, real
from ..core.arrays import Floats
from ..core.data.resolution import Resolution
from ..core.data.rows import Rows
from ..core.search.request import Request
from ..core.search.sample_size import are_whole, copies_per_row
from ..core.search.tuning import SAMPLE_ROWS
from ..errors import GMMError
from .arguments import have_values

# Lighter weights are too common in data with equal rows to be a sign of a survey.
_HEAVY = 10
_TYPES = (
    "Say what they are with `WeightType`: 'counts' if a weight of 3 is three "
    "observations; 'sampling' if each row is one observation, as in a survey; or 'shares' for a "
    "histogram in percent or a curve."
)


class Weighting(NamedTuple):
    """The weight of each row, what kind it is, and the sample's size if the caller gave it."""

    weights: Floats | None = None
    kind: str | None = None
    size: float | None = None

    @property
    def is_size_known(self) -> bool:
        """Whether there is a number of observations, which BIC and intervals need."""
        return self.kind != "shares" or self.size is not None


def weighting_from(
    values: Any, weights: Floats | None, WeightType: str | None, NumObservations: float | None
) -> Weighting:
    """Return the weights with their type. A row without a value gets the weight 0."""
    size = None if NumObservations is None else real("NumObservations", NumObservations, 2)
    if weights is None and WeightType is not None:
        raise GMMError("`WeightType` says what the `Weights` are. Give those too, or leave it out.")
    if weights is None and size is None:
        return Weighting()
    weights = weights_of_values(values, weights)
    if WeightType is not None:
        kind = choice("WeightType", WeightType, ("counts", "sampling", "shares"))
    elif size is not None:
        kind = "sampling" if size in (len(weights), np.count_nonzero(weights)) else "shares"
    elif not are_whole(weights):
        raise GMMError(f"The Weights are not whole numbers. {_TYPES}")
    elif _look_like_a_survey(values, weights):
        raise GMMError(f"The Weights are whole, but they look like those of a survey. {_TYPES}")
    else:
        kind = "counts"
    return Weighting(weights, kind, size)


def weights_of_values(values: Any, weights: Floats | None) -> Floats:
    """Return the weights, or ones, with 0 for the rows that have no value."""
    kept = np.where(have_values(values), 1.0 if weights is None else weights, 0.0)
    if not kept.any():
        raise GMMError("No row of the data has both a value and a weight above zero.")
    return kept


def _look_like_a_survey(values: Any, weights: Floats) -> bool:
    """Return whether heavy rows repeat or lie isolated. In a table of counts they do neither."""
    used = np.flatnonzero(weights)
    if weights[used].mean() < _HEAVY:
        return False
    used = used[:SAMPLE_ROWS]
    table = Rows(np.nan_to_num(np.asarray(values[used], np.float64)), weights[used])
    if len(np.unique(table.values, axis=0)) < len(used):
        return True
    return copies_per_row(table, Resolution.of(table).steps) >= _HEAVY


def with_weighting(request: Request, weighting: Weighting, d: int) -> tuple[Floats | None, Request]:
    """Return the weights to search with, and the request that says what they are."""
    weights, kind, size = weighting
    request = request._replace(has_sampling_weights=kind == "sampling")
    if not weighting.is_size_known:
        if len(request.sizes or ()) != 1 or request.is_variational:
            raise GMMError(
                "Shares do not say how many observations there were, so k cannot be chosen. Give "
                "`k`, or `NumObservations`."
            )
        # As with very many observations, no simpler covariance is worth a worse fit.
        freest = max(request.models, key=lambda model: model.parameter_count(2, d))
        request = request._replace(models=[freest], outliers="ignore")
        size = SAMPLE_ROWS
    if weights is None or size is None:
        return weights, request
    return weights * (size / weights.sum()), request._replace(weights_are_final=True)
