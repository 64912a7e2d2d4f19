"""`posterior`: each component's probability for each row."""

from typing import Any

from ..arguments.options import accepts_pairs
from .gmdistribution import gmdistribution, model_from


@accepts_pairs()
def posterior(gm: gmdistribution, X: Any, *, nargout: int = 1) -> Any:
    """Return the probability of each component for each row.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array
    nargout : int, default 1

    Returns
    -------
    P : (n, k) ndarray
        NaN in a row that has a NaN.
    nlogL : float
        The negative log-likelihood of the complete rows.

    See Also
    --------
    cluster, pdf

    Examples
    --------
    >>> posterior(gmdistribution([[0], [4]], 1), [2, 3]).round(3)
    array([[0.5  , 0.5  ],
           [0.018, 0.982]])
    """
    return model_from(gm).posterior(X, nargout=nargout)
