"""`mergecomponents`: from components to clusters."""

from typing import Any

import numpy as np

from ..arguments.labels import one_based
from ..arguments.options import accepts_pairs, whole
from ..arguments.outputs import outputs
from ..core.inference.merging import cluster_labels, merge_overlapping
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .arguments import have_values, indexed_like, rows_for


@accepts_pairs()
def mergecomponents(
    gm: gmdistribution, X: Any, *pairs: Any, NumClusters: int | None = None, nargout: int = 1
) -> Any:
    """Join the components that overlap into clusters.

    A skewed or curved cluster needs several Gaussians, so a model can have more components than
    the data has groups. True clusters that touch are joined too: look at the result.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        A row with missing values is judged on its known values.
    *pairs : 'Name', value, ...
    NumClusters : int, optional
        By default two groups are joined while at least 5% of the rows of one are assigned to
        the other. Given a number, a group of under 20 rows and a tenth of an equal share is
        joined to another first.
    nargout : int, default 1

    Returns
    -------
    idx : (n,) ndarray of int
        Each row's cluster, from 1, or NaN if the row has no value. A Series for a DataFrame.
    groups : (k,) ndarray of int
        Each component's cluster, from 1.

    See Also
    --------
    cluster, fitgmauto

    References
    ----------
    Hennig (2010). Methods for merging Gaussian mixture components. Advances in Data Analysis and
    Classification 4.

    Examples
    --------
    >>> gm = gmdistribution([[0], [1.5], [10]], 1)
    >>> idx, groups = mergecomponents(gm, gm.random(300))
    >>> groups
    array([1, 1, 2])
    """
    rows = rows_for(gm, X)
    count = None if NumClusters is None else whole("NumClusters", NumClusters)
    if count is not None and count > gm.NumComponents:
        raise GMMError(
            f"`NumClusters` is {count}, but the model has only {gm.NumComponents} component(s). "
            "Ask for fewer clusters, or fit more components."
        )
    if not (used := have_values(rows)).any():
        raise GMMError("X has no values. Pass the rows that the model describes.")
    groups = merge_overlapping(gm.mixture, rows[used], count)
    labels = np.where(used, cluster_labels(gm.mixture, rows, groups), -1)
    return outputs(nargout, indexed_like(X, one_based(labels), "Cluster"), groups + 1)
