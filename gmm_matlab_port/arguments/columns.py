"""Columns: their names, and how they are matched with a model's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Ints, Numbers
from ..errors import GMMError, counted, listed
from .arrays import data_from, is_pandas

Names = tuple[str, ...] | None


def names_of(X: Any) -> Names:
    """Return the column names of a table, if they are text."""
    if is_pandas(X) and all(isinstance(name, str) for name in X.columns) and X.columns.is_unique:
        return tuple(X.columns)
    return None


def require_columns(
    wanted: Sequence[Any], offered: Sequence[Any], source: str, remedy: str
) -> None:
    """Refuse a table that lacks some of a model's columns."""
    if absent := [repr(column) for column in wanted if column not in offered]:
        raise GMMError(
            f"{source} lacks the model's column(s) {listed(absent)}; it has "
            f"{listed(map(repr, offered))}. {remedy}"
        )


def points_from(X: Any, d: int, names: Names, name: str = "X") -> Numbers:
    """Return (n, d) points for a model. Columns match by name where both sides have names."""
    if names and is_pandas(X, "Series") and set(names) <= set(X.index[: 4 * d]):
        X = X[list(names)]
    if names and (offered := names_of(X)):
        require_columns(names, offered, name, "Rename them, or pass an array to match by position.")
        X = X[list(names)]
    points = data_from(X, name, allow_empty=True)
    if points.shape == (d, 1) and not is_pandas(X):
        return points.reshape(1, d)
    if d == 1 and points.shape[0] == 1 and not is_pandas(X):
        return points.reshape(-1, 1)
    if points.shape[1] != d:
        raise GMMError(
            f"{name} has {counted(points.shape[1], 'column')}, but the model has "
            f"{counted(d, 'variable')}. Pass one row for each point, with the model's columns."
        )
    return points


def column_indices(columns: Any, d: int, names: Sequence[str] | None) -> Ints:
    """Return the 0-based places of columns chosen by name or by 1-based number."""
    places = []
    for column in np.asarray(columns, dtype=object).ravel():
        if isinstance(column, str) and names and column in names:
            places.append(list(names).index(column))
        elif isinstance(column, bool | str) or column not in range(1, d + 1):
            known = f", or use the names {listed(map(repr, names))}" if names else ""
            raise GMMError(f"There is no column {column!r}. Count from 1 to {d}{known}.")
        else:
            places.append(int(column) - 1)
    if not places or len(set(places)) < len(places):
        raise GMMError("Choose at least one column, and each of them once.")
    return np.array(places)
