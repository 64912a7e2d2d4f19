"""`isanomaly`: rows that are less likely than a set share of normal ones."""

import math
import warnings
from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs, flag, real
from ..arguments.outputs import output_count, outputs
from ..core.arrays import EPSILON, Floats
from ..core.data.precision import grid_steps
from ..core.data.rows import as_rows
from ..core.inference.conditioning import completed
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..core.search.outliers import far_components, far_rows
from ..errors import GMMError, GMMWarning, counted, listed, warn
from ..toolbox.gmdistribution import gmdistribution, model_from
from .arguments import have_values, indexed_like, private_generator, rows_for
from .fitgmauto import fitgmauto
from .held_out import held_out_folds
from .normal_rows import NormalRows, rank_for, simulated, thresholds_for
from .refit import parameter_shares, step_of

_LEAST_FRACTION = 1e-4
_COORDINATES_SHOWN = 6
# A model that was built by hand is judged as a fit to so many rows would be.
_ASSUMED_ROWS = 1_000


@accepts_pairs(refused={"HeldOut": "To fit and judge the same rows, call isanomaly(X)."})
def isanomaly(
    gm: Any,
    X: Any = None,
    *pairs: Any,
    ContaminationFraction: float = 0.05,
    Reference: Any = None,
    CrossValidate: bool | None = None,
    Seed: int | None = None,
    nargout: int = 1,
) -> Any:
    """Flag the rows whose density is unusually low.

    ``isanomaly(X)`` is for data that may hold anomalies. It fits the rows, and flags far rows and
    small far groups. ``isanomaly(gm, X)`` takes the model as normal, and the rows as new.

    A row with missing values is scored on what is known, against the threshold for those columns.

    Parameters
    ----------
    gm : gmdistribution, optional
    X : (n, d) array_like or DataFrame
    *pairs : 'Name', value, ...
    ContaminationFraction : float from 1e-4 to below 1, default 0.05
        The share of normal rows that are flagged.
    Reference : (m, d) array_like or DataFrame, optional
        Normal rows that set the threshold, in place of what the model knows of its fit. A fitted
        model needs them, unless it is from `fitgmauto`.
    CrossValidate : bool, optional
        Whether to score each reference row under a refit that has not seen it, as the fitted rows
        need. By default both ways are tried, and the higher threshold holds.
    Seed : int, optional
        By default a fixed private one.
    nargout : int, default 1

    Returns
    -------
    tf : (n,) ndarray of bool
    scores : (n,) ndarray
        Minus the log density; NaN for a row with no value, which is not flagged.
    thresholds : (n,) ndarray
        For a DataFrame, each output is a Series with its index.

    See Also
    --------
    fitgmauto, mahal

    Examples
    --------
    >>> isanomaly(gmdistribution([[0], [10]], 1), [0.5, 5, 11])
    array([False,  True, False])
    >>> X = np.vstack([randn(300, 2), [[40, 0]]])
    >>> np.flatnonzero(isanomaly(X, ContaminationFraction=1e-4))
    array([300])
    """
    count = output_count(nargout, 3)
    generator = private_generator(Seed)
    fraction = real("ContaminationFraction", ContaminationFraction, 0, 1, strict=True)
    cross_validate = None if CrossValidate is None else flag("CrossValidate", CrossValidate)
    if Reference is None and cross_validate:
        raise GMMError(
            "`CrossValidate` needs the rows that gm was fitted to. Pass them as `Reference`."
        )
    if Reference is None and fraction < _LEAST_FRACTION:
        raise GMMError(f"`ContaminationFraction` must be at least {_LEAST_FRACTION:g}.")
    is_own = X is None
    gm, X = (_fitted_to(gm), gm) if is_own else (model_from(gm), X)
    rows = rows_for(gm, X)
    mixture, n = _normal_part(gm, rows, is_own)
    missing = np.isnan(rows)
    wanted = have_values(rows)
    scores = np.where(wanted, -score(mixture, rows).log_densities, np.nan)
    thresholds = np.full(len(rows), np.nan)
    is_incomplete = missing.any()
    share, recorded = (None, 0.0) if is_own else _recorded(gm, fraction)
    if Reference is not None:
        reference = rows_for(gm, Reference, "Reference")
        unknown = missing[wanted]
        ways = _reference_rows(gm, mixture, n, reference, fraction, cross_validate, generator)
        thresholds[wanted] = np.max([thresholds_for(way, unknown, fraction) for way in ways], 0)
    elif not (is_own or share or n is None):
        raise GMMError(
            "This model has no record of how new rows score, so too many would be flagged. Pass "
            "normal rows, such as the fitted ones, as `Reference`. If you no longer "
            "have any, take the model as exact: pass gmdistribution(gm.mu, gm.Sigma, "
            "gm.ComponentProportion, VariableNames=gm.VariableNames) in its place."
        )
    elif share == fraction and not is_incomplete:
        thresholds[:] = recorded
    else:
        normal = simulated(mixture, n if is_own else None, step_of(gm), fraction, generator)
        # New rows score higher than the model's draws. The record shows by how much, on all the
        # columns and at one share, and the known columns get their parameters' part of that.
        complete = np.zeros((1, mixture.n_columns), bool)
        excess = recorded - thresholds_for(normal, complete, share) if share else 0.0
        excess = excess * parameter_shares(mixture, missing)
        if count < 3 and is_incomplete:  # A rough bound clears most rows.
            bounds = thresholds_for(normal, missing[wanted], fraction, rough=True) + excess[wanted]
            wanted[wanted] = scores[wanted] > bounds
        thresholds[wanted] = thresholds_for(normal, missing[wanted], fraction) + excess[wanted]
    results = {"Anomaly": scores > thresholds, "Score": scores, "Threshold": thresholds}
    return outputs(count, *(indexed_like(X, values, name) for name, values in results.items()))


