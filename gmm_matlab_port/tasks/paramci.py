"""`paramci`: standard errors and confidence intervals."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs, real, whole
from ..core.arrays import Floats, Ints
from ..core.data.memory import require_memory
from ..core.model.mixture import Mixture, as_matrices
from ..toolbox.gmdistribution import gmdistribution
from .arguments import private_generator
from .bootstrap import Bootstrap
from .summary import summary


@accepts_pairs()
def paramci(
    gm: gmdistribution,
    X: Any,
    *pairs: Any,
    Alpha: float = 0.05,
    NumReplicates: int = 999,
    Weights: Any = None,
    Labels: Any = None,
    Seed: int | None = None,
) -> Any:
    """Return a standard error and a confidence interval for each parameter of a fit.

    Each replicate gives the rows random weights, refits from `gm`, and matches its components with
    those of `gm`. The intervals take k as known. Where the search chose the covariance model, they
    come from the freest one that competed, so they need not be centred on the estimate.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        The rows that `gm` was fitted to.
    *pairs : 'Name', value, ...
    Alpha : float, default 0.05
        The intervals have the confidence 1 - Alpha.
    NumReplicates : int, default 999
    Weights, Labels : (n,) array_like, optional
        Those of the fit.
    Seed : int, optional
        By default a fixed private one.

    Returns
    -------
    DataFrame
        With the columns Component, Parameter, Variable, Estimate, SE, Lower and Upper. Parameter
        is 'proportion', 'mu', 'sd' or, with full covariances, 'correlation'. A component of one
        row has NaN for its limits.

    See Also
    --------
    summary, gmlrtest

    Examples
    --------
    >>> X = readmatrix(example_file())[:, 1]
    >>> table = paramci(fitgmauto(X, 2), X)
    >>> table.query("Parameter == 'mu'")[["Lower", "Upper"]].round().to_numpy()
    array([[53., 56.], [79., 81.]])
    """
    import pandas as pd
    from scipy.special import stdtrit

    alpha = real("Alpha", Alpha, 0, 1, strict=True)
    count = whole("NumReplicates", NumReplicates, math.ceil(2 / alpha) - 1)
    bootstrap = Bootstrap(gm, X, Weights, Labels)
    mixture = bootstrap.mixture
    require_memory(2 * count * mixture.covariances.size, f"Keeping {count:,} replicates")
    k, depth, d = gm.mixture.covariances.shape
    # Labels, or a parameter that was given, tell a component from the others.
    placed = [c - 1 for c in gm.statistics.fixed_components]
    free = np.setdiff1d(np.arange(k), placed if bootstrap.labels is None else bootstrap.labels)

    def replicate(generator: np.random.Generator) -> Floats:
        refitted = bootstrap.refit(generator)
        return _parameters(refitted, depth)[_matching(refitted, mixture, free)]

    draws = np.array(bootstrap.replicates(replicate, private_generator(Seed).spawn(count)))
    table = summary(gm)
    names = list(table["Mean"])
    labels = [("proportion", ""), *((kind, name) for kind in ("mu", "sd") for name in names)]
    if depth > 1:
        labels += [("correlation", f"{a}, {b}") for a, b in combinations(names, 2)]
    estimates = _bounded(_parameters(gm.mixture, depth), d)
    estimates[:, : table.shape[1]] = table  # Which has NaN for what was not measured.
    draws[:, np.isnan(estimates)] = np.nan

    # For the mean of m rows, this is Student's interval: the draws' variance is too small by the
    # factor (m - 1) / (m + 1). The percentiles widen it where the draws are skewed.
    counts = mixture.weights[:, None] * bootstrap.weights.sum()
    freedom = np.where(counts > 1.5, counts - 1, np.nan)  # One row gives no interval.
    margins = stdtrit(freedom, 1 - alpha / 2) * np.sqrt(1 + 2 / freedom) * draws.std(axis=0)
    centres = _parameters(mixture, depth)
    percentiles = np.quantile(draws, (alpha / 2, 1 - alpha / 2), axis=0)
    limits = _bounded(np.array([centres - margins, centres + margins, *percentiles]), d)
    ends = [*limits, estimates]  # An interval holds its estimate, also that of a simpler model.
    return pd.DataFrame(
        [(component, *label) for component in table.index for label in labels],
        columns=["Component", "Parameter", "Variable"],
    ).assign(
        Estimate=estimates.ravel(),
        SE=_bounded(draws, d).std(axis=0, ddof=1).ravel(),
        Lower=np.min(ends, axis=0).ravel(),
        Upper=np.max(ends, axis=0).ravel(),
    )


def _parameters(mixture: Mixture, depth: int) -> Floats:
    """Return the proportions, means, SDs and correlations, on scales of stable variance."""
    deviations = np.sqrt(mixture.variances)
    i, j = np.triu_indices(depth, 1)  # A diagonal has one row, and so no pairs.
    correlations = mixture.covariances[:, i, j] / deviations[:, i] / deviations[:, j]
    angles = np.arcsin(np.sqrt(mixture.weights))
    return np.column_stack((angles, mixture.means, np.log(deviations), np.arctanh(correlations)))


def _bounded(parameters: Floats, d: int) -> Floats:
    """Return those parameters on their usual scales."""
    angles, means, logs, z = np.split(parameters, [1, 1 + d, 1 + 2 * d], axis=-1)
    proportions = np.sin(angles.clip(0, np.pi / 2)) ** 2
    return np.concatenate((proportions, means, np.exp(logs), np.tanh(z)), axis=-1)


def _matching(refitted: Mixture, original: Mixture, free: Ints) -> Ints:
    """Return the order of the free components in which the original ones explain them best."""
    from scipy.optimize import linear_sum_assignment

    whiteners = as_matrices(original.whiteners)
    offsets = (refitted.means - original.means[:, None]) @ whiteners.mT
    spreads = np.einsum("aij,bij->ab", whiteners.mT @ whiteners, refitted.matrices)
    losses = refitted.weights * (spreads + (offsets**2).sum(2) - 2 * original.log_peaks[:, None])
    order = np.arange(original.n_components)
    order[free] = free[linear_sum_assignment(losses[free][:, free])[1]]
    return order
