"""`gmm_gen`: fit and draw in one call."""

from typing import Any

from ..arguments.arrays import data_from
from ..arguments.options import accepts_pairs, whole
from ..arguments.outputs import output_count, outputs
from ..core.data.out_of_core import open_data
from .fitgmdist import ID_PREFIX, checked_variances, fitgmdist


@accepts_pairs()
def gmm_gen(X: Any, K: int, N_gen: int, *, nargout: int = 1) -> Any:
    """Fit a mixture with a small ridge, and draw new rows from it.

    The ridge is 1e-6, or 1e-6 times the smallest column variance where that is less, so that
    small units do no harm.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
    K : int
        The number of components.
    N_gen : int
        The number of rows to draw.
    nargout : int, default 1

    Returns
    -------
    X_gen : (N_gen, d) ndarray
    gm : gmdistribution

    See Also
    --------
    fitgmdist, random

    Examples
    --------
    >>> _ = rng(0)
    >>> X_gen, gm = gmm_gen(np.vstack([randn(50, 2), randn(50, 2) + 9]), 2, 500)
    >>> X_gen.shape, gm.RegularizationValue
    ((500, 2), 1e-06)
    """
    count = output_count(nargout, 2)
    rows = whole("N_gen", N_gen, least=0)
    data = open_data(data_from(X), missing="drop")
    variances = checked_variances(data, whole("K", K, identifier=ID_PREFIX + "BadK"), 1.0, None)
    gm = fitgmdist(X, K, RegularizationValue=1e-6 * variances.min(initial=1, where=variances > 0))
    return outputs(count, gm.random(rows), gm)
