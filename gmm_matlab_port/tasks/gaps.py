"""What a model says of the entries that are not known."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core import conditioning
from ..core.arrays import Floats, Ints
from ..core.errors import GMMError
from ..toolbox.distribution import gmdistribution, model_from
from ..toolbox.inputs import Names, column_indices, is_pandas, names_of
from ..toolbox.options import accepts_pairs, choice
from ..toolbox.stream import stream_for
from .arguments import require_exact, rows_for


def _names_at(gm: gmdistribution, columns: Ints) -> Names:
    names = gm.VariableNames
    return tuple(names[j] for j in columns) if names else None


def marginal(gm: gmdistribution, columns: Any) -> gmdistribution:
    """Return the mixture over some of the columns.

    Parameters
    ----------
    gm : gmdistribution
    columns : m names or numbers from 1

    Returns
    -------
    gmdistribution
        Over m variables, in the order given.

    Examples
    --------
    >>> marginal(gmdistribution([[1, 2], [-3, -5]], [1, 1]), 2).mu
    array([[ 2.],
           [-5.]])
    """
    chosen = column_indices(columns, model_from(gm).NumVariables, gm.VariableNames)
    return gmdistribution.wrap(gm.mixture.marginal(chosen), _names_at(gm, chosen))


def condition(gm: gmdistribution, x: Any) -> gmdistribution:
    """Return the mixture over the unknown entries of a point, given the known ones.

    Parameters
    ----------
    gm : gmdistribution
    x : (d,) array_like, or dict
        NaN marks what is unknown. A dict maps the known columns, by name or number, to values.

    Returns
    -------
    gmdistribution
        Over the unknown variables, in their order.

    Examples
    --------
    >>> given = condition(gmdistribution([0, 0], [[1, 0.5], [0.5, 1]]), [2, np.nan])
    >>> given.mu, given.Sigma.round(6)
    (array([[1.]]), array([[0.75]]))
    """
    d = model_from(gm).NumVariables
    if isinstance(x, Mapping):
        known = dict(zip(column_indices(list(x), d, gm.VariableNames), x.values(), strict=True))
        x = [known.get(j) for j in range(d)]
    rows = rows_for(gm, x, "x")
    if len(rows) != 1:
        raise GMMError(
            f"x has {len(rows)} rows, but condition takes one point. For many, use impute."
        )
    unknown = np.flatnonzero(np.isnan(rows[0]))
    if len(unknown) == 0:
        raise GMMError("Every entry of x is known. Mark the unknown ones with NaN.")
    return gmdistribution.wrap(conditioning.condition(gm.mixture, rows[0]), _names_at(gm, unknown))


@accepts_pairs()
def impute(
    gm: gmdistribution, X: Any, *pairs: Any, Method: str = "mean", Seed: int | None = None
) -> Any:
    """Fill the gaps in rows. Known values come back bit for bit.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        NaN marks a gap.
    *pairs
        The options below, as 'Name', value.
    Method : {'mean', 'sample'}
        The conditional mean has the least error. Draws keep the spread of the data.
    Seed : int, optional
        For 'sample'. By default it draws from MATLAB's stream.

    Returns
    -------
    ndarray or DataFrame
        Shaped like `X`. A DataFrame keeps its index and all its columns.

    Examples
    --------
    >>> impute(gmdistribution([0, 0], [[1, 0.5], [0.5, 1]]), [[2, np.nan], [3, 4]])
    array([[2., 1.],
           [3., 4.]])
    """
    rows, stream = rows_for(gm, X), stream_for(Seed)
    if choice("Method", Method, ("mean", "sample")) == "mean":
        return _in_place_of(X, gm, rows, conditioning.fill_with_means(gm.mixture, rows))
    missing = np.isnan(rows)
    has_gap, uniforms = missing.any(axis=1), np.zeros(len(rows))
    with stream.lock:
        uniforms[has_gap] = stream.uniforms(int(has_gap.sum()))
        normals = stream.normals(int(missing.sum()))
    return _in_place_of(
        X, gm, rows, conditioning.fill_with_draws(gm.mixture, rows, uniforms, normals)
    )


def _in_place_of(X: Any, gm: gmdistribution, rows: Floats, filled: Floats) -> Any:
    """Return a copy of X, of its kind, with the filled values."""
    if is_pandas(X, "Series"):
        labels = gm.VariableNames or ()
        by_name = bool(labels) and set(labels) <= set(X.index)
        return (
            X.fillna(dict(zip(labels, filled[0], strict=True))) if by_name else _series(X, filled)
        )
    if not is_pandas(X):
        require_exact(X)
        dtype = X.dtype if isinstance(X, np.ndarray) and X.dtype.kind == "f" else np.float64
        return filled.reshape(np.shape(X)).astype(dtype, copy=False)
    by_name = bool(gm.VariableNames and names_of(X))
    places = X.columns.get_indexer(gm.VariableNames) if by_name else range(X.shape[1])
    result = X.copy()
    for j in np.flatnonzero(np.isnan(rows).any(axis=0)):
        result.isetitem(places[j], _series(X.iloc[:, places[j]], filled[:, j]).array)
    return result


def _series(like: Any, values: Floats) -> Any:
    require_exact(like.to_frame())
    dtype = like.dtype if like.dtype.kind == "f" else np.float64
    return type(like)(values.ravel(), like.index, dtype, like.name)
