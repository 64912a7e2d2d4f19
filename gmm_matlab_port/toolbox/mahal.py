"""`mahal`: squared Mahalanobis distances."""

from typing import Any

from ..core.arrays import Floats
from .gmdistribution import gmdistribution, model_from


def mahal(gm: gmdistribution, X: Any) -> Floats:
    """Return the squared Mahalanobis distance from each row to each component.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array

    Returns
    -------
    (n, k) ndarray

    See Also
    --------
    cluster, posterior

    Examples
    --------
    >>> mahal(gmdistribution([[0], [4]], 4), [2, 6])
    array([[1., 1.],
           [9., 1.]])
    """
    return model_from(gm).mahal(X)
