"""`isanomaly`: rows that are less likely than a set share of normal ones."""

import math
from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs, flag, real
from ..arguments.outputs import output_count, outputs
from ..core.arrays import EPSILON, Floats, Ints
from ..core.conditioning import completed
from ..core.data import Rows, as_rows, distinct_patterns
from ..core.grids import grid_steps
from ..core.mixture import Mixture
from ..core.scores import score
from ..errors import CollapseError, GMMError
from ..toolbox.gmdistribution import gmdistribution
from .arguments import indexed_like, private_generator, rows_for
from .refit import refit, was_fitted_to

_Normal = list[tuple[Mixture, Floats]]
"""Complete normal rows, in groups, each with a model that has not seen them."""

_FOLDS = 20
_LEAST_DRAWS, _DRAWS_BEYOND = 40_000, 400
_LEAST_FRACTION = 1e-4
# Components of so few rows, with at most this share together, hold the outliers of a fit.
_STRAY_ROWS, _STRAY_SHARE = 5.5, 0.1


@accepts_pairs()
def isanomaly(
    gm: gmdistribution,
    X: Any,
    *pairs: Any,
    ContaminationFraction: float = 0.05,
    Reference: Any = None,
    CrossValidate: bool | None = None,
    Seed: int | None = None,
    nargout: int = 1,
) -> Any:
    """Flag the rows whose density is unusually low.

    The threshold never depends on the rows being scored. A row with missing values is scored on
    what is known, against the threshold for those columns. A component that was fitted to five
    rows or fewer is left out, so that an outlier cannot vouch for itself.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
    *pairs
        Any of the options below, as 'Name', value.
    ContaminationFraction : float from 1e-4 to below 1, default 0.05
        The share of normal rows that are flagged.
    Reference : (m, d) array_like or DataFrame, optional
        Normal rows that set the threshold, in place of draws from the model. Prefer them: a model
        fitted to few rows is overconfident.
    CrossValidate : bool, optional
        Score each reference row under a refit that has not seen it. By default this is done when
        they are the very rows that `gm` was fitted to.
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
    mixture = gm.mixture.select(_clusters(gm))
    if Reference is not None:
        reference = rows_for(gm, Reference, "Reference")
        normal = _from_reference(gm, mixture, reference, fraction, cross_validate, generator)
    elif cross_validate:
        raise GMMError(
            "CrossValidate needs the rows that gm was fitted to. Pass them as Reference."
        )
    elif fraction < _LEAST_FRACTION:
        raise GMMError(f"ContaminationFraction must be at least {_LEAST_FRACTION:g}.")
    else:
        draws = max(_LEAST_DRAWS, math.ceil(_DRAWS_BEYOND / fraction))
        normal = [(mixture, mixture.sample(draws, generator)[0])]

    scores, thresholds = -score(mixture, rows).log_densities, np.full(len(rows), np.nan)
    patterns, numbers = distinct_patterns(np.isnan(rows))
    for number, missing in enumerate(patterns):
        members = numbers == number
        if missing.all():
            scores[members] = np.nan
        else:
            thresholds[members] = _threshold(normal, np.flatnonzero(~missing), fraction)
    results = {"Anomaly": scores > thresholds, "Score": scores, "Threshold": thresholds}
    return outputs(count, *(indexed_like(X, values, name) for name, values in results.items()))


def _clusters(gm: gmdistribution) -> Ints:
    """Return the components that stand for normal rows."""
    weights, n = gm.mixture.weights, gm.NumObservations
    order = np.argsort(weights, kind="stable")
    few = weights[order] < (_STRAY_ROWS / n if n else 0.0)
    return np.sort(order[~(few & (weights[order].cumsum() <= _STRAY_SHARE))])


def _threshold(normal: _Normal, known: Ints, fraction: float) -> float:
    """Return the order statistic that one more normal row exceeds with at most this chance."""
    parts = [score(model.marginal(known), rows[:, known]).log_densities for model, rows in normal]
    log_densities = np.concatenate(parts)
    rank = _rank(len(log_densities), fraction)
    return -float(np.partition(log_densities, rank - 1)[rank - 1])


def _rank(n: int, fraction: float) -> int:
    return min(n, math.floor((n + 1) * fraction + 1e-9))


def _from_reference(
    gm: gmdistribution,
    mixture: Mixture,
    rows: Floats,
    fraction: float,
    cross_validate: bool | None,
    generator: np.random.Generator,
) -> _Normal:
    rows = rows[~np.isnan(rows).all(axis=1)]
    if _rank(len(rows), fraction) < 1:
        raise GMMError(
            f"Reference has {len(rows)} rows, and a ContaminationFraction of {fraction:g} needs at "
            f"least {math.ceil(1 / fraction) - 1}. Add rows, or raise the fraction."
        )
    if cross_validate is None:
        cross_validate = was_fitted_to(gm, as_rows(rows)) or was_fitted_to(
            gm, as_rows(rows, missing="drop")
        )
    groups = _folds(gm, rows, generator) if cross_validate else [(mixture, rows)]
    # With its gaps drawn, every reference row can stand for any choice of columns.
    return [(model, completed(model, part, generator)) for model, part in groups]


def _folds(gm: gmdistribution, rows: Floats, generator: np.random.Generator) -> _Normal:
    folds, steps = generator.permutation(len(rows)) % _FOLDS, grid_steps(rows, EPSILON)
    clusters = _clusters(gm)
    start, usual = gm.mixture.select(clusters), np.isin(score(gm.mixture, rows).labels, clusters)

    def fitted(training: Rows, start: Mixture) -> Mixture:
        try:
            return refit(start, training, steps, gm.RegularizationValue)
        except CollapseError as error:
            if start.n_components == 1:
                raise GMMError(
                    f"The model cannot be refitted without a twentieth of its rows. {error} "
                    "Add rows, or pass held-out rows as Reference."
                ) from None
            # Without these rows, the fit would not have had its smallest component.
            return fitted(training, start.select(np.argsort(start.weights)[1:]))

    return [
        (fitted(as_rows(rows[usual & (folds != fold)]), start), rows[folds == fold])
        for fold in np.unique(folds)
    ]
