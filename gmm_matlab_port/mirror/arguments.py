"""The reference program's shapes, checked and converted to and from the engine's."""

from typing import Any, TypeAlias

import numpy as np

from ..arguments.arrays import data_from, doubles_from, matrix_of_shape, shape_text, shares_from
from ..arguments.axis_order import covariance_stack
from ..core.arrays import Floats, Numbers
from ..core.data.rows import has_missing
from ..core.model.mixture import Mixture
from ..errors import CollapseError, GMMError

Parameters: TypeAlias = tuple[Floats, Floats, Floats]
"""W (k,), M (d, k) and V (d, d, k)."""

REMEDY = "Try another start, fewer components, or fitgmauto."


def complete_rows(X: Any) -> Numbers:
    """Return (n, d) data with every value known."""
    values = np.asarray(data_from(X))
    if has_missing(values):
        raise GMMError("X contains NaN. Remove those rows, or use fitgmauto, which can use them.")
    return values


def full_covariances(V: Any, name: str, k: int, d: int) -> Floats:
    """Return (k, d, d) covariances from MATLAB's d-by-d-by-k."""
    array = doubles_from(V, name)
    stack = covariance_stack(array, k, d, name)
    if stack.shape != (k, d, d):
        raise GMMError(f"{name} is {shape_text(array.shape)}, but must be {d}-by-{d}-by-{k}.")
    return stack


def to_mixture(W: Any, M: Any, V: Any, k: int, d: int) -> Mixture:
    """Return the mixture. W is taken as it is, without rescaling, as in the original."""
    weights = shares_from(W, "W", k)
    means = matrix_of_shape(M, "M", (d, k), "d-by-k, with one mean in each column")
    try:
        return Mixture.of(weights, means.T, full_covariances(V, "V", k, d))
    except CollapseError as error:
        raise GMMError(f"{error} Each page of V must be a covariance of full rank.") from None


def to_parameters(weights: Floats, means: Floats, covariances: Floats) -> Parameters:
    """Return W, M and V from arrays with the component axis first."""
    return weights.copy(), means.T.copy(), covariances.transpose(1, 2, 0).copy()
