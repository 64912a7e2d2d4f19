"""`pdf`: a mixture's density."""

from typing import Any

from ..arguments.options import accepts_pairs
from ..core.arrays import Floats
from .gmdistribution import gmdistribution, model_from


@accepts_pairs(first=model_from)
def pdf(gm: gmdistribution, X: Any) -> Floats:
    """Return the density at each row. For its logarithm, use the fourth output of `cluster`.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array

    Returns
    -------
    (n,) ndarray

    See Also
    --------
    cdf, mvnpdf

    Examples
    --------
    >>> pdf(gmdistribution([[1, 2], [-3, -5]], [1, 1]), [1, 2]).round(4)
    array([0.0796])
    """
    return model_from(gm).pdf(X)
