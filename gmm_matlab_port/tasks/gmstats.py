"""`gmstats` and `gmupdate`: the two steps of EM, with the sums between them as a value."""

from dataclasses import replace
from typing import Any

from ..arguments.columns import points_from
from ..arguments.options import accepts_pairs
from ..core.data.out_of_core import open_data
from ..errors import CollapseError, GMMError
from ..toolbox.component_sums import ComponentSums
from ..toolbox.gmdistribution import gmdistribution, model_from
from .arguments import weights_for
from .refit import step_of


@accepts_pairs()
def gmstats(gm: gmdistribution, X: Any, *pairs: Any, Weights: Any = None) -> ComponentSums:
    """Return each component's count, sum and sum of squares over some rows.

    Sums of few rows reveal those rows, also where only one component has few.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array
        NaN marks a missing entry.
    *pairs : 'Name', value, ...
    Weights : (n,) array_like, optional
        How many times each row counts. They are never rescaled.

    Returns
    -------
    ComponentSums
        They can be added and saved, and have `NumObservations` and `NegativeLogLikelihood`.

    See Also
    --------
    gmupdate, adapt

    Examples
    --------
    >>> gm = gmdistribution([[0], [4]], 1)
    >>> gmstats(gm, [0, 1, 5]) + gmstats(gm, [3, 4])
    Sums of 5 rows in 2 components
    """
    points = points_from(X, model_from(gm).NumVariables, gm.VariableNames)
    data = open_data(points, weights_for(X, Weights, len(points)))
    if not data.total_weight:
        raise GMMError("No row of X has both a value and a weight above zero.")
    return ComponentSums(gm, data.sweep(gm.mixture))


def gmupdate(gm: gmdistribution, stats: ComponentSums) -> gmdistribution:
    """Return the model after one step of EM on the rows behind some sums.

    Parameters
    ----------
    gm : gmdistribution
        Its covariance model, ridge, floor and fixed parameters are kept.
    stats : ComponentSums
        From `gmstats` with this model.

    Returns
    -------
    gmdistribution

    See Also
    --------
    gmstats, adapt

    Examples
    --------
    >>> gm = gmdistribution(0, 1)
    >>> gmupdate(gm, gmstats(gm, [1, 2]) + gmstats(gm, [6])).mu
    array([[3.]])
    """
    step = step_of(model_from(gm))
    if not isinstance(stats, ComponentSums):
        raise GMMError(
            f"stats must be what gmstats returns, not {type(stats).__name__}. Join several with "
            "sum(...)."
        )
    try:
        mixture = step(stats.under(gm), gm.mixture)
        step.check_final(mixture, stats.NumObservations)
    except CollapseError as error:
        raise GMMError(f"{error} Add rows, start from fewer components, or use adapt.") from None
    record = replace(gm.statistics.settings(), NumObservations=stats.NumObservations)
    return gmdistribution.wrap(mixture, gm.VariableNames, record)
