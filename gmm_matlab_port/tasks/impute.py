"""`impute`: filling missing values."""

from itertools import cycle, islice
from typing import Any

import numpy as np

from ..arguments.arrays import as_pandas, has_index, is_pandas
from ..arguments.columns import column_places, names_of
from ..arguments.options import accepts_pairs, choice, flag, whole
from ..arguments.outputs import output_count, outputs
from ..core.arrays import Floats
from ..core.data.memory import require_memory
from ..core.inference import conditioning
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution, model_from
from ..toolbox.random.rng import RandStream, stream_for
from .arguments import require_exact, rows_for
from .bootstrap import Bootstrap
from .possible_rows import Domain, domains_of, make_possible


@accepts_pairs()
def impute(
    gm: gmdistribution,
    X: Any,
    *pairs: Any,
    Method: str | None = None,
    NumImputations: int | None = None,
    Weights: Any = None,
    Raw: bool = False,
    Seed: int | None = None,
    nargout: int = 1,
) -> Any:
    """Fill the missing values in rows. Known values come back bit for bit.

    With the inputs known and the outputs NaN, this is Gaussian mixture regression.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        NaN marks a missing value. The model's columns that a DataFrame lacks are added, and filled.
    *pairs : 'Name', value, ...
    Method : {'mean', 'sample'}
        The conditional mean has the least error. Draws keep the spread of the data. The default is
        'mean'.
    NumImputations : int, optional
        Return a list of so many filled tables, for Rubin's rules. Each is drawn from a refit to
        randomly weighted rows, so `X` must be the rows that `gm` was fitted to.
    Weights : (n,) array_like, optional
        Those of the fit, for `NumImputations`.
    Raw : bool, default False
        By default a mean keeps to the bounds of `generate`, and a draw to its steps too. True
        gives the model's own values, which `sd` and `C` describe in either case.
    Seed : int, optional
        For draws. By default it draws from MATLAB's stream.
    nargout : int, default 1

    Returns
    -------
    filled : ndarray or DataFrame
        Shaped like `X`. A DataFrame keeps its index and all its columns.
    sd : ndarray or DataFrame
        Each value's standard deviation given the row's known values, which have 0. It counts the
        spread within and between the components. A DataFrame has the model's columns only.
    C : (d, d, n) ndarray
        Each row's covariance given its known values, in the order of the model's columns.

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
    >>> filled, sd = impute(gmdistribution([0, 0], [[1, 0.6], [0.6, 1]]), [2, np.nan], nargout=2)
    >>> sd.round(6)
    array([0. , 0.8])
    """
    X = _with_all_columns(as_pandas(X), model_from(gm).VariableNames or ())
    count = output_count(nargout, 3)
    rows = rows_for(gm, X)
    stream = stream_for(Seed)
    if count == 3:
        require_memory(rows.size * rows.shape[1], f"A covariance for each of {len(rows):,} rows")
    draws = choice("Method", Method or "mean", ("mean", "sample")) == "sample"
    domains = [] if flag("Raw", Raw) else domains_of(gm.statistics.columns())
    if NumImputations is not None:
        if count > 1 or (Method and not draws):
            raise GMMError("NumImputations gives one list of draws. Leave out Method and nargout.")
        total = whole("NumImputations", NumImputations)
        bootstrap = Bootstrap(gm, X, Weights)
        with stream.lock:
            generator = np.random.default_rng(stream.uniforms(1).view(np.uint64))
        # A refit that collapsed must not cost a table.
        refits = islice(cycle(bootstrap.replicates(bootstrap.refit, generator.spawn(total))), total)
        return [_in_place_of(X, gm, rows, _drawn(each, rows, stream, domains)) for each in refits]
    if count > 1:
        means, deviations, C = conditioning.conditional_moments(gm.mixture, rows, count == 3)
    elif not draws:
        means = conditioning.fill_with_means(gm.mixture, rows)
    values = _drawn(gm.mixture, rows, stream, domains) if draws else _bounded(means, rows, domains)
    filled = _in_place_of(X, gm, rows, values)
    if count == 1:
        return filled
    return outputs(count, filled, _labelled(X, gm, deviations), np.moveaxis(C, 0, 2))


def _with_all_columns(X: Any, names: tuple[str, ...]) -> Any:
    """Add the columns that a DataFrame lacks. One in another case is more likely a mistake."""
    if not is_pandas(X) or not set(offered := names_of(X) or ()) & set(names):
        return X
    spellings = {name.strip().casefold() for name in set(offered) - set(names)}
    absent = [name for name in names if name not in offered and name.casefold() not in spellings]
    return X.assign(**dict.fromkeys(absent, np.nan))


def _bounded(means: Floats, rows: Floats, domains: list[Domain]) -> Floats:
    if not domains:
        return means
    lows, highs = np.transpose([domain.limits for domain in domains])
    return np.where(np.isnan(rows), means.clip(lows, highs), rows)


def _drawn(mixture: Mixture, rows: Floats, stream: RandStream, domains: list[Domain]) -> Floats:
    missing = np.isnan(rows)
    is_incomplete = missing.any(axis=1)
    uniforms = np.zeros(len(rows))
    with stream.lock:
        uniforms[is_incomplete] = stream.uniforms(int(is_incomplete.sum()))
        normals = stream.normals(int(missing.sum()))
    filled = conditioning.fill_with_draws(mixture, rows, uniforms, normals)
    if domains:
        make_possible(filled, score(mixture, filled).labels, mixture, domains)
    return np.where(missing, filled, rows)


def _in_place_of(X: Any, gm: gmdistribution, rows: Floats, filled: Floats) -> Any:
    """Return a copy of X, of its kind, with the filled values."""
    if is_pandas(X, "Series"):
        places = column_places(X, gm.VariableNames)
        if places is None:
            return _series(X, filled)
        return X.fillna(dict(zip(X.index[places], filled[0], strict=True)))
    if not is_pandas(X):
        require_exact(X)
        dtype = X.dtype if isinstance(X, np.ndarray) and X.dtype.kind == "f" else np.float64
        return filled.reshape(np.shape(X)).astype(dtype, copy=False)
    columns = column_places(X, gm.VariableNames) or range(X.shape[1])
    result = X.copy()
    for j in np.flatnonzero(np.isnan(rows).any(axis=0)):
        result.isetitem(columns[j], _series(X.iloc[:, columns[j]], filled[:, j]).array)
    return result


def _labelled(X: Any, gm: gmdistribution, values: Floats) -> Any:
    """Return one number for each value that the model describes, in the order and labels of X."""
    if not has_index(X):
        return values.reshape(np.shape(X))
    if (places := column_places(X, gm.VariableNames)) is not None:
        X = X.take(sorted(places), axis=X.ndim - 1)
        values = values[:, np.argsort(places)]
    return type(X)(values.reshape(X.shape), *X.axes)


def _series(like: Any, values: Floats) -> Any:
    require_exact(like.to_frame())
    dtype = like.dtype if like.dtype.kind == "f" else np.float64
    return type(like)(values.ravel(), like.index, dtype, like.name)
