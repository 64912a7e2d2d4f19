"""`impute`: filling missing values."""

from typing import Any

import numpy as np

from ..arguments.arrays import is_pandas
from ..arguments.columns import names_of
from ..arguments.options import accepts_pairs, choice
from ..core import conditioning
from ..core.arrays import Floats
from ..toolbox.gmdistribution import gmdistribution
from ..toolbox.random.rng import stream_for
from .arguments import require_exact, rows_for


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

    See Also
    --------
    condition, fitgmauto

    References
    ----------
    Ghahramani and Jordan (1994). Supervised learning from incomplete data via an EM approach.
    Advances in Neural Information Processing Systems 6.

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
