"""Columns: their names, and how they are matched with a model's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Ints, Numbers
from ..errors import GMMError, counted, listed
from .arrays import as_pandas, data_from, is_arrow, is_pandas

Names = tuple[str, ...] | None


def _text(label: object) -> str:
    if isinstance(label, tuple):  # The levels of a MultiIndex.
        return "_".join(filter(None, map(_text, label)))
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def _names(labels: Iterable[object]) -> tuple[str, ...]:
    """Return labels as distinct texts: a repeated 'a' becomes 'a (2)'."""
    seen = Counter[str]()
    names = []
    for text in map(_text, labels):
        seen[text] += 1
        names.append(f"{text} ({seen[text]})" if seen[text] > 1 else text)
    return tuple(names)


def _are_positions(labels: Iterable[object]) -> bool:
    """Return whether these are the labels 0, 1, 2, ... that pandas gives where there are none."""
    return all(isinstance(label, int) and label == place for place, label in enumerate(labels))


def names_of(X: Any) -> Names:
    """Return the labels of a table's columns, or the name of a Series, as text."""
    if is_arrow(X):
        X = as_pandas(X[:0])
    if is_pandas(X, "Series"):
        labels = [] if X.name is None else [X.name]
    else:
        labels = list(getattr(X, "columns", ()))
    return None if _are_positions(labels) else _names(labels)


def require_columns(
    wanted: Sequence[Any], offered: Sequence[Any], source: str, remedy: str
) -> None:
    """Refuse a table that lacks some of a model's columns."""
    if absent := [repr(column) for column in wanted if column not in offered]:
        raise GMMError(
            f"{source} lacks the model's column(s) {listed(absent)}; it has "
            f"{listed(map(repr, offered))}. {remedy}"
        )


def require_same_columns(X: Any, parameter: Any, name: str) -> None:
    """Refuse a parameter whose labels are not those of X's columns, in the same order."""
    if isinstance(parameter, np.ndarray | list | str) or len(names := names_of(X) or ()) < 2:
        return
    own = names_of(parameter.to_frame().T if is_pandas(parameter, "Series") else parameter)
    if own and own != names:
        raise GMMError(
            f"{name} is labelled {listed(map(repr, own))}, but the columns of X are "
            f"{listed(map(repr, names))}. Put them in the same order, or pass an array."
        )


def _is_one_point(series: Any, names: tuple[str, ...]) -> bool:
    """Return whether a Series is a row of a table, and not a column."""
    return len(names) > 1 or (names_of(series) != names and names[0] in series.index)


def column_places(X: Any, names: Names, name: str = "X") -> list[int] | None:
    """Return where a model's columns are in a DataFrame, or in a Series that holds one point.

    None means that they match by position, as one side has no labels.
    """
    remedy = "Rename them, or pass an array to match by position."
    if is_pandas(X, "Series"):
        if names and not _is_one_point(X, names):
            require_columns(names, names_of(X) or names, name, remedy)
            return None
        labels = list(X.index) if names else []
    else:
        labels = list(getattr(X, "columns", ()))
    offered = _names(labels)
    is_unlabelled = _are_positions(labels)
    if not names:
        if not is_unlabelled and set(labels) == set(range(len(labels))):
            raise GMMError(
                f"The columns of {name} are numbered {listed(labels)}, but the model has no "
                "labels to match them with. Sort them, or pass an array to match by position."
            )
        return None
    if is_unlabelled and not set(names) <= set(offered):
        return None
    require_columns(names, offered, name, remedy)
    places = {column: place for place, column in enumerate(offered)}
    unused = places.keys() - set(names)
    if repeated := [repr(column) for column in names if f"{column} (2)" in unused]:
        raise GMMError(f"{name} has several columns named {listed(repeated)}. Keep one of each.")
    return [places[column] for column in names]


def points_from(X: Any, d: int, names: Names, name: str = "X") -> Numbers:
    """Return (n, d) points for a model. Columns match by label where both sides have labels."""
    if not isinstance(X, np.ndarray | list):
        X = as_pandas(X)
        if (places := column_places(X, names, name)) is not None:
            X = X.iloc[places] if X.ndim == 1 else X.iloc[:, places]
    points = data_from(X, name, allow_empty=True)
    height, width = points.shape
    # One point as a column, or the values of one variable as a row.
    is_transposed = points.shape == (d, 1) or height == d == 1
    if is_transposed and not is_pandas(X):
        return points.reshape(-1, d)
    if width != d:
        raise GMMError(
            f"{name} has {counted(width, 'column')}, but the model has "
            f"{counted(d, 'variable')}. Pass one row for each point, with the model's columns."
        )
    return points


def column_indices(columns: Any, d: int, names: Sequence[str] | None) -> Ints:
    """Return the 0-based places of columns chosen by name or by 1-based number."""
    places = []
    for column in np.asarray(columns, dtype=object).ravel():
        if not isinstance(column, bool | str) and column in range(1, d + 1):
            places.append(int(column) - 1)
        elif names and _text(column) in names:
            places.append(names.index(_text(column)))
        else:
            known = f", or use the names {listed(map(repr, names))}" if names else ""
            raise GMMError(f"There is no column {column!r}. Count from 1 to {d}{known}.")
    if not places or len(set(places)) < len(places):
        raise GMMError("Choose at least one column, and each of them once.")
    return np.array(places)
