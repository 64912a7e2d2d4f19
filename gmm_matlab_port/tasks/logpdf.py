"""`logpdf`: the logarithm of a mixture's density."""

from typing import Any

from ..arguments.columns import points_from
from ..core.arrays import Floats
from ..toolbox.gmdistribution import gmdistribution, model_from
from ..toolbox.row_results import row_scores


def logpdf(gm: gmdistribution, X: Any) -> Floats:
    """Return the log density at each row, also where the density itself rounds to 0.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array
        A row with missing values gets the log density of its known ones, or NaN if it has none.

    Returns
    -------
    (n,) ndarray

    See Also
    --------
    pdf, isanomaly

    Examples
    --------
    >>> logpdf(gmdistribution(0, 1), [0, 100]).round(2).tolist()
    [-0.92, -5000.92]
    """
    points = points_from(X, model_from(gm).NumVariables, gm.VariableNames)
    return row_scores(gm.mixture, points, "integrate").log_densities
