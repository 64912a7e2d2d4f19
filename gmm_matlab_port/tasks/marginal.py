"""`marginal`: the mixture over some of the columns."""

from typing import Any

from ..arguments.columns import Names, column_indices
from ..core.arrays import Ints
from ..toolbox.gmdistribution import gmdistribution, model_from


def names_at(gm: gmdistribution, columns: Ints) -> Names:
    """Return the names of some of a model's columns, if it has names."""
    names = gm.VariableNames
    return tuple(names[j] for j in columns) if names else None


def marginal(gm: gmdistribution, columns: Any) -> gmdistribution:
    """Return the mixture over some of the columns.

    Parameters
    ----------
    gm : gmdistribution
    columns : m names or numbers from 1

    Returns
    -------
    gmdistribution
        Over m variables, in the order given.

    See Also
    --------
    condition

    Examples
    --------
    >>> marginal(gmdistribution([[1, 2], [-3, -5]], [1, 1]), 2).mu
    array([[ 2.],
           [-5.]])
    """
    chosen = column_indices(columns, model_from(gm).NumVariables, gm.VariableNames)
    return gmdistribution.wrap(gm.mixture.marginal(chosen), names_at(gm, chosen))
