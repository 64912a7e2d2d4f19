"""`gmlrtest`: a test of k components against k + 1."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs, whole
from ..arguments.outputs import output_count, outputs
from ..core.arrays import EPSILON
from ..core.data.precision import grid_steps
from ..core.data.rows import Rows, as_rows
from ..core.fitting.em import Fit
from ..core.fitting.m_step import MStep
from ..core.fitting.squarem import run_squarem
from ..core.model.mixture import Mixture, in_form
from ..errors import CollapseError, GMMError
from ..toolbox.gmdistribution import gmdistribution
from .arguments import private_generator
from .bootstrap import Bootstrap, repeated, rounded
from .fitgmauto import fitgmauto
from .refit import step_of

# Every start gets a few iterations, and the best goes on until a cycle gains this little.
_TRIAL_ITERATIONS = 6
_MOST_ITERATIONS = 10_000
_TOLERANCE = 0.01


@accepts_pairs()
def gmlrtest(
    X: Any,
    k: int | gmdistribution,
    *pairs: Any,
    CovarianceModel: str | None = None,
    NumReplicates: int = 199,
    Weights: Any = None,
    WeightType: str | None = None,
    Seed: int | None = None,
    nargout: int = 1,
) -> Any:
    """Test k components against k + 1, by the parametric bootstrap (McLachlan, 1987).

    Data sets are drawn from the fit with k components, with the rounding, the gaps and the sampling
    weights of `X`. The real one and each of these get the same starts and stopping rule.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
    k : int, or a gmdistribution that was fitted to X
        A model gives k, the type of the weights and the covariance model: if the search chose
        that, the freest that competed.
    *pairs : 'Name', value, ...
    CovarianceModel : code, default 'VVV'
        As in `fitgmauto`. The default is full, unshared covariances.
    NumReplicates : int, default 199
    Weights, WeightType : optional
        As in `fitgmauto`. For shares, pass a model that was fitted with `NumObservations`.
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
    count = output_count(nargout, 2)
    total = whole("NumReplicates", NumReplicates, 19)
    gm: Any = k
    if not isinstance(k, gmdistribution):
        code = CovarianceModel or "VVV"
        gm = fitgmauto(
            X, whole("k", k), CovarianceModel=code, Weights=Weights, WeightType=WeightType
        )
    elif CovarianceModel or WeightType:
        raise GMMError("A model has its own CovarianceModel and WeightType. Leave them out.")
    if gm.statistics.fixed_components:
        raise GMMError("gmlrtest cannot test a fit that had Fixed parameters. Fit without them.")
    bootstrap = Bootstrap(gm, X, Weights)
    first, *others = private_generator(Seed).spawn(total + 1)
    values = bootstrap.values
    weights = bootstrap.weights
    if not bootstrap.has_sampling_weights:
        values = repeated(values, weights, first)
        weights = np.ones(len(values))
    origins = np.nanmin(values, axis=0)
    steps = grid_steps(values, EPSILON)
    null = bootstrap.mixture
    step = step_of(gm, steps)._replace(model=null.model)
    missing = np.isnan(values)

    def simulate(generator: np.random.Generator) -> float:
        drawn = rounded(null.sample(len(values), generator)[0], origins, steps)
        return _statistic(as_rows(np.where(missing, np.nan, drawn), weights), null, step)

    if (observed := _statistic(as_rows(values, weights), null, step)) == -np.inf:
        raise GMMError(
            f"Every fit with {null.n_components + 1} components collapsed, so there is nothing to "
            "test. Look for outliers, or use a simpler CovarianceModel, such as 'EEE'."
        )
    simulated = np.array(bootstrap.replicates(simulate, others))
    return outputs(count, float(1 + (simulated >= observed).sum()) / (1 + len(simulated)), observed)


def _statistic(rows: Rows, null: Mixture, step: MStep) -> float:
    """Return twice what one more component gains, or -Inf if no such fit is valid."""
    smaller = run_squarem(rows, null, step, _TOLERANCE)
    valid = list[Fit]()

    def offer(start: Mixture, limit: int) -> None:
        with contextlib.suppress(CollapseError):
            fit = run_squarem(rows, start, step, _TOLERANCE, limit=limit)
            if rows.total_weight * fit.mixture.weights.min() >= step.model.least_rows(
                rows.n_columns
            ):
                valid.append(fit)

    for start in _starts(smaller.mixture, step):
        offer(start, _TRIAL_ITERATIONS)
    if not valid:
        return -np.inf
    offer(max(valid, key=lambda fit: fit.log_likelihood).mixture, _MOST_ITERATIONS)
    return max(0.0, 2 * (max(fit.log_likelihood for fit in valid) - smaller.log_likelihood))


def _starts(mixture: Mixture, step: MStep) -> Iterator[Mixture]:
    """Yield each component cut in two, across each column and across its first principal axis.

    Nothing is random, so the statistic depends on the data alone.
    """
    for c, covariance in enumerate(mixture.matrices):
        deviations = np.sqrt(covariance.diagonal())
        variances, axes = np.linalg.eigh(covariance / np.outer(deviations, deviations))
        principal = deviations * axes[:, -1] * np.sqrt(variances[-1])
        parents = [*range(mixture.n_components), c]
        # The mean of half a Gaussian lies 0.8 standard deviations from the cut.
        for shift in 0.8 * np.vstack((covariance / deviations[:, None], principal)):
            weights, means, covariances = (each[parents] for each in mixture[:3])
            weights[[c, -1]] /= 2
            means[[c, -1]] += shift, -shift
            covariances[[c, -1]] -= in_form(np.outer(shift, shift)[None], step.model)
            yield step.nearest(weights, means, covariances)
