"""The twin of Init_Kmeans.m."""

from typing import Any

from ..toolbox.kmeans import kmeans
from .arguments import Parameters, complete_rows
from .maximization import Maximization


def Init_Kmeans(X: Any, k: int) -> Parameters:
    """Start from one default run of `kmeans`.

    Parameters
    ----------
    X : (n, d) array_like
    k : int

    Returns
    -------
    W : (k,) ndarray
        The clusters' shares.
    M : (d, k) ndarray
        Their centres.
    V : (d, d, k) ndarray
        Their sample covariances, with divisor size - 1.

    See Also
    --------
    Init_Random, Init_Random2, kmeans

    Examples
    --------
    >>> _ = rng(0)
    >>> W, M, V = Init_Kmeans([0, 2, 10, 11, 12], 2)
    >>> W, M, V
    (array([0.6, 0.4]), array([[11.,  1.]]), array([[[1., 2.]]]))
    """
    X = complete_rows(X)
    labels = kmeans(X, k)
    members = labels[:, None] == range(1, int(k) + 1)
    sizes = members.sum(axis=0)
    W, M, V = Maximization(X, k, members)
    return W, M, V * (sizes / (sizes - 1))
