"""`fitgmdist`: MATLAB's starts, stopping rule and messages on the one engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.data import Data
from ..core.em import Fit, StoppingRule, run_em
from ..core.errors import CollapseError, GMMError, counted, named_columns, warn
from ..core.groups import column_moments
from ..core.maximize import Regularization
from ..core.structure import Form, Structure
from ..core.tall import open_data
from .distribution import OLDER_COVARIANCE_OPTIONS, FitFigures, gmdistribution
from .fit_starts import RANDOM_STARTS, given_start, random_start
from .inputs import Names, data_from, names_of
from .options import accepts_pairs, choice, flag, output_count, outputs, real, whole
from .settings import Settings, settings_from

OLDER_FIT_OPTIONS = {**OLDER_COVARIANCE_OPTIONS, "Regularize": "RegularizationValue"}
_ID = "stats:gmdistribution:"
_FORMS: tuple[Form, ...] = ("full", "diagonal")
_REFUSED = {
    **{name: f"Pass Options=statset({name}=...)." for name in ("MaxIter", "TolFun", "Display")},
    "Weights": "MATLAB's has none; fitgmauto takes Weights.",
}
_REMEDY = (
    "Remove columns that depend on others, use fewer components or SharedCovariance, set "
    "RegularizationValue, or let fitgmauto choose."
)
# With centred sums, the likelihood can fall by rounding at a fixed point.
_ROUNDING = 1e-13


@accepts_pairs(older=OLDER_FIT_OPTIONS, refused=_REFUSED)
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
    *pairs
        Any of the options below, as 'Name', value.
    CovarianceType : {'full', 'diagonal'}
    SharedCovariance : bool, default False
    RegularizationValue : float, default 0
        Added to every variance.
    Replicates : int, default 1
        Runs from fresh random starts, of which the most likely wins.
    Start : 'plus', 'randSample', (n,) labels from 1 to k, or dict
        The dict holds mu, Sigma and optionally ComponentProportion.
    Options : from `statset`
        Display 'off', MaxIter 100 and TolFun 1e-6 by default.
    ProbabilityTolerance : float from 0 to 1e-6, default 1e-8
        Smaller posteriors count as zero.

    Returns
    -------
    gmdistribution

    Examples
    --------
    >>> _ = rng(1)
    >>> X = np.vstack([mvnrnd([1, 2], [2, 0.5], 1000), mvnrnd([-3, -5], np.eye(2), 1000)])
    >>> gm = fitgmdist(X, 2, "Options", statset("Display", "final"))
    5 iterations, log-likelihood = -7105.71
    """
    k, replicates = whole("k", k, identifier=_ID + "BadK"), whole("Replicates", Replicates)
    form = choice("CovarianceType", CovarianceType, _FORMS)
    structure = Structure(form, flag("SharedCovariance", SharedCovariance))
    ridge = real("RegularizationValue", RegularizationValue)
    cutoff = real("ProbabilityTolerance", ProbabilityTolerance, 0, 1e-6)
    display, limit, tolerance = settings_from(Options)
    method = choice("Start", Start, RANDOM_STARTS) if isinstance(Start, str) else None
    if method is None and replicates > 1:
        raise GMMError("Replicates from one given Start would all be alike. Leave one of them out.")

    values, names = data_from(X), names_of(X)
    data = open_data(values, gaps="drop")
    if dropped := len(values) - data.n_rows:
        warn(
            f"Rows of X with a NaN are left out: {dropped:,} of {len(values):,}. "
            "fitgmauto would use what is known of them.",
            _ID + "MissingData",
        )
    variances = _checked_variances(data, k, ridge, names)

    fits: list[Fit] = []
    for replicate in range(1, replicates + 1):
        rule = _stopping_rule(tolerance, verbose=display == "iter")
        try:
            if method is None:
                start = given_start(Start, values, names, k, structure, ridge)
            else:
                start = random_start(method, data, k, variances, structure, ridge)
            fit = run_em(data, start, rule, limit, Regularization(ridge), cutoff)
        except CollapseError as error:
            _report_collapse(error, replicate, replicates, survivors=len(fits))
        else:
            _report_end(fit, replicate, replicates, display)
            fits.append(fit)
    best = max(fits, key=lambda fit: fit.log_likelihood)
    return gmdistribution.wrap(best.mixture, names, FitFigures.of(best, data.n_rows, ridge, cutoff))


