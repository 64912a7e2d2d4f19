"""`isanomaly`: rows that are less likely than a set share of normal ones."""

import math
from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs, flag, real
from ..arguments.outputs import output_count, outputs
from ..core.arrays import EPSILON, Floats, Ints
from ..core.data.precision import grid_steps
from ..core.inference.scores import score
from ..core.model.mixture import Mixture
from ..core.search.outliers import far_rows
from ..errors import GMMError, counted, listed, warn
from ..toolbox.gmdistribution import gmdistribution
from .anomalies.far_groups import far_components
from .anomalies.normal_rows import from_reference, is_mostly_seen, simulated
from .anomalies.thresholds import NormalRows, is_in_doubt, rank_for, thresholds_for
from .arguments import indexed_like, private_generator, rows_for
from .refit import fitted_rows, step_of

_LEAST_FRACTION = 1e-4
_COORDINATES_SHOWN = 6


@accepts_pairs()
def isanomaly(
    gm: gmdistribution,
    X: Any,
    *pairs: Any,
    ContaminationFraction: float = 0.05,
    Reference: Any = None,
    CrossValidate: bool | None = None,
    HeldOut: bool | None = None,
    Seed: int | None = None,
    nargout: int = 1,
) -> Any:
    """Flag the rows whose density is unusually low.

    A fit is overconfident about new rows, and the threshold allows for that. A row with missing
    values is scored on what is known, against the threshold for those columns.

    If `X` is the data that `gm` was fitted to, alike anomalies may have a component of their own.
    A small component far from all the others is then left out, and named in a warning.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
    *pairs
        Any of the options below, as 'Name', value.
    ContaminationFraction : float from 1e-4 to below 1, default 0.05
        The share of normal rows that are flagged.
    Reference : (m, d) array_like or DataFrame, optional
        Normal rows that set the threshold, in place of what the model knows of its fit.
    CrossValidate : bool, optional
        Score each reference row under a refit that has not seen it. By default this is done when
        they are, or nearly are, the rows that `gm` was fitted to.
    HeldOut : bool, optional
        Whether the fit never saw the rows of `X`. By default its record of the fit decides.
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
    """
    count, rows, generator = output_count(nargout, 3), rows_for(gm, X), private_generator(Seed)
    fraction = real("ContaminationFraction", ContaminationFraction, 0, 1, strict=True)
    cross_validate = None if CrossValidate is None else flag("CrossValidate", CrossValidate)
    if Reference is None and cross_validate:
        raise GMMError(
            "CrossValidate needs the rows that gm was fitted to. Pass them as Reference."
        )
    if Reference is None and fraction < _LEAST_FRACTION:
        raise GMMError(f"ContaminationFraction must be at least {_LEAST_FRACTION:g}.")
    found, mixture, n = score(gm.mixture, rows), gm.mixture, gm.NumObservations
    if HeldOut is None:
        is_own = fitted_rows(gm, rows, found.log_densities) is not None
    else:
        is_own = not flag("HeldOut", HeldOut)
    if is_own:
        mixture, n = _without_far_groups(gm, rows, found.labels)
        found = found if mixture is gm.mixture else score(mixture, rows)

    missing, scores = np.isnan(rows), -found.log_densities
    if is_incomplete := missing.any():
        scores[missing.all(axis=1)] = np.nan
    thresholds, wanted = np.full(len(rows), np.nan), ~np.isnan(scores)
    share, recorded = (None, 0.0) if is_own else _recorded(gm, fraction)
    if Reference is not None:
        reference = rows_for(gm, Reference, "Reference")
        normal = _reference_rows(gm, mixture, n, reference, fraction, cross_validate, generator)
        thresholds[wanted] = thresholds_for(normal, missing[wanted], fraction)
    elif share == fraction and not is_incomplete:
        thresholds[:] = recorded
    else:
        normal = simulated(mixture, n, step_of(gm), fraction, is_own, generator)
        # Real data has heavier tails than its model. The record shows by how much, on all the
        # columns and at one share, and each known column gets its part of that excess.
        excess = (~missing).mean(axis=1) * _excess(normal, share, recorded)
        if count < 3 and is_incomplete:
            rest = (scores - excess)[wanted]
            wanted[wanted] = is_in_doubt(normal, missing[wanted], fraction, rest)
        thresholds[wanted] = thresholds_for(normal, missing[wanted], fraction) + excess[wanted]
    results = {"Anomaly": scores > thresholds, "Score": scores, "Threshold": thresholds}
    return outputs(count, *(indexed_like(X, values, name) for name, values in results.items()))


def _without_far_groups(
    gm: gmdistribution, rows: Floats, labels: Ints
) -> tuple[Mixture, float | None]:
    """Return the components that stand for normal rows, and the rows that they were fitted to."""
    mixture, n = gm.mixture, gm.NumObservations
    labels = np.where(np.isnan(rows).all(axis=1), -1, labels)
    far = far_components(mixture, n or len(rows), rows, labels)
    if len(far) == 0:
        return mixture, n
    for c in far:
        members, mean = np.flatnonzero(labels == c) + 1, mixture.means[c]
        centre = [f"{x:.4g}" for x in mean[:_COORDINATES_SHOWN]]
        centre += ["..."] * (len(mean) > _COORDINATES_SHOWN)
        warn(
            f"Component {c + 1} is small and far from all the others, so it counts as anomalous. "
            f"It holds {counted(len(members), 'row')} near ({', '.join(centre)}): "
            f"{listed(members)}, counted from 1. If such rows are normal, use HeldOut=True."
        )
    normal = np.setdiff1d(np.arange(mixture.n_components), far)
    return mixture.select(normal), n and n * float(mixture.weights[normal].sum())


def _recorded(gm: gmdistribution, fraction: float) -> tuple[float | None, float]:
    """Return the nearest share of which the fit has a record, if any, and its threshold."""
    shares, scores = gm.statistics.TailShares, gm.statistics.TailScores
    if not shares or not scores:
        return None, 0.0
    share = min(max(fraction, shares[0]), shares[-1])
    return share, float(np.interp(math.log(share), np.log(shares), scores))


def _excess(normal: list[NormalRows], share: float | None, recorded: float) -> float:
    complete = np.zeros((1, normal[0].mixture.n_columns), bool)
    return 0.0 if share is None else recorded - thresholds_for(normal, complete, share)[0]


def _reference_rows(
    gm: gmdistribution,
    mixture: Mixture,
    n: float | None,
    rows: Floats,
    fraction: float,
    cross_validate: bool | None,
    generator: np.random.Generator,
) -> list[NormalRows]:
    rows = rows[~np.isnan(rows).all(axis=1)]
    _require_rows(len(rows), fraction)
    step, is_exact = step_of(gm, grid_steps(rows, EPSILON)), fitted_rows(gm, rows) is not None
    usual = rows
    if n is not None and (len(gm.OutlierRows) or mixture is not gm.mixture):
        # What the fit set aside is not normal, and would spoil a refit.
        usual = np.delete(rows, far_rows(mixture, n, rows, False), axis=0)
    if cross_validate is None:
        cross_validate = is_exact or is_mostly_seen(mixture, n, usual, step)
    if not cross_validate:
        return from_reference(mixture, rows, None, generator)
    _require_rows(len(usual), fraction)
    return from_reference(mixture, usual, step, generator)


def _require_rows(n: int, fraction: float) -> None:
    if rank_for(n, fraction) < 1:
        raise GMMError(
            f"Reference has {n} normal rows, and a ContaminationFraction of {fraction:g} needs at "
            f"least {math.ceil(1 / fraction) - 1}. Add rows, or raise the fraction."
        )
