"""The one place where scikit-learn's layout of covariances meets the engine's."""

from typing import Any

import numpy as np

from ..arguments.arrays import doubles_from, shape_text, vector_from
from ..arguments.axis_order import covariance_stack, proportions_from
from ..core.arrays import Floats
from ..core.model.covariance_models import CovarianceModel, model_named
from ..errors import GMMError

COVARIANCE_TYPES = {
    "full": model_named("full", shared=False),
    "tied": model_named("full", shared=True),
    "diag": model_named("diagonal", shared=False),
    "tied_diag": model_named("diagonal", shared=True),
    "spherical": model_named("spherical", shared=False),
    "tied_spherical": model_named("spherical", shared=True),
}
TYPE_NAMES = {model: name for name, model in COVARIANCE_TYPES.items()}


def to_sklearn(stack: Floats, model: CovarianceModel) -> Floats:
    """Drop the axes that scikit-learn does not store."""
    kept = {"full": stack, "diagonal": stack[:, 0], "spherical": stack[:, 0, 0]}[model.form]
    return np.array(kept[0] if model.shared else kept)


def from_sklearn(value: Any, model: CovarianceModel, k: int, d: int, name: str) -> Floats:
    """Return a checked stack with the component axis first."""
    array = doubles_from(value, name)
    depth = model.depth(d)
    shape = to_sklearn(np.empty((k, depth, d)), model).shape
    if array.shape != shape:
        raise GMMError(f"{name} is {shape_text(array.shape)}, but must have the shape {shape}.")
    stack = array.reshape(1 if model.shared else k, depth, -1)
    stack = np.broadcast_to(stack, (k, depth, d))
    return covariance_stack(np.moveaxis(stack, 0, -1), k, d, name)


def checked_weights(value: Any, k: int, name: str) -> Floats:
    """Return k weights that sum to 1. Typed ones, such as 0.333, may be off by 1%."""
    weights = vector_from(value, name, k)
    if weights.min() < 0 or abs(weights.sum() - 1) > 0.01:
        raise GMMError(
            f"{name} must be non-negative and sum to 1, but the sum is {weights.sum():g}. "
            "Divide them by their sum."
        )
    return proportions_from(weights, k, name)
