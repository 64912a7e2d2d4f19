"""`adapt`: moving a background model toward new rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs, choice, real
from ..core.model.mixture import Mixture
from ..toolbox.component_sums import ComponentSums
from ..toolbox.gmdistribution import gmdistribution
from .gmstats import gmstats, gmupdate
from .refit import step_of

_PARAMETERS = ("mu", "Sigma", "ComponentProportion")


@accepts_pairs()
def adapt(
    gm: gmdistribution,
    X: Any,
    *pairs: Any,
    RelevanceFactor: float = 16.0,
    Parameters: str | Sequence[str] = "mu",
    Weights: Any = None,
) -> gmdistribution:
    """Move a model toward new rows, as speaker verification does (Reynolds and others, 2000).

    A component that gets n of the rows moves the part n / (n + RelevanceFactor) of the way.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like, DataFrame, memmap or Dask array
    *pairs : 'Name', value, ...
    RelevanceFactor : float, default 16
        The rows that each component of `gm` is worth.
    Parameters : {'mu', 'Sigma', 'ComponentProportion'}, or several of them, default 'mu'
        What may move.
    Weights : (n,) array_like, optional
        How many times each row counts.

    Returns
    -------
    gmdistribution

    See Also
    --------
    gmstats, logpdf

    Examples
    --------
    >>> adapt(gmdistribution(0, 1), [5, 5, 5, 5]).mu
    array([[1.]])
    """
    relevance = real("RelevanceFactor", RelevanceFactor, strict=True)
    moving = {choice("Parameters", name, _PARAMETERS) for name in np.ravel(Parameters).tolist()}
    sums = gmstats(gm, X, Weights=Weights).sums
    old = gm.mixture
    with_prior = sums.with_pseudo_observations(relevance, step_of(gm).without_ridge(old))
    if "mu" not in moving:
        with_prior.first = np.zeros(old.means.shape)
    new = gmupdate(gm, ComponentSums(gm, with_prior)).mixture
    weights = old.weights.copy()
    if "ComponentProportion" in moving:
        free = ~np.isin(np.arange(len(weights)) + 1, gm.statistics.FixedProportions or ())
        parts = sums.counts / with_prior.counts
        blend = (parts * sums.counts / sums.counts.sum() + (1 - parts) * weights)[free]
        weights[free] = blend * weights[free].sum() / blend.sum()
    covariances = new.covariances if "Sigma" in moving else old.covariances
    mixture = Mixture.of(weights, new.means, covariances, old.model)
    return gmdistribution.wrap(mixture, gm.VariableNames, gm.statistics.settings())
