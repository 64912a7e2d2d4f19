"""The twin of Init_Random2.m."""

import numpy as np

from .arguments import Parameters


def Init_Random2() -> Parameters:
    """Return the fixed start that the demo uses.

    Returns
    -------
    W : (3,) ndarray
    M : (2, 3) ndarray
        One mean in each column.
    V : (2, 2, 3) ndarray

    See Also
    --------
    Init_Random, Init_Kmeans

    Examples
    --------
    >>> Init_Random2()[1]
    array([[ 3.,  5.,  7.],
           [ 5.,  8., 10.]])
    """
    W = np.array([1, 4, 1]) / 6
    M = np.array([[3.0, 5, 7], [5, 8, 10]])
    V = np.dstack([[[8, 2], [2, 3]], [[2, 0], [0, 10]], [[5, -2], [-2, 8]]]).astype(float)
    return W, M, V
