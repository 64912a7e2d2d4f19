"""`silhouette`: how well each row fits its cluster."""

from typing import Any

import numpy as np

from ..arguments.arrays import matrix_from, require_same_row_order
from ..arguments.labels import groups_from
from ..arguments.options import accepts_pairs, choice
from ..core.arrays import Floats
from ..core.data.rows import is_complete
from .cluster_indices import DISTANCES, silhouette_values


@accepts_pairs()
def silhouette(X: Any, clust: Any, Distance: str = "sqEuclidean") -> Floats:
    """Return how much nearer each row is to its own cluster than to the next, from -1 to 1.

    Memory grows with n, never with its square. A row alone in its cluster has 1, as in MATLAB.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
    clust : (n,) array_like
        Labels. A row with a NaN, or without a label, gets NaN.
    Distance : {'sqEuclidean', 'Euclidean', 'cityblock', 'cosine', 'correlation'}

    Returns
    -------
    (n,) ndarray

    See Also
    --------
    evalclusters, kmeans

    References
    ----------
    Rousseeuw (1987). Silhouettes: a graphical aid to the interpretation and validation of cluster
    analysis. Journal of Computational and Applied Mathematics 20.

    Examples
    --------
    >>> silhouette([0, 1, 4, 5], [1, 1, 2, 2]).round(3)
    array([0.951, 0.92 , 0.92 , 0.951])
    """
    distance = choice("Distance", Distance, DISTANCES)
    values = matrix_from(X)
    require_same_row_order(X, clust, "X and clust")
    codes = groups_from(clust, "clust", len(values)).codes
    usable = (codes >= 0) & is_complete(values)
    result = np.full(len(values), np.nan)
    codes = np.unique(codes[usable], return_inverse=True)[1]
    result[usable] = silhouette_values(values[usable], codes, distance)
    return result
