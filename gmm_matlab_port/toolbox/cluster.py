"""`cluster`: each row's most probable component."""

from typing import Any

from ..arguments.options import accepts_pairs
from .gmdistribution import gmdistribution, model_from


@accepts_pairs()
def cluster(gm: gmdistribution, X: Any, *pairs: Any, Missing: str = "nan", nargout: int = 1) -> Any:
    """Assign each row to its most probable component.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array
    *pairs : 'Name', value, ...
    Missing : {'nan', 'integrate'}
        What happens to a row with a NaN. By default its results are NaN, as in MATLAB. With
        'integrate' it is judged on its known values, if it has any.
    nargout : int, default 1

    Returns
    -------
    idx : (n,) ndarray of int
        Labels from 1. If a row is not judged, its label is NaN and the labels are floats.
    nlogL : float
        The negative log-likelihood of the rows that were judged.
    P : (n, k) ndarray
        Posterior probabilities.
    logpdf : (n,) ndarray
    d2 : (n, k) ndarray
        Squared Mahalanobis distances.

    See Also
    --------
    posterior, mahal

    Examples
    --------
    >>> cluster(gmdistribution([[0], [4]], 1), [-1, 3, 60])
    array([1, 2, 2])
    """
    return model_from(gm).cluster(X, Missing=Missing, nargout=nargout)
