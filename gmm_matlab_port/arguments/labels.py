"""Labels of groups, in and out."""

import numbers
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Ints, Numbers
from ..errors import GMMError, counted
from .arrays import as_pandas, flat, is_masked, is_pandas


class Groups(NamedTuple):
    """Labels as 0-based codes, with -1 for a missing label, and what each code stands for."""

    codes: Ints
    levels: Numbers


def categorical_from(labels: Any) -> Any:
    """Return the labels as a pandas Categorical if they have categories, and else None."""
    labels = as_pandas(labels)
    if is_pandas(labels) and labels.shape[1] == 1:
        labels = labels.iloc[:, 0]
    array = getattr(labels, "array", labels)
    return array if is_pandas(array, "Categorical") else None


def groups_from(labels: Any, name: str, length: int | None = None) -> Groups:
    """Code labels by MATLAB's rules for grouping variables. Every code occurs.

    Numbers, logicals and times ascend, categories keep their order, and text comes as it first
    appears. NaN, None, NA, NaT, masked and empty labels are missing.
    """
    import pandas as pd

    if (categorical := categorical_from(labels)) is not None:
        used = categorical.remove_unused_categories()
        codes = used.codes.astype(np.int64)
        levels = used.categories.to_numpy()
    else:
        codes, levels = pd.factorize(flat(_as_array(labels), name))
    if length is not None and len(codes) != length:
        raise GMMError(
            f"{name} has {counted(len(codes), 'label')} for {counted(length, 'row')}. "
            "Give one label for each row."
        )
    if getattr(labels, "dtype", np.dtype(object)).kind == "U" and "nan" in levels:
        raise GMMError(
            f"{name} has the text 'nan', which NumPy makes of a NaN beside text. Pass a list, in "
            "which NaN stays a missing label and 'nan' stays a name."
        )
    kept = np.arange(len(levels))
    if levels.dtype.kind in "OSUT":
        kept = kept[[not is_empty(level) for level in levels.tolist()]]
    found = _narrowed(levels[kept])
    if categorical is None and found.dtype.kind in "biufmM":
        order = found.argsort()
        kept = kept[order]
        found = found[order]
    renumbered = np.full(len(levels) + 1, -1)  # The last entry serves the code -1.
    renumbered[kept] = np.arange(len(kept))
    return Groups(renumbered[codes], found)


def is_empty(label: object) -> bool:
    """Return whether a label is text of no length."""
    return isinstance(label, str | bytes) and not label


def _as_array(labels: Any) -> Numbers:
    """Return the labels, each in its own type, with None for a masked one or an empty cell."""
    labels = as_pandas(labels)
    if is_masked(labels):
        return np.where(np.ma.getmaskarray(labels), np.array(None), labels.data.astype(object))
    # From a list, NumPy would turn a NaN beside text into the label 'nan'.
    array = np.asarray(labels) if hasattr(labels, "shape") else np.array(labels, object)
    if array.dtype.kind != "O" or not any(
        issubclass(kind, np.ndarray | list) for kind in set(map(type, array.flat))
    ):
        return array
    return np.frompyfunc(_cell_label, 1, 1)(array)


def _cell_label(cell: Any) -> object:
    if not isinstance(cell, np.ndarray | list):
        return cell
    if np.size(cell) > 1:
        raise GMMError("Each label must be one number or one text, but some are arrays.")
    return None if np.size(cell) == 0 or np.ma.is_masked(cell) else np.asarray(cell).item()


def _narrowed(levels: Numbers) -> Numbers:
    """Return objects as an array of numbers or of text, if they are all of that kind."""
    items = levels.tolist() if levels.dtype.kind == "O" else []
    for kind in (numbers.Real | np.bool_, str):
        if items and all(isinstance(item, kind) for item in items):
            return np.array(items)
    return levels


def one_based(labels: Ints) -> Numbers:
    """Return labels from 1: integers, unless some row has none and so gets NaN."""
    return labels + 1 if labels.min(initial=0) >= 0 else np.where(labels < 0, np.nan, labels + 1)
