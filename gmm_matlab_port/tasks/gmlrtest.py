"""`gmlrtest`: a test of k components against k + 1."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs, whole
from ..arguments.outputs import output_count, outputs
from ..core.arrays import Floats
from ..core.data.precision import grid_steps
from ..core.data.rows import Rows, as_rows
from ..core.fitting.em import Fit
from ..core.fitting.m_step import MStep
from ..core.fitting.squarem import run_squarem
from ..core.model.mixture import Mixture, in_form
from ..core.starts.starts import Starts
from ..errors import GMMError
from ..toolbox.gmdistribution import gmdistribution
from .arguments import private_generator
from .bootstrap import repeated, replicates, rounded, rows_behind
from .fitgmauto import fitgmauto
from .refit import step_of

# Every start gets a few iterations, and the best goes on until a cycle gains this little.
_TRIAL_ITERATIONS, _MOST_ITERATIONS, _TOLERANCE = 6, 10_000, 0.01


@accepts_pairs()
def gmlrtest(
    X: Any,
    k: int | gmdistribution,
    *pairs: Any,
    CovarianceModel: str | None = None,
    NumReplicates: int = 199,
    Weights: Any = None,
    Seed: int | None = None,
    nargout: int = 1,
) -> Any:
    """Test k components against k + 1, by the parametric bootstrap (McLachlan, 1987).

    Data sets are drawn from the fit with k components, with the rounding and the gaps of `X`. The
    real one and each of these get the same starts and stopping rule.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
    k : int, or a gmdistribution that was fitted to X
        A model gives both k and the covariance model.
    *pairs : 'Name', value, ...
    CovarianceModel : code, default 'VVV'
        As in `fitgmauto`. The default is full, unshared covariances.
    NumReplicates : int, default 199
    Weights : (n,) whole numbers, optional
        How many times each row occurs.
    Seed : int, optional
        By default a fixed private one.
    nargout : int, default 1

    Returns
    -------
    p : float
        A small value speaks for more than k components. The least is 1 / (NumReplicates + 1).
    statistic : float
        Twice the gain in log-likelihood. From its few starts, that can be less than what
        `fitgmauto` would gain.

    See Also
    --------
    fitgmauto, paramci

    Examples
    --------
    >>> p, statistic = gmlrtest(readmatrix(example_file()), 1)
    >>> p, round(statistic)
    (0.005, 319)
    """
    count, total = output_count(nargout, 2), whole("NumReplicates", NumReplicates, 19)
    if not isinstance(gm := k, gmdistribution):
        gm = fitgmauto(X, whole("k", k), CovarianceModel=CovarianceModel or "VVV", Weights=Weights)
    elif CovarianceModel is not None:
        raise GMMError("A model has its own CovarianceModel. Leave the option out, or pass k.")
    assert isinstance(gm, gmdistribution)
    if gm.statistics.fixed_components:
        raise GMMError("gmlrtest cannot test a fit that had Fixed parameters. Fit without them.")
    rows, null = rows_behind(gm, X, Weights, "gmlrtest"), gm.mixture
    values = repeated(rows.values, rows.weights, "gmlrtest")
    origins, steps = np.nanmin(values, axis=0), grid_steps(values, rows.epsilon)
    step, missing = step_of(gm, steps), np.isnan(values)

    def simulate(generator: np.random.Generator) -> float:
        drawn = rounded(null.sample(len(values), generator)[0], origins, steps)
        return _statistic(np.where(missing, np.nan, drawn), null, step, generator)

    first, *others = private_generator(Seed).spawn(total + 1)
    if (observed := _statistic(values, null, step, first)) == -np.inf:
        raise GMMError(
            f"Every fit with {null.n_components + 1} components collapsed, so there is nothing to "
            "test. Look for outliers, or use a simpler CovarianceModel, such as 'EEE'."
        )
    simulated = np.array(replicates(simulate, others, null, len(values)))
    return outputs(count, float(1 + (simulated >= observed).sum()) / (1 + len(simulated)), observed)


def _statistic(values: Floats, null: Mixture, step: MStep, generator: np.random.Generator) -> float:
    """Return twice what one more component gains, or -Inf if no such fit is valid."""
    rows = as_rows(values, np.ones(len(values)))
    smaller, valid = run_squarem(rows, null, step, _TOLERANCE), list[Fit]()

    def offer(start: Callable[[], Mixture], limit: int) -> None:
        with contextlib.suppress(GMMError):  # A collapse, or too few rows that differ.
            fit = run_squarem(rows, start(), step, _TOLERANCE, limit=limit)
            if rows.n_rows * fit.mixture.weights.min() >= step.model.least_rows(rows.n_columns):
                valid.append(fit)

    for start in _starts(rows, smaller.mixture, step, generator):
        offer(start, _TRIAL_ITERATIONS)
    if not valid:
        return -np.inf
    offer(lambda: max(valid, key=lambda fit: fit.log_likelihood).mixture, _MOST_ITERATIONS)
    return max(0.0, 2 * (max(fit.log_likelihood for fit in valid) - smaller.log_likelihood))


def _starts(
    rows: Rows, mixture: Mixture, step: MStep, generator: np.random.Generator
) -> Iterator[Callable[[], Mixture]]:
    """Yield starts with one more component: from k-means, and with each component in two."""
    mean, covariance = mixture.moments()
    starts = Starts(rows, mean, np.sqrt(covariance.diagonal()), generator)
    yield lambda: starts.from_centres(starts.kmeans(mixture.n_components + 1), step)
    for c, root in enumerate(np.linalg.cholesky(mixture.matrices)):
        direction = generator.standard_normal(mixture.n_columns)
        shift = 0.8 * root @ direction / np.linalg.norm(direction)
        parents = np.append(np.arange(mixture.n_components), c)
        weights, means, covariances = (each[parents] for each in mixture[:3])
        weights[[c, -1]] /= 2
        means[[c, -1]] += shift, -shift
        covariances[[c, -1]] -= in_form(np.outer(shift, shift)[None], step.model)
        yield partial(step.nearest, weights, means, covariances)
