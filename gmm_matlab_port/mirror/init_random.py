"""The twin of Init_Random.m."""

import numpy as np

from .arguments import Parameters


def Init_Random() -> Parameters:
    """Return a poor fixed start for the demo's data.

    The constants are this project's own: the original's are not known.

    Returns
    -------
    W : (3,) ndarray
    M : (2, 3) ndarray
    V : (2, 2, 3) ndarray

    See Also
    --------
    Init_Random2, Init_Kmeans

    Examples
    --------
    >>> Init_Random()[0]
    array([0.5 , 0.25, 0.25])
    """
    W = np.array([0.5, 0.25, 0.25])
    M = np.array([[0.0, 2, 4], [0, 9, 3]])
    V = np.dstack([[[4, 0], [0, 4]], [[12, 3], [3, 6]], [[3, -1], [-1, 9]]]).astype(float)
    return W, M, V
