"""`fitgmdist`: MATLAB's starts, stopping rule and messages on the one engine."""

from typing import Any

import numpy as np

from ..arguments.arrays import data_from
from ..arguments.columns import Names, names_of
from ..arguments.options import accepts_pairs, choice, flag, real, whole
from ..core.arrays import Floats
from ..core.data.out_of_core import open_data
from ..core.data.rows import Data
from ..core.fitting.collapse import START_REMEDY
from ..core.fitting.em import Fit, StoppingRule, expect_kernels, run_em
from ..core.fitting.groups import column_moments
from ..core.fitting.m_step import MStep
from ..core.model.covariance_models import Form, model_named
from ..errors import CollapseError, GMMError, counted, named_columns, warn
from .fit_statistics import FitStatistics
from .gmdistribution import gmdistribution
from .start_option import RANDOM_STARTS, given_start, random_start
from .statset import Settings, settings_from

ID_PREFIX = "stats:gmdistribution:"
_FORMS: tuple[Form, ...] = ("full", "diagonal")
# Up to so many columns, MATLAB does not apply ProbabilityTolerance to diagonal covariances.
_FEW_COLUMNS = 8
_REFUSED = {
    **{name: f"Pass Options=statset({name}=...)." for name in ("MaxIter", "TolFun", "Display")},
    "Weights": "MATLAB's has none; fitgmauto takes Weights.",
}
_REMEDY = (
    "Remove columns that depend on others, use fewer components or `SharedCovariance`, set "
    "`RegularizationValue`, or let fitgmauto choose."
)
_NEW_START = f"{START_REMEDY} If that fails too: {_REMEDY}"


@accepts_pairs(refused=_REFUSED)
def fitgmdist(
    X: Any,
    k: int,
    *pairs: Any,
    CovarianceType: str = "full",
    SharedCovariance: bool = False,
    RegularizationValue: float = 0.0,
    Replicates: int = 1,
    Start: Any = "plus",
    Options: Settings | dict[str, Any] | None = None,
    ProbabilityTolerance: float = 1e-8,
) -> gmdistribution:
    """Fit a Gaussian mixture by MATLAB's rules, and so get MATLAB's answer.

    That answer is often a poor local optimum. `fitgmauto` looks for the best one.

    Parameters
    ----------
    X : (n, d) array_like, DataFrame, memmap or Dask array
        Rows with a NaN are left out, with a warning.
    k : int
        The number of components.
    *pairs : 'Name', value, ...
    CovarianceType : {'full', 'diagonal'}
    SharedCovariance : bool, default False
    RegularizationValue : float, default 0
        Added to every variance, except those of a Start of parameters.
    Replicates : int, default 1
        Runs from fresh random starts, of which the most likely wins.
    Start : 'plus', 'randSample', (n,) labels from 1 to k, or dict
        The dict holds mu, Sigma and optionally ComponentProportion.
    Options : from `statset`
        Display 'off', MaxIter 100 and TolFun 1e-6 by default.
    ProbabilityTolerance : float from 0 to 1e-6, default 1e-8
        Smaller posteriors count as zero. With diagonal covariances it applies only if d > 8.

    Returns
    -------
    gmdistribution
        If the fit stops at MaxIter, its NegativeLogLikelihood, AIC and BIC are those of the last
        E step, one M step before its parameters, as in MATLAB.

    See Also
    --------
    fitgmauto, gmdistribution, statset

    References
    ----------
    Dempster, Laird and Rubin (1977). Maximum likelihood from incomplete data via the EM
    algorithm. Journal of the Royal Statistical Society B 39.

    Arthur and Vassilvitskii (2007). k-means++: the advantages of careful seeding. SODA.

    Examples
    --------
    >>> _ = rng(1)
    >>> X = np.vstack([mvnrnd([1, 2], [2, 0.5], 1000), mvnrnd([-3, -5], np.eye(2), 1000)])
    >>> gm = fitgmdist(X, 2, "Options", statset("Display", "final"))
    5 iterations, log-likelihood = -7105.71
    """
    k = whole("k", k, identifier=ID_PREFIX + "BadK")
    replicates = whole("Replicates", Replicates)
    form = choice("CovarianceType", CovarianceType, _FORMS)
    model = model_named(form, flag("SharedCovariance", SharedCovariance))
    ridge = real("RegularizationValue", RegularizationValue)
    cutoff = real("ProbabilityTolerance", ProbabilityTolerance, 0, 1e-6)
    display, limit, tolerance = settings_from(Options)
    method = choice("Start", Start, RANDOM_STARTS) if isinstance(Start, str) else None
    if method is None and replicates > 1:
        raise GMMError("Replicates from one given Start would all be alike. Leave one of them out.")

    values = data_from(X)
    names = names_of(X)
    data = open_data(values, missing="drop")
    if dropped := len(values) - data.n_rows:
        warn(
            f"Rows of X with a NaN are left out: {dropped:,} of {len(values):,}. "
            "fitgmauto would use what is known of them.",
            ID_PREFIX + "MissingData",
        )
    expect_kernels(data, [model], "iterate nearest find_bins fill_uniforms")
    variances = checked_variances(data, k, ridge, names)

    # MATLAB stops when the gain is less than TolFun times the size of the log-likelihood.
    step = MStep(model, ridge, epsilon=data.epsilon)
    rule = StoppingRule(limit, relative=tolerance)
    observe = _print_iteration if display == "iter" else None
    applied = 0.0 if form == "diagonal" and data.n_columns <= _FEW_COLUMNS else cutoff
    fits: list[Fit] = []
    for replicate in range(1, replicates + 1):
        try:
            if method is None:
                start = given_start(Start, X, values, k, step)
            else:
                start = random_start(method, data, k, variances, step)
            fit = run_em(data, start, step, rule, applied, observe)
        except CollapseError as error:
            if replicates == 1:
                message = f"Ill-conditioned covariance. {error} {_REMEDY if method else _NEW_START}"
                raise GMMError(message, ID_PREFIX + "IllCondCovIter") from None
            cause = str(error)
            message = f"Replicate {replicate} is dropped: ill-conditioned covariance. {cause}"
            warn(message, ID_PREFIX + "IllCondCov")
        else:
            _report_end(fit, replicate, replicates, display)
            fits.append(fit)
    if not fits:
        message = f"Ill-conditioned covariance in every replicate. In the last: {cause} {_REMEDY}"
        raise GMMError(message, ID_PREFIX + "IllCondCovAllReps")
    best = max(fits, key=lambda fit: fit.log_likelihood)
    statistics = FitStatistics.of(best, data.n_rows, ridge, cutoff)
    return gmdistribution.wrap(best.mixture, names, statistics)


