"""The twin of Generate_Sample.m."""

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import matrix_of_shape, shares_from
from ..arguments.options import whole
from ..core.arrays import Floats, Ints
from ..plots import reference as figures
from ..toolbox.random.mvnrnd import mvnrnd
from .arguments import full_covariances


def Generate_Sample(
    mean: ArrayLike, covariance: ArrayLike, n: int, partion: ArrayLike, *, plot: bool = True
) -> Floats:
    """Draw n rows from k Gaussians, one block after another.

    Block j is ``mvnrnd(mean(j,:), covariance(:,:,j), n * partion(j))``.

    Parameters
    ----------
    mean : (k, d) array_like
    covariance : (d, d, k) array_like
    n : int
    partion : (k,) array_like
        The blocks' shares, under the original's spelling.
    plot : bool, default True
        Whether to draw figure 1, with a marker for each block.

    Returns
    -------
    X : (n, d) ndarray

    See Also
    --------
    mvnrnd, demo

    Examples
    --------
    >>> _ = rng(0)
    >>> Generate_Sample([[0], [10]], [[[1, 4]]], 3, [2 / 3, 1 / 3], plot=False).round(4)
    array([[0.5377],
           [1.8339],
           [5.4823]])
    """
    sizes = block_sizes(n, partion)
    k = len(sizes)
    d = np.shape(covariance)[0] if np.ndim(covariance) > 1 else 1
    means = matrix_of_shape(mean, "mean", (k, d), "one row for each share in partion")
    covariances = full_covariances(covariance, "covariance", k, d)

    X = np.vstack([mvnrnd(means[j], covariances[j], sizes[j]) for j in range(k)])

    if plot:
        figures.show_sample(X, np.repeat(np.arange(k), sizes))
    return X


def block_sizes(n: int, partion: ArrayLike) -> Ints:
    """Share out n rows by largest remainder, so that the sizes sum to n."""
    n = whole("n", n)
    shares = shares_from(partion, "partion")
    quota = n * shares / shares.sum()
    sizes = np.floor(quota).astype(np.int64)
    sizes[np.argsort(sizes - quota, kind="stable")[: n - sizes.sum()]] += 1
    return sizes
