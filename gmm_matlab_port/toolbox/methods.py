"""The methods of `gmdistribution` as functions, which is how MATLAB scripts call them."""

from typing import Any

from ..core.arrays import Floats
from .distribution import gmdistribution, model_from
from .options import accepts_pairs


def cluster(gm: gmdistribution, X: Any, *, nargout: int = 1) -> Any:
    """Assign each row to its most probable component.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array
    nargout : int, default 1

    Returns
    -------
    idx : (n,) ndarray of int
        Labels from 1. If a row has a NaN, its label is NaN and the labels are floats.
    nlogL : float
        The negative log-likelihood of the complete rows.
    P : (n, k) ndarray
        Posterior probabilities.
    logpdf : (n,) ndarray
    d2 : (n, k) ndarray
        Squared Mahalanobis distances.

    Examples
    --------
    >>> cluster(gmdistribution([[0], [4]], 1), [-1, 3, 60])
    array([1, 2, 2])
    """
    return model_from(gm).cluster(X, nargout=nargout)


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

    Examples
    --------
    >>> posterior(gmdistribution([[0], [4]], 1), [2, 3]).round(3)
    array([[0.5  , 0.5  ],
           [0.018, 0.982]])
    """
    return model_from(gm).posterior(X, nargout=nargout)


def mahal(gm: gmdistribution, X: Any) -> Floats:
    """Return the squared Mahalanobis distance from each row to each component.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array

    Returns
    -------
    (n, k) ndarray

    Examples
    --------
    >>> mahal(gmdistribution([[0], [4]], 4), [2, 6])
    array([[1., 1.],
           [9., 1.]])
    """
    return model_from(gm).mahal(X)


def pdf(gm: gmdistribution, X: Any) -> Floats:
    """Return the density at each row. For its logarithm, use the fourth output of `cluster`.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array

    Returns
    -------
    (n,) ndarray

    Examples
    --------
    >>> pdf(gmdistribution([[1, 2], [-3, -5]], [1, 1]), [1, 2]).round(4)
    array([0.0796])
    """
    return model_from(gm).pdf(X)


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

    Examples
    --------
    >>> cdf(gmdistribution([[1, 2], [-3, -5]], [1, 1]), [1, 2]).round(4)
    array([0.625])
    """
    return model_from(gm).cdf(X)


@accepts_pairs()
def random(
    gm: gmdistribution, n: int = 1, *pairs: Any, Seed: int | None = None, nargout: int = 1
) -> Any:
    """Draw rows from the mixture.

    Parameters
    ----------
    gm : gmdistribution
    n : int, default 1
    *pairs
        The option below, as 'Name', value.
    Seed : int, optional
        Draw as after ``rng(Seed)``, but leave the global stream alone.
    nargout : int, default 1

    Returns
    -------
    Y : (n, d) ndarray
    compIdx : (n,) ndarray of int
        The component of each row, from 1.

    Examples
    --------
    >>> _ = rng(0)
    >>> random(gmdistribution([[1, 2], [-3, -5]], [1, 1])).round(4)
    array([[-1.1661, -7.2588]])
    """
    return model_from(gm).random(n, Seed=Seed, nargout=nargout)
