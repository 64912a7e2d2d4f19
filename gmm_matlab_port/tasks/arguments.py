"""What the tasks share in reading their arguments and labelling their results."""

from typing import Any

import numpy as np

from ..arguments.arrays import has_index, is_pandas, require_same_row_order, weights_from
from ..arguments.columns import points_from
from ..arguments.options import whole
from ..core.arrays import Flags, Floats, Numbers
from ..core.data.rows import has_missing
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution, model_from

_LAST_EXACT = 2**53


def rows_for(gm: gmdistribution, X: Any, name: str = "X") -> Floats:
    """Return (n, d) rows in the model's columns. NaN may remain; Inf is refused."""
    rows = np.asarray(
        points_from(X, model_from(gm).NumVariables, gm.VariableNames, name), np.float64
    )
    has_missing(rows)
    return rows


def weights_for(X: Any, Weights: Any, n: int) -> Floats | None:
    """Return the weights of the n rows of X, if there are any."""
    require_same_row_order(X, Weights, "X and Weights")
    return weights_from(Weights, n, "Weights")


def have_values(rows: Numbers) -> Flags:
    """Return which rows have any value, and refuse Inf."""
    if isinstance(rows, np.ndarray) and not has_missing(rows):
        return np.ones(len(rows), bool)
    return np.asarray(~np.isnan(rows).all(axis=1))


def require_exact(X: Any) -> None:
    """Refuse whole numbers that would not come back unchanged beside new, fractional ones."""
    columns = [column.dropna() for _, column in X.items()] if is_pandas(X) else [X]
    for values in map(np.asarray, columns):
        if values.dtype.kind in "iu" and ((values > _LAST_EXACT) | (values < -_LAST_EXACT)).any():
            raise GMMError(
                "X has whole numbers beyond 2**53, such as timestamps or IDs, which floating point "
                "would alter. Leave those out, or subtract an offset from them."
            )


def private_generator(seed: int | None) -> np.random.Generator:
    """Return the source of a task that judges data: it repeats, and leaves the stream alone."""
    return np.random.default_rng(0 if seed is None else whole("Seed", seed, least=0))


def indexed_like(X: Any, values: Numbers, name: str) -> Any:
    """Return one value per row as a Series with the rows' index, if they have one."""
    if has_index(X) and len(X) == len(values):
        import pandas as pd

        return pd.Series(values, X.index, name=name)
    return values
