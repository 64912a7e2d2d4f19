"""Labels of groups, in and out."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Ints, Numbers
from ..errors import GMMError, counted
from .arrays import flat


class Groups(NamedTuple):
    """Labels as 0-based codes, with -1 for a missing label, and what each code stands for."""

    codes: Ints
    levels: Numbers


def groups_from(labels: Any, name: str, length: int | None = None) -> Groups:
    """Code labels in MATLAB's order: numbers ascending, and text as it first appears."""
    values = flat(np.asarray(labels), name)
    if values.dtype.kind == "U":  # Beside text, NumPy has turned NaN into the label 'nan'.
        originals = np.asarray(labels, object).ravel()
        values = originals if (originals != originals).any() else values
    if length is not None and len(values) != length:
        raise GMMError(
            f"{name} has {counted(len(values), 'label')} for {counted(length, 'row')}. "
            "Give one label for each row."
        )
    import pandas as pd

    codes, levels = pd.factorize(values, sort=values.dtype.kind in "biuf")
    return Groups(codes, np.asarray(levels))


def one_based(labels: Ints) -> Numbers:
    """Return labels from 1: integers, unless some row has none and so gets NaN."""
    return labels + 1 if labels.min(initial=0) >= 0 else np.where(labels < 0, np.nan, labels + 1)
