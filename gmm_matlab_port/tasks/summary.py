"""`summary`: a model as one table."""

from typing import Any

import numpy as np

from ..plots.canvas import column_name
from ..toolbox.gmdistribution import gmdistribution, model_from


def summary(gm: gmdistribution) -> Any:
    """Return each component's share, means and standard deviations, as ``gmm-port fit`` prints.

    Parameters
    ----------
    gm : gmdistribution

    Returns
    -------
    DataFrame
        One row for each component, from 1. ``table["Share"]`` is (k,), and ``table["Mean"]`` and
        ``table["SD"]`` are (k, d). An SD is NaN where it is the fit's floor and was not measured.

    See Also
    --------
    paramci

    Examples
    --------
    >>> summary(gmdistribution([[0, 1], [5, 6]], [4, 9]))["SD"].loc[1].to_dict()
    {'x1': 2.0, 'x2': 3.0}
    """
    import pandas as pd

    mixture = model_from(gm).mixture
    deviations = np.sqrt(mixture.variances)
    deviations.T.flat[[place - 1 for place in gm.statistics.FlooredVariances or ()]] = np.nan
    names = [column_name(gm.VariableNames, j) for j in range(gm.NumVariables)]
    # Given as codes, because pandas takes longer to find them than all the rest takes.
    kinds = np.repeat(range(3), [1, len(names), len(names)])
    levels, places = np.unique(["", *names, *names], return_inverse=True)
    return pd.DataFrame(
        np.column_stack((mixture.weights, mixture.means, deviations)),
        pd.RangeIndex(1, gm.NumComponents + 1, name="Component"),
        pd.MultiIndex([["Share", "Mean", "SD"], levels], [kinds, places]),
    )
