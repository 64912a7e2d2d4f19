"""`marginal`: the mixture over some of the columns."""

from typing import Any

from ..arguments.columns import column_indices
from ..core.arrays import Ints
from ..core.model.covariance_models import model_named
from ..core.model.mixture import Mixture
from ..toolbox.gmdistribution import gmdistribution, model_from


def with_plain_model(mixture: Mixture) -> Mixture:
    """Return a mixture in the model that only says how its matrices are stored."""
    return mixture._replace(model=model_named(mixture.model.form, mixture.model.shared))


def model_over(gm: gmdistribution, columns: Ints, mixture: Mixture) -> gmdistribution:
    """Return a mixture over some of a model's columns as a model, with their names.

    Volumes, shapes or orientations that are equal on all the columns need not be so on these.
    """
    names = gm.VariableNames
    return gmdistribution.wrap(
        with_plain_model(mixture), tuple(names[j] for j in columns) if names else None
    )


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
    return model_over(gm, chosen, gm.mixture.marginal(chosen))