gmdistribution.fit = staticmethod(fitgmdist)


def checked_variances(data: Data, k: int, ridge: float, names: Names) -> Floats:
    """Return the columns' variances, or refuse data that MATLAB refuses."""
    n = data.n_rows
    d = data.n_columns
    if n <= d:
        raise GMMError(
            f"X has {counted(n, 'complete row')} and {counted(d, 'column')}, but needs more rows "
            "than columns. Each observation is a row: transpose X, or use fewer columns.",
            ID_PREFIX + "TooFewN",
        )
    if n <= k:
        raise GMMError(
            f"X has {counted(n, 'complete row')}, but needs more than k = {k}. Lower k.",
            ID_PREFIX + "TooManyClusters",
        )
    variances = column_moments(data)[1] * (n / (n - 1))
    if ridge == 0 and not variances.all():
        raise GMMError(
            f"X is constant in {named_columns(np.flatnonzero(variances == 0), names)}. "
            "Remove what is constant, or set `RegularizationValue`.",
            ID_PREFIX + "ZeroVariance",
        )
    return variances


def _print_iteration(iteration: int, log_likelihood: float) -> None:
    if iteration == 1:
        print(f"{'iter':>6}\t{'log-likelihood':>16}")
    print(f"{iteration:6d}\t{log_likelihood:16g}")


def _report_end(fit: Fit, replicate: int, replicates: int, display: str) -> None:
    if not fit.converged:
        which = f" in replicate {replicate}" if replicates > 1 else ""
        warn(
            f"Failed to converge in {len(fit.trace)} iterations{which} for gmdistribution with "
            f"{fit.mixture.n_components} components. Raise `MaxIter`, which statset takes.",
            ID_PREFIX + ("FailedToConvergeReps" if replicates > 1 else "FailedToConverge"),
        )
    if display != "off":
        print(f"{len(fit.trace)} iterations, log-likelihood = {fit.log_likelihood:g}")