def _fitted_to(X: Any) -> gmdistribution:
    if isinstance(X, gmdistribution):
        raise GMMError("isanomaly needs the rows to check, as in isanomaly(gm, X).")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Set aside", GMMWarning)  # Those rows will be flagged.
        return fitgmauto(X)


def _normal_part(gm: gmdistribution, rows: Floats, is_own: bool) -> tuple[Mixture, float | None]:
    """Return the components that stand for normal rows, and the rows that they were fitted to."""
    mixture = gm.mixture
    n = gm.NumObservations
    far = far_components(mixture, n or _ASSUMED_ROWS)
    for c in far:
        centre = [f"{x:.4g}" for x in mixture.means[c, :_COORDINATES_SHOWN]]
        place = ", ".join(centre + ["..."] * (mixture.n_columns > _COORDINATES_SHOWN))
        if is_own:
            members = np.flatnonzero(score(mixture, rows).labels == c) + 1
            warn(
                f"A small group near ({place}) is far from all the others, so it is flagged. It "
                f"has {counted(len(members), 'row')}: {listed(members)}, counted from 1."
            )
        else:
            warn(
                f"Component {c + 1}, near ({place}), is small and far from all the others, but it "
                "counts as normal. If the fitted data may hold anomalies, give that data alone to "
                "isanomaly, without a model."
            )
    if not (is_own and len(far)):
        return mixture, n
    normal = np.setdiff1d(np.arange(mixture.n_components), far)
    return mixture.select(normal), n and n * float(mixture.weights[normal].sum())


def _recorded(gm: gmdistribution, fraction: float) -> tuple[float | None, float]:
    """Return the nearest share of which the fit has a record, if any, and its threshold."""
    shares = gm.statistics.TailShares
    scores = gm.statistics.TailScores
    if not shares or not scores:
        return None, 0.0
    share = min(max(fraction, shares[0]), shares[-1])
    return share, float(np.interp(math.log(share), np.log(shares), scores))


def _reference_rows(
    gm: gmdistribution,
    mixture: Mixture,
    n: float | None,
    rows: Floats,
    fraction: float,
    cross_validate: bool | None,
    generator: np.random.Generator,
) -> list[list[NormalRows]]:
    """Return the reference rows, scored in each way that may be the right one."""
    rows = rows[have_values(rows)]
    if n is not None and (len(gm.OutlierRows) or mixture is not gm.mixture):
        # What the fit set aside is not normal, and would spoil a refit.
        rows = np.delete(rows, far_rows(mixture, n, rows, False), axis=0)
    if rank_for(len(rows), fraction) < 1:
        raise GMMError(
            f"`Reference` has {len(rows)} normal rows, and a `ContaminationFraction` of "
            f"{fraction:g} "
            f"needs at least {math.ceil(1 / fraction) - 1}. Add rows, or raise the fraction."
        )
    ways = [] if cross_validate else [[NormalRows(mixture, completed(mixture, rows, generator))]]
    if cross_validate or (cross_validate is None and n is not None):
        step = step_of(gm, grid_steps(rows, EPSILON))
        folds = held_out_folds(mixture, as_rows(rows), step, max(n or 0, len(rows)), generator)
        ways.append([NormalRows(fold.mixture, fold.values, fold.offset) for fold in folds])
    return ways
