"""`augment`: topping up the smaller classes with synthetic rows."""

from typing import Any, NamedTuple

import numpy as np

from ..arguments.arrays import as_pandas, has_index, is_pandas, matrix_from
from ..arguments.columns import names_of
from ..arguments.options import accepts_pairs, flag, real
from ..core.arrays import Flags, Floats, Ints
from ..core.data.columns import column_ranges
from ..core.data.rows import Rows
from ..errors import listed, warn
from ..toolbox.random.rng import stream_for
from .arguments import require_exact
from .class_model import classes_from, fit_class
from .possible_rows import domains_of


class Augmented(NamedTuple):
    """The real rows, unchanged and first, and then the synthetic ones."""

    X: Any
    y: Any
    synthetic: Flags


@accepts_pairs()
def augment(
    X: Any, y: Any, *pairs: Any, MaxRatio: float = 3.0, Raw: bool = False, Seed: int | None = None
) -> Augmented:
    """Balance classes with rows drawn from a mixture fitted to each smaller class.

    The new rows are possible rows, as those of `generate` are, and a DataFrame keeps its types. A
    column that is constant within a class, or a linear function of others, stays so. Augment the
    training rows only: synthetic rows in a test set flatter the classifier.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
        May have missing values; synthetic rows have none.
    y : (n,) array_like or Series
        The class of each row.
    *pairs : 'Name', value, ...
    MaxRatio : float, default 3
        Add at most so many times a class's own rows. A warning says if that stops short.
    Raw : bool, default False
        Add the draws as they are: real numbers without bounds.
    Seed : int, optional
        By default the rows are drawn from MATLAB's stream.

    Returns
    -------
    Augmented
        The named tuple (X, y, synthetic), of m >= n rows. `synthetic` marks the new ones.

    See Also
    --------
    generate, validate

    Examples
    --------
    >>> X = np.vstack([randn(60, 2), randn(20, 2) + 5])
    >>> X_all, y_all, synthetic = augment(X, ["common"] * 60 + ["rare"] * 20)
    >>> X_all.shape, int(synthetic.sum())
    ((120, 2), 40)
    """
    X = as_pandas(X)
    y = as_pandas(y)
    values = matrix_from(X)
    stream = stream_for(Seed)
    is_raw = flag("Raw", Raw)
    require_exact(X)
    ratio = np.inf if MaxRatio == np.inf else real("MaxRatio", MaxRatio, strict=True)
    codes, levels = classes_from(X, y, len(values))
    sizes = np.bincount(codes)
    labels = [repr(level) for level in levels.tolist()]
    additions = np.minimum(sizes.max() - sizes, ratio * sizes).astype(np.int64)
    needy = np.flatnonzero(additions)
    models = {c: fit_class(values, codes == c, labels[c], names_of(X)) for c in needy}
    weights = np.ones(len(values))
    for model in models.values():
        weights[model.outliers] = 0.0
    domains = [] if is_raw else domains_of(column_ranges(Rows(values, weights)))
    blocks = [model.draw(int(additions[c]), stream, domains) for c, model in models.items()]

    totals = sizes + additions
    if short := [f"{labels[c]} has {totals[c]}" for c in np.flatnonzero(totals < sizes.max())]:
        warn(
            f"The classes are not yet balanced: against {sizes.max()} rows, {listed(short)}. At "
            f"most {ratio:g} times a class's own rows are added; raise `MaxRatio` to go further."
        )
    rows = np.vstack([values, *blocks])
    examples = np.unique(codes, return_index=True)[1]
    sources = np.append(np.arange(len(values)), np.repeat(examples, additions))
    synthetic = np.arange(len(rows)) >= len(values)
    return Augmented(_rows_like(X, rows, is_raw), _labels_like(y, sources), synthetic)


def _longer_index(index: Any, n: int) -> Any:
    """Return the index with new labels up to length n: further numbers, or 'synthetic 1' on."""
    import pandas as pd

    extra = np.arange(n - len(index)) + 1
    labels = index.max() + extra if index.dtype.kind in "iu" else [f"synthetic {i}" for i in extra]
    return index.append(pd.Index(labels, name=index.name))


def _rows_like(X: Any, rows: Floats, is_raw: bool) -> Any:
    """Return all the rows in the container of X, and in its types unless they are raw."""
    if not has_index(X):
        return rows
    import pandas as pd

    if is_pandas(X, "Series"):
        return _rows_like(X.to_frame(), rows, is_raw).squeeze(axis=1).rename(X.name)
    table = pd.DataFrame(rows, _longer_index(X.index, len(rows)))
    typed = table if is_raw else table.astype(dict(enumerate(X.infer_objects().dtypes)))
    return typed.set_axis(X.columns, axis=1)


def _labels_like(y: Any, sources: Ints) -> Any:
    if has_index(y):
        return y.iloc[sources].set_axis(_longer_index(y.index, len(sources)))
    return np.ravel(y)[sources]
