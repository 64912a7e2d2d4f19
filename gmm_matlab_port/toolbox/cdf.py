"""`cdf`: a mixture's cumulative distribution function."""

from typing import Any

from ..arguments.options import accepts_pairs
from ..core.arrays import Floats
from .gmdistribution import gmdistribution, model_from


@accepts_pairs(first=model_from)
def cdf(gm: gmdistribution, X: Any) -> Floats:
    """Return the probability that every variable is at most the row's value.

    The absolute error is below 1e-10 for d <= 3 or diagonal covariances, and about 1e-5 otherwise.
    The result repeats, and the random stream is left alone.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame

    Returns
    -------
    (n,) ndarray

    See Also
    --------
    pdf

    Examples
    --------
    >>> cdf(gmdistribution([[1, 2], [-3, -5]], [1, 1]), [1, 2]).round(4)
    array([0.625])
    """
    return model_from(gm).cdf(X)
