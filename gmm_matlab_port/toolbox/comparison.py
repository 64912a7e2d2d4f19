"""Comparing two samples, or two labellings."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats
from ..core.errors import GMMError
from .inputs import flat, groups_from, vector_from
from .options import accepts_pairs, choice, outputs, real


def _sorted_sample(x: ArrayLike, name: str) -> Floats:
    values = vector_from(x, name, finite=False)
    if np.isnan(values).all():
        raise GMMError(f"{name} has no values. Each sample needs at least one.")
    return np.sort(values[~np.isnan(values)])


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
    *pairs
        The options below, as 'Name', value.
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

    Examples
    --------
    >>> h, p, statistic = kstest2([1, 2, 3, 4], [3.5, 5, 6, 7], nargout=3)
    >>> h, round(p, 4), statistic
    (False, 0.1075, 0.75)
    """
    from scipy.special import kolmogorov

    alpha = real("Alpha", Alpha, 0, 1, strict=True)
    tail = choice("Tail", Tail, ("unequal", "larger", "smaller"))
    first, second = _sorted_sample(x1, "x1"), _sorted_sample(x2, "x2")
    steps = np.concatenate((first, second))
    gaps = np.subtract(*(np.searchsorted(x, steps, "right") / len(x) for x in (first, second)))
    statistic = float({"unequal": np.abs(gaps), "larger": gaps, "smaller": -gaps}[tail].max()) + 0.0
    root = math.sqrt(len(first) * len(second) / len(steps))
    scaled = (root + 0.12 + 0.11 / root) * statistic
    p = float(kolmogorov(scaled)) if tail == "unequal" else math.exp(-2 * scaled**2)
    return outputs(nargout, p <= alpha, p, statistic)


@accepts_pairs()
def confusionmat(
    group: ArrayLike, grouphat: ArrayLike, *pairs: Any, Order: Any = None, nargout: int = 1
) -> Any:
    """Count how often each known label meets each predicted one.

    Parameters
    ----------
    group, grouphat : (n,) array_like
        Known and predicted labels. A pair with a missing label is not counted.
    *pairs
        The option below, as 'Name', value.
    Order : (m,) array_like, optional
        By default numbers ascend, and text is in order of first appearance.
    nargout : int, default 1

    Returns
    -------
    C : (m, m) ndarray of int
        Rows are the labels of `group`.
    order : (m,) ndarray

    Examples
    --------
    >>> confusionmat([1, 1, 2, 2], [1, 2, 2, 2])
    array([[1, 1],
           [0, 2]])
    """
    known, predicted = flat(np.asarray(group), "group"), flat(np.asarray(grouphat), "grouphat")
    n = len(known)
    if len(predicted) != n:
        raise GMMError(f"group has {n} labels and grouphat {len(predicted)}. They must pair up.")
    if (known.dtype.kind in "biuf") != (predicted.dtype.kind in "biuf"):
        raise GMMError("One labelling is numbers and the other is text. Convert one of them.")
    codes, levels = groups_from(np.concatenate((known, predicted)), "The labels")
    if Order is not None:
        order = flat(np.asarray(Order), "Order")
        places = {level: place for place, level in enumerate(order.tolist())}
        if len(places) < len(order) or not places.keys() >= set(levels.tolist()):
            raise GMMError("Order must name every label that occurs, each of them once.")
        codes, levels = np.array([*map(places.get, levels.tolist()), -1])[codes], order
    rows, columns, m = codes[:n], codes[n:], len(levels)
    cells = (rows * m + columns)[(rows >= 0) & (columns >= 0)]
    return outputs(nargout, np.bincount(cells, minlength=m * m).reshape(m, m), levels)
