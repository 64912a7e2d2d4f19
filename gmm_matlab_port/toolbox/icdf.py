"""`icdf`: the quantiles of a mixture in one dimension."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import doubles_from
from ..arguments.options import accepts_pairs
from ..errors import GMMError
from .gmdistribution import gmdistribution, model_from


@accepts_pairs(first=model_from)
def icdf(gm: gmdistribution, p: ArrayLike) -> Any:
    """Return the values below which a mixture of one variable has the probabilities `p`.

    Parameters
    ----------
    gm : gmdistribution with d = 1
    p : float or array_like, from 0 to 1

    Returns
    -------
    float or ndarray
        Shaped like `p`. NaN gives NaN.

    See Also
    --------
    cdf, marginal, condition

    Examples
    --------
    >>> icdf(gmdistribution([[0], [4]], 1), [0.05, 0.5]).round(4)
    array([-1.2816,  2.    ])
    """
    from scipy.optimize.elementwise import find_root
    from scipy.special import ndtr, ndtri

    mixture = model_from(gm).mixture
    levels = doubles_from(p, "p", finite=False)
    if mixture.n_columns != 1:
        raise GMMError("icdf needs a model of one variable. Pick one with marginal(gm, column).")
    if ((levels < 0) | (levels > 1)).any():
        raise GMMError("p holds probabilities, so it must lie from 0 to 1. For 5%, write 0.05.")
    means = mixture.means[:, 0]
    deviations = np.sqrt(mixture.variances[:, 0])

    def excess(x: Any, level: Any) -> Any:
        # Each side is measured from its own tail, where small probabilities keep their digits.
        side = np.where(level > 0.5, -1.0, 1.0)
        tails = ndtr(side[..., None] * (x[..., None] - means) / deviations) @ mixture.weights
        return side * (tails - np.minimum(level, 1 - level))

    quantiles = np.array(ndtri(levels))
    inner = (levels > 0) & (levels < 1)
    own = means + deviations * quantiles[inner][:, None]
    bracket = (own - deviations).min(axis=1), (own + deviations).max(axis=1)
    quantiles[inner] = find_root(excess, bracket, args=(levels[inner],)).x
    return quantiles if quantiles.ndim else float(quantiles)
