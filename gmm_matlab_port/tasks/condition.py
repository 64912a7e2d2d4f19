"""`condition`: the mixture over what is not known of a point."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arguments.columns import column_indices
from ..core.inference import conditioning
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution, model_from
from .arguments import rows_for
from .marginal import model_over


def condition(gm: gmdistribution, x: Any) -> gmdistribution:
    """Return the mixture over the unknown entries of a point, given the known ones.

    Parameters
    ----------
    gm : gmdistribution
    x : (d,) array_like, or dict
        NaN marks what is unknown. A dict maps the known columns, by name or number, to values.

    Returns
    -------
    gmdistribution
        Over the unknown variables, in their order.

    See Also
    --------
    impute, marginal

    Examples
    --------
    >>> given = condition(gmdistribution([0, 0], [[1, 0.5], [0.5, 1]]), [2, np.nan])
    >>> given.mu, given.Sigma.round(6)
    (array([[1.]]), array([[0.75]]))
    """
    d = model_from(gm).NumVariables
    if isinstance(x, Mapping):
        known = dict(zip(column_indices(list(x), d, gm.VariableNames), x.values(), strict=True))
        x = [known.get(j) for j in range(d)]
    rows = rows_for(gm, x, "x")
    if len(rows) != 1:
        raise GMMError(
            f"x has {len(rows)} rows, but condition takes one point. For many, use impute."
        )
    unknown = np.flatnonzero(np.isnan(rows[0]))
    if len(unknown) == 0:
        raise GMMError("Every entry of x is known. Mark the unknown ones with NaN.")
    return model_over(gm, unknown, conditioning.condition(gm.mixture, rows[0]))
