"""The twin of Exception.m."""

from typing import Any

from numpy.typing import ArrayLike

from ..arguments.options import whole
from ..core.arrays import Floats
from ..core.inference.scores import score
from .arguments import complete_rows, to_mixture


def Exception(X: Any, k: int, W: ArrayLike, M: ArrayLike, V: ArrayLike) -> tuple[Floats, float]:
    """Take the E step. The name is the original's; `Expectation` is the same function.

    With q(i,j) = W(j) N(x_i; M(:,j), V(:,:,j)), computed as logarithms::

        E(i,j) = q(i,j) / sum_j q(i,j)        L = sum_i ln sum_j q(i,j)

    Parameters
    ----------
    X : (n, d) array_like
    k : int
    W : (k,) array_like
    M : (d, k) array_like
        One mean in each column.
    V : (d, d, k) array_like

    Returns
    -------
    E : (n, k) ndarray
    L : float

    See Also
    --------
    Maximization, posterior

    Examples
    --------
    >>> E, L = Expectation([2, 60], 2, [0.5, 0.5], [[0, 4]], [[[1, 1]]])
    >>> E.round(3), round(L, 3)
    (array([[0.5, 0.5], [0. , 1. ]]), -1572.531)
    """
    X = complete_rows(X)
    mixture = to_mixture(W, M, V, whole("k", k), X.shape[1])

    scores = score(mixture, X, posteriors=True).checked()
    return scores.posteriors, float(scores.log_densities.sum())


Expectation = Exception
