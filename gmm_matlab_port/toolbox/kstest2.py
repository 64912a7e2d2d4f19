"""`kstest2`: the two-sample Kolmogorov-Smirnov test."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import vector_from
from ..arguments.options import accepts_pairs, choice, real
from ..arguments.outputs import outputs
from ..core.arrays import Floats
from ..errors import GMMError


def _sorted_sample(x: ArrayLike, name: str) -> Floats:
    values = vector_from(x, name, finite=False)
    known = values[~np.isnan(values)]
    if not known.size:
        raise GMMError(f"{name} has no values. Each sample needs at least one.")
    return np.sort(known)


def _largest_excess(upper: Floats, lower: Floats) -> float:
    """Return by how much one sorted sample's cdf lies above another's. That is at its own steps."""
    heights = np.arange(1, len(upper) + 1) / len(upper)
    return float((heights - np.searchsorted(lower, upper, "right") / len(lower)).max())


@accepts_pairs()
def kstest2(
    x1: ArrayLike,
    x2: ArrayLike,
    *pairs: Any,
    Alpha: float = 0.05,
    Tail: str = "unequal",
    nargout: int = 1,
) -> Any:
    """Test whether two samples have one distribution, by Kolmogorov and Smirnov.

    The p-value is MATLAB's asymptotic one, which differs from SciPy's default.

    Parameters
    ----------
    x1, x2 : (n1,) and (n2,) array_like
        NaN is ignored.
    *pairs : 'Name', value, ...
    Alpha : float, default 0.05
    Tail : {'unequal', 'larger', 'smaller'}
        'larger' tests whether the cdf of `x1` lies above that of `x2`.
    nargout : int, default 1

    Returns
    -------
    h : bool
        Whether the hypothesis of one distribution is rejected.
    p : float
    ks2stat : float

    See Also
    --------
    validate

    Examples
    --------
    >>> h, p, statistic = kstest2([1, 2, 3, 4], [3.5, 5, 6, 7])
    >>> h, round(p, 4), statistic
    (False, 0.1075, 0.75)
    """
    from scipy.special import kolmogorov

    alpha = real("Alpha", Alpha, 0, 1, strict=True)
    tail = choice("Tail", Tail, ("unequal", "larger", "smaller"))
    first = _sorted_sample(x1, "x1")
    second = _sorted_sample(x2, "x2")
    above = _largest_excess(first, second) if tail != "smaller" else 0.0
    statistic = max(above, _largest_excess(second, first) if tail != "larger" else 0.0)
    root = math.sqrt(len(first) * len(second) / (len(first) + len(second)))
    scaled = (root + 0.12 + 0.11 / root) * statistic
    p = float(kolmogorov(scaled)) if tail == "unequal" else math.exp(-2 * scaled**2)
    return outputs(nargout, p <= alpha, p, statistic)
