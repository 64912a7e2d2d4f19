"""What the tasks share in reading their arguments and labelling their results."""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Numbers
from ..core.data import has_gaps
from ..toolbox.distribution import gmdistribution, model_from
from ..toolbox.inputs import is_pandas, points_from
from ..toolbox.options import whole


def rows_for(gm: gmdistribution, X: Any, name: str = "X") -> Floats:
    """Return (n, d) rows in the model's columns. NaN may remain; Inf is refused."""
    rows = np.asarray(
        points_from(X, model_from(gm).NumVariables, gm.VariableNames, name), np.float64
    )
    has_gaps(rows)
    return rows


def private_generator(seed: int | None) -> np.random.Generator:
    """Return the source of a task that judges data: it repeats, and leaves the stream alone."""
    return np.random.default_rng(0 if seed is None else whole("Seed", seed, least=0))


def indexed_like(X: Any, values: Numbers, name: str) -> Any:
    """Return one value per row as a Series with the rows' index, if they have one."""
    if (is_pandas(X) or is_pandas(X, "Series")) and len(X) == len(values):
        import pandas as pd

        return pd.Series(values, X.index, name=name)
    return values
