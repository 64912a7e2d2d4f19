"""`confusionmat`: known labels against predicted ones."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import flat
from ..arguments.labels import groups_from
from ..arguments.options import accepts_pairs
from ..arguments.outputs import outputs
from ..errors import GMMError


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

    See Also
    --------
    cluster, kmeans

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
