"""`confusionmat`: known labels against predicted ones."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import flat, require_same_row_order
from ..arguments.labels import categorical_from, groups_from, is_empty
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
    *pairs : 'Name', value, ...
    Order : (m,) array_like, optional
        By default numbers ascend, text is in order of first appearance, and categories keep
        their order, also those that do not occur.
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
    require_same_row_order(group, grouphat, "group and grouphat")
    known = groups_from(group, "group")
    predicted = groups_from(grouphat, "grouphat", len(known.codes))
    present = [levels for _, levels in (known, predicted) if len(levels)]
    are_numbers = {levels.dtype.kind in "biuf" for levels in present}
    if len(are_numbers) > 1:
        raise GMMError("One labelling is numbers and the other is text. Convert one of them.")
    occurring = [level for levels in present for level in levels.tolist()]
    if Order is None:
        declared = [c.categories for c in map(categorical_from, (group, grouphat)) if c is not None]
        categories = [label for index in declared for label in index if not is_empty(label)]
        others = sorted(occurring) if are_numbers == {True} else occurring
        order = list(dict.fromkeys(categories + others))
    else:
        order = flat(np.array(Order, object), "Order").tolist()
    places = {level: place for place, level in enumerate(order)}
    m = len(order)
    if len(places) < m or not places.keys() >= set(occurring):
        raise GMMError("Order must name every label that occurs, each of them once.")
    # Missing labels are counted in one more row and column, which are then cut off.
    rows, columns = (
        np.array([*map(places.get, levels.tolist()), m])[codes]
        for codes, levels in (known, predicted)
    )
    counts = np.bincount(rows * (m + 1) + columns, minlength=(m + 1) ** 2).reshape(m + 1, m + 1)
    return outputs(nargout, counts[:m, :m].copy(), np.array(order))
