"""`pca`: principal component analysis."""

from typing import Any

import numpy as np

from ..arguments.arrays import matrix_from
from ..arguments.options import accepts_pairs, flag, whole
from ..arguments.outputs import outputs
from ..core.arrays import EPSILON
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
    *pairs
        The options below, as 'Name', value.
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
    >>> coeff, score, latent = pca([[-2, 0], [2, 0], [0, 1], [0, -1]], nargout=3)
    >>> latent.round(4)
    array([2.6667, 0.6667])
    """
    values, centred = matrix_from(X), flag("Centered", Centered)
    complete = ~np.isnan(values).any(axis=1)
    rows = values[complete]
    freedom = len(rows) - centred
    if freedom < 1 or not (rows != rows[0] * centred).any():
        raise GMMError("X has no spread. It needs at least two distinct rows without NaN.")
    mean = rows.mean(axis=0) * centred
    _, singular, axes = np.linalg.svd(rows - mean, full_matrices=False)
    singular, coeff = singular[:freedom], axes[:freedom].T
    m = len(singular)
    kept = m if NumComponents is None else whole("NumComponents", NumComponents)
    if kept > values.shape[1]:
        raise GMMError(f"NumComponents can be at most the number of columns, {values.shape[1]}.")
    coeff = coeff * np.sign(coeff[np.abs(coeff).argmax(axis=0), np.arange(m)])
    score = np.full((len(values), m), np.nan)
    score[complete] = (rows - mean) @ coeff
    latent = singular**2 / freedom
    spanned = singular > max(rows.shape) * EPSILON * singular[0]
    tsquared = (score[:, spanned] ** 2 / latent[spanned]).sum(axis=1)
    explained = 100 * latent / latent.sum()
    return outputs(nargout, coeff[:, :kept], score[:, :kept], latent, tsquared, explained, mean)