def _checked_variances(data: Data, k: int, ridge: float, names: Names) -> Floats:
    n, d = data.n_rows, data.n_columns
    if n <= d:
        raise GMMError(
            f"X has {counted(n, 'complete row')} and {counted(d, 'column')}, but needs more rows "
            "than columns. Each observation is a row: transpose X, or use fewer columns.",
            _ID + "TooFewN",
        )
    if n <= k:
        raise GMMError(
            f"X has {counted(n, 'complete row')}, but needs more than k = {k}. Lower k.",
            _ID + "TooManyClusters",
        )
    variances = column_moments(data)[1] * (n / (n - 1))
    if ridge == 0 and not variances.all():
        raise GMMError(
            f"X is constant in {named_columns(np.flatnonzero(variances == 0), names)}. "
            "Remove what is constant, or set RegularizationValue.",
            _ID + "ZeroVariance",
        )
    return variances


def _stopping_rule(tolerance: float, verbose: bool) -> StoppingRule:
    def has_converged(trace: Sequence[float]) -> bool:
        if verbose:
            if len(trace) == 1:
                print(f"{'iter':>6}\t{'log-likelihood':>16}")
            print(f"{len(trace):6d}\t{trace[-1]:16g}")
        if len(trace) < 2:
            return False
        gain, size = trace[-1] - trace[-2], abs(trace[-1])
        return gain >= -_ROUNDING * size and max(gain, 0.0) < tolerance * size

    return has_converged


def _report_collapse(error: CollapseError, replicate: int, replicates: int, survivors: int) -> None:
    if replicates == 1:
        message = f"Ill-conditioned covariance. {error} {_REMEDY}"
        raise GMMError(message, _ID + "IllCondCovIter") from None
    warn(
        f"Replicate {replicate} is dropped: ill-conditioned covariance. {error}", _ID + "IllCondCov"
    )
    if replicate == replicates and not survivors:
        message = f"Ill-conditioned covariance in every replicate. In the last: {error} {_REMEDY}"
        raise GMMError(message, _ID + "IllCondCovAllReps") from None


def _report_end(fit: Fit, replicate: int, replicates: int, display: str) -> None:
    if not fit.converged:
        which = f" in replicate {replicate}" if replicates > 1 else ""
        warn(
            f"Failed to converge in {len(fit.trace)} iterations{which} for gmdistribution with "
            f"{fit.mixture.n_components} components. Pass Options=statset(MaxIter=...).",
            _ID + ("FailedToConvergeReps" if replicates > 1 else "FailedToConverge"),
        )
    if display != "off":
        print(f"{len(fit.trace)} iterations, log-likelihood = {fit.log_likelihood:g}")


def gmm_gen(X: Any, K: int, N_gen: int, *, nargout: int = 1) -> Any:
    """Fit a mixture with a small ridge, and draw new rows from it.

    The ridge is 1e-6, or 1e-6 times the smallest column variance where that is less, so that
    small units do no harm.

    Parameters
    ----------
    X : (n, d) array_like or DataFrame
    K : int
        The number of components.
    N_gen : int
        The number of rows to draw.
    nargout : int, default 1

    Returns
    -------
    X_gen : (N_gen, d) ndarray
    gm : gmdistribution

    Examples
    --------
    >>> _ = rng(0)
    >>> X_gen, gm = gmm_gen(np.vstack([randn(50, 2), randn(50, 2) + 9]), 2, 500, nargout=2)
    >>> X_gen.shape, gm.RegularizationValue
    ((500, 2), 1e-06)
    """
    count, rows = output_count(nargout, 2), whole("N_gen", N_gen, least=0)
    data = open_data(data_from(X), gaps="drop")
    variances = _checked_variances(data, whole("K", K, identifier=_ID + "BadK"), 1.0, None)
    gm = fitgmdist(X, K, RegularizationValue=1e-6 * variances.min(initial=1, where=variances > 0))
    return outputs(count, gm.random(rows), gm)
