"""`mahal`: squared Mahalanobis distances."""

from typing import Any

import numpy as np

from ..arguments.arrays import matrix_from
from ..arguments.columns import names_of
from ..core.arrays import Floats
from ..core.data.rows import Rows
from ..core.fitting.groups import group_sums
from ..core.fitting.m_step import MStep
from ..core.model.covariance_models import FULL
from ..errors import CollapseError, GMMError, counted
from .gmdistribution import gmdistribution


def mahal(gm: Any, X: Any) -> Floats:
    """Return squared Mahalanobis distances: ``mahal(gm, X)``, or ``mahal(Y, X)``.

    The first form measures from each row of X to each component. The second measures from each
    row of Y to the mean of the sample X, under its covariance with divisor n - 1.

    Parameters
    ----------
    gm : gmdistribution, or the (m, d) points Y
    X : (n, d) array_like, DataFrame, memmap or Dask array

    Returns
    -------
    (n, k) ndarray, or (m,) for points Y

    See Also
    --------
    cluster, posterior

    Examples
    --------
    >>> mahal(gmdistribution([[0], [4]], 4), [2, 6])
    array([[1., 1.],
           [9., 1.]])
    >>> mahal([2, 6], [0, 2, 4]).round(6)
    array([0., 4.])
    """
    if isinstance(gm, gmdistribution):
        return gm.mahal(X)
    if isinstance(X, gmdistribution):
        raise GMMError("The model comes first: call mahal(gm, X).")
    sample = matrix_from(X)
    step = MStep()
    n, d = sample.shape
    if n <= d or np.isnan(sample).any():
        raise GMMError(
            f"The sample X has {counted(n, 'row')} and {counted(d, 'column')}. It needs more rows "
            "than columns, and no NaN. The points come first: mahal(Y, X)."
        )
    try:
        normal = step(group_sums([Rows(sample)], FULL))
        step.check_final(normal, n)
    except CollapseError:
        raise GMMError(
            "The covariance of the sample X is singular. Remove columns that are constant or "
            "depend on others."
        ) from None
    return gmdistribution.wrap(normal, names_of(X)).mahal(gm)[:, 0] * ((n - 1) / n)
