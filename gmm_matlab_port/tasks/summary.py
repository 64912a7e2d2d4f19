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
    components = pd.RangeIndex(1, gm.NumComponents + 1, name="Component")
    parts = {
        "Share": pd.DataFrame(mixture.weights, components, [""]),
        "Mean": pd.DataFrame(mixture.means, components, names),
        "SD": pd.DataFrame(deviations, components, names),
    }
    return pd.concat(parts, axis=1)
