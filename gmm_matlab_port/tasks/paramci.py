"""`paramci`: standard errors and confidence intervals."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from ..arguments.memory import require_memory
from ..arguments.options import accepts_pairs, real, whole
from ..core.arrays import Floats, Ints
from ..core.data.rows import as_rows
from ..core.fitting.squarem import run_squarem
from ..core.model.mixture import Mixture, as_matrices
from ..toolbox.gmdistribution import gmdistribution
from .arguments import private_generator
from .bootstrap import TOLERANCE, replicates, rows_behind
from .refit import step_of
from .summary import summary


@accepts_pairs()
def paramci(
    gm: gmdistribution,
    X: Any,
    *pairs: Any,
    Alpha: float = 0.05,
    NumReplicates: int = 999,
    Weights: Any = None,
    Seed: int | None = None,
) -> Any:
    """Return a standard error and a confidence interval for each parameter of a fit.

    Each replicate gives the rows random weights, refits from `gm`, and matches its components with
    those of `gm`. The intervals take k and the covariance model as known.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        The rows that `gm` was fitted to.
    *pairs : 'Name', value, ...
    Alpha : float, default 0.05
        The intervals have the confidence 1 - Alpha.
    NumReplicates : int, default 999
    Weights : (n,) array_like, optional
        Those of the fit.
    Seed : int, optional
        By default a fixed private one.

    Returns
    -------
    DataFrame
        With the columns Component, Parameter, Variable, Estimate, SE, Lower and Upper. Parameter
        is 'proportion', 'mu', 'sd' or, with full covariances, 'correlation'.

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

    alpha = real("Alpha", Alpha, 0, 1, strict=True)
    count = whole("NumReplicates", NumReplicates, math.ceil(2 / alpha) - 1)
    rows, mixture, step = rows_behind(gm, X, Weights, "paramci"), gm.mixture, step_of(gm)
    require_memory(2 * count * mixture.covariances.size, f"Keeping {count:,} replicates")
    # Each observation gets an exponential weight, and the weights of a row's copies add up.
    copies = np.ones(rows.n_rows) if round(rows.total_weight) == rows.n_rows else rows.weights
    free = np.setdiff1d(range(gm.NumComponents), [c - 1 for c in gm.statistics.fixed_components])

    def replicate(generator: np.random.Generator) -> Floats:
        data = as_rows(rows.values, rows.weights / copies * generator.standard_gamma(copies))
        refitted = run_squarem(data, mixture, step, TOLERANCE).mixture
        return _parameters(refitted)[_matching(refitted, mixture, free)].ravel()

    generators = private_generator(Seed).spawn(count)
    draws = np.array(replicates(replicate, generators, mixture, rows.n_rows))
    table, estimates = summary(gm), _parameters(mixture)
    names = list(table["Mean"])
    labels = [("proportion", ""), *((kind, name) for kind in ("mu", "sd") for name in names)]
    if gm.CovarianceType == "full":
        labels += [("correlation", f"{a}, {b}") for a, b in combinations(names, 2)]
    estimates[:, : table.shape[1]] = table  # Which has NaN for what was not measured.
    draws[:, np.isnan(estimates).ravel()] = np.nan
    lower, upper = np.quantile(draws, (alpha / 2, 1 - alpha / 2), axis=0, method="weibull")
    return pd.DataFrame(
        [(component, *label) for component in table.index for label in labels],
        columns=["Component", "Parameter", "Variable"],
    ).assign(Estimate=estimates.ravel(), SE=draws.std(axis=0, ddof=1), Lower=lower, Upper=upper)


def _parameters(mixture: Mixture) -> Floats:
    """Return each component's proportion, means, standard deviations and correlations."""
    deviations = np.sqrt(mixture.variances)
    columns = np.arange(mixture.covariances.shape[1])  # A diagonal has one row, and so no pairs.
    i, j = np.nonzero(columns[:, None] < columns)
    correlations = mixture.covariances[:, i, j] / deviations[:, i] / deviations[:, j]
    return np.column_stack((mixture.weights, mixture.means, deviations, correlations))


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
