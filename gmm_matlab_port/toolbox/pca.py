"""`pca`: principal component analysis."""

from typing import Any

import numpy as np

from ..arguments.arrays import data_from
from ..arguments.options import accepts_pairs, flag, whole
from ..arguments.outputs import output_count, outputs
from ..core.arrays import EPSILON
from ..core.data.principal_axes import centred_blocks, principal_axes
from ..core.data.rows import as_doubles, has_missing, is_complete
from ..errors import GMMError

_FIXED = {
    "Algorithm": "svd",
    "Economy": True,
    "Rows": "complete",
    "Weights": 1,
    "VariableWeights": 1,
}


@accepts_pairs(fixed=_FIXED)
def pca(
    X: Any, *pairs: Any, NumComponents: int | None = None, Centered: bool = True, nargout: int = 1
) -> Any:
    """Find the principal axes, each with its largest loading positive.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
        Rows with a NaN are left out, and their scores are NaN.
    *pairs : 'Name', value, ...
    NumComponents : int, optional
        How many columns of `coeff` and `score` to return; by default all m = min(n - 1, d).
    Centered : bool, default True
    nargout : int, default 1

    Returns
    -------
    coeff : (d, m) ndarray
    score : (n, m) ndarray
    latent : (m,) ndarray
        The variance along each axis.
    tsquared : (n,) ndarray
        Hotelling's statistic.
    explained : (m,) ndarray
        Percentages of the total variance.
    mu : (d,) ndarray

    See Also
    --------
    kmeans, fitgmdist

    Examples
    --------
    >>> coeff, score, latent = pca([[-2, 0], [2, 0], [0, 1], [0, -1]])
    >>> latent.round(4)
    array([2.6667, 0.6667])
    """
    count = output_count(nargout, 6)
    centred = flag("Centered", Centered)
    values = as_doubles(data_from(X))
    with np.errstate(all="ignore"):
        rows = values
        totals = np.ones(len(values)) @ values
    if not np.isfinite(totals).all() and has_missing(values):
        rows = values[is_complete(values)]
        totals = np.ones(len(rows)) @ rows
    (n, d) = rows.shape
    freedom = n - centred
    kept = d if NumComponents is None else whole("NumComponents", NumComponents)
    if kept > d:
        raise GMMError(f"NumComponents can be at most the number of columns, {d}.")
    if freedom < 1 or not any((part != rows[0] * centred).any() for part in (rows[-1], rows)):
        raise GMMError("X has no spread. It needs at least two distinct rows without NaN.")
    mean = totals / n * centred
    singular, coeff = principal_axes(rows, mean)
    singular = singular[:freedom]
    coeff = coeff[:, :freedom]
    coeff = coeff * np.sign(coeff[np.abs(coeff).argmax(axis=0), np.arange(len(singular))])
    latent = singular**2 / freedom
    score = None
    tsquared = None
    if count > 1:
        axes = coeff if count > 3 else coeff[:, :kept]
        score = np.empty((len(values), axes.shape[1]))
        for part, block in centred_blocks(values, mean):  # A NaN spreads along its row.
            np.matmul(block, axes, out=score[part])
        if count > 3:
            spanned = singular > max(n, d) * EPSILON * singular[0]
            tsquared = score**2 @ np.divide(1, latent, np.zeros_like(latent), where=spanned)
        score = score[:, :kept]
    explained = 100 * latent / latent.sum()
    return outputs(count, coeff[:, :kept], score, latent, tsquared, explained, mean)
