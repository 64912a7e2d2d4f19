"""The one place where scikit-learn's layout of covariances meets the engine's."""

from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.errors import GMMError
from ..core.structure import Structure
from .inputs import doubles_from, shape_text
from .layout import covariance_stack

STRUCTURES = {
    "full": Structure("full"),
    "tied": Structure("full", shared=True),
    "diag": Structure("diagonal"),
    "tied_diag": Structure("diagonal", shared=True),
    "spherical": Structure("spherical"),
    "tied_spherical": Structure("spherical", shared=True),
}
TYPE_NAMES = {structure: name for name, structure in STRUCTURES.items()}


def to_sklearn(stack: Floats, structure: Structure) -> Floats:
    """Drop the axes that scikit-learn does not store."""
    kept = {"full": stack, "diagonal": stack[:, 0], "spherical": stack[:, 0, 0]}[structure.form]
    return np.array(kept[0] if structure.shared else kept)


def from_sklearn(value: Any, structure: Structure, k: int, d: int, name: str) -> Floats:
    """Return a checked stack with the component axis first."""
    array, depth = doubles_from(value, name), structure.depth(d)
    shape = to_sklearn(np.empty((k, depth, d)), structure).shape
    if array.shape != shape:
        raise GMMError(f"{name} is {shape_text(array.shape)}, but must have the shape {shape}.")
    stack = array.reshape(1 if structure.shared else k, depth, -1)
    stack = np.broadcast_to(stack, (k, depth, d))
    return covariance_stack(np.moveaxis(stack, 0, -1), k, d, name)
