"""The twin of Maximization.m."""

from typing import Any

from numpy.typing import ArrayLike

from ..arguments.arrays import matrix_of_shape
from ..arguments.options import whole
from ..core.arrays import epsilon_of
from ..core.data.rows import Rows
from ..core.fitting.groups import group_sums
from ..core.fitting.m_step import MStep
from ..core.model.covariance_models import FULL
from ..errors import CollapseError, GMMError
from .arguments import REMEDY, Parameters, complete_rows, to_parameters


def Maximization(X: Any, k: int, E: ArrayLike) -> Parameters:
    """Take the M step.

    With N(j) = sum_i E(i,j)::

        W(j) = N(j) / n                M(:,j) = sum_i E(i,j) x_i / N(j)
        V(:,:,j) = sum_i E(i,j) (x_i - M(:,j)) (x_i - M(:,j))' / N(j)

    Parameters
    ----------
    X : (n, d) array_like
    k : int
    E : (n, k) array_like

    Returns
    -------
    W : (k,) ndarray
    M : (d, k) ndarray
    V : (d, d, k) ndarray

    See Also
    --------
    Expectation

    Examples
    --------
    >>> Maximization([0, 2, 10, 14], 2, [[1, 0], [1, 0], [0, 1], [0, 1]])
    (array([0.5, 0.5]), array([[ 1., 12.]]), array([[[1., 4.]]]))
    """
    X = complete_rows(X)
    k = whole("k", k)
    E = matrix_of_shape(E, "E", (len(X), k), "a row for each row of X, a column for each component")
    if E.min() < 0:
        raise GMMError("E holds probabilities, which cannot be negative.")

    sums = group_sums((Rows(X, E[:, j]) for j in range(k)), FULL)
    try:
        mixture = MStep(epsilon=epsilon_of(X.dtype))(sums)
    except CollapseError as error:
        raise GMMError(f"{error} {REMEDY}") from None
    return to_parameters(sums.counts / len(X), mixture.means, mixture.covariances)
