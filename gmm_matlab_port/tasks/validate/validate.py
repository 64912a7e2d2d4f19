"""`validate`: whether data generated from a model is like the real data."""

import math
from typing import Any

import numpy as np

from ...arguments.arrays import require_same_row_order, weights_from
from ...arguments.columns import names_of, points_from
from ...arguments.memory import require_memory
from ...arguments.options import accepts_pairs, flag, real
from ...core.arrays import Floats, Numbers, epsilon_of
from ...core.data.rows import as_rows
from ...errors import GMMError, counted
from ...toolbox.gmdistribution import gmdistribution, model_from
from ..arguments import private_generator
from ..refit import fitted_rows
from . import familiar
from .advice import CHECKS, advice_on
from .discrepancies import near_copies
from .experiment import Experiment, limits_for
from .report import Check, ValidationReport

_LEAST_ROWS, _MOST_ROWS = 10, 5_000
_COLLAPSED = "Components have shrunk onto single rows. Use fewer of them."


@accepts_pairs()
def validate(
    gm: gmdistribution,
    X: Any,
    *pairs: Any,
    Weights: Any = None,
    HeldOut: bool | None = None,
    Alpha: float = 0.05,
    Seed: int | None = None,
) -> ValidationReport:
    """Judge whether data generated from a model is like the real rows.

    The limits come from simulating the whole experiment, refit included, so that a correct model
    fails any check at all with probability `Alpha`. On held-out rows, a model that was fitted to
    fewer rows must be as close as a fit to as many would be.

    Parameters
    ----------
    gm : gmdistribution
    X : (n, d) array_like or DataFrame
        At most 5,000 rows are judged. Missing values are filled with draws from the model. If
        these are the fitted rows, the outliers that the fit set aside are not judged.
    *pairs
        The options below, as 'Name', value.
    Weights : (n,) whole numbers, optional
        How many times each row occurs, as in a histogram of counts.
    HeldOut : bool, optional
        Whether the fit never saw these rows. By default `gm` is taken to be fitted to `X`, unless
        its own record of the fit shows otherwise.
    Alpha : float from 0.005 to 0.25, default 0.05
    Seed : int, optional
        By default a fixed private one.

    Returns
    -------
    ValidationReport
        Print it, call its ``plot()``, or read ``passed``.

    See Also
    --------
    generate, kldiv

    Examples
    --------
    >>> X = np.vstack([randn(200, 2), randn(200, 2) + 6])
    >>> validate(fitgmauto(X), X).passed, validate(fitgmauto(X, 1), X).passed
    (True, False)
    """
    alpha, generator = real("Alpha", Alpha, 0.005, 0.25), private_generator(Seed)
    points = np.asarray(points_from(X, model_from(gm).NumVariables, gm.VariableNames))
    require_same_row_order(X, Weights, "X and Weights")
    if (counts := weights_from(Weights, len(points), "Weights")) is not None:
        points = _repeated(points, counts)
    own, notes = fitted_rows(gm, points), []
    # Complete rows alone are a biased sample, and stand only for a fit that saw no others.
    data, is_own = as_rows(points if own is None or own.all() else points[own]), own is not None
    if data.n_rows < _LEAST_ROWS:
        raise GMMError(f"X has {data.n_rows} rows to judge, and {_LEAST_ROWS} are needed.")
    if left_out := len(points) - data.n_rows:
        aside = left_out - np.isnan(points).all(axis=1).sum() if len(gm.OutlierRows) else 0
        reasons = {"with missing values": left_out - aside, "that the fit set aside": aside}
        notes += [f"Not judged: {counted(n, 'row')} {why}." for why, n in reasons.items() if n]
    picks = np.arange(data.n_rows)
    if data.n_rows > _MOST_ROWS:
        picks = generator.choice(picks, _MOST_ROWS, replace=False)
        notes.append(f"A random {_MOST_ROWS:,} of the {data.n_rows:,} rows were judged.")
    rows, _ = data.take(picks)
    if missing := int(np.isnan(rows).sum()):
        notes.append(f"{missing:,} missing values were filled with draws from the model.")

    held_out = not is_own if HeldOut is None else flag("HeldOut", HeldOut)
    training: int | None
    if held_out:
        # The error of estimation is allowed for, but only up to that of the judged rows.
        seen = max(gm.NumObservations, len(rows)) if gm.NumObservations else 0
        # Capping the simulated training set can only widen the limits.
        training = math.ceil(min(seen, 10 * len(rows), 4 * _MOST_ROWS))
        notes.append("The rows were judged as held out: the fit is taken not to have seen them.")
        if Weights is None and len(points) < (gm.NumObservations or 0):
            notes.append("If the fit had counts as its Weights, pass them here too.")
    else:
        # A part of the training rows is nearly independent of the fit.
        training = 0 if missing or len(rows) < data.n_rows else None

    experiment = Experiment(gm, rows, epsilon_of(points.dtype), training, generator)
    rows = experiment.rows
    if (experiment.steps > 0.05 * rows.std(axis=0)).any():
        notes.append("These rows are rounded and generated ones are not; that was allowed for.")
    values = experiment.observed()
    limits = limits_for(values, experiment.simulated, alpha)
    unseen = len(rows) if held_out else 0
    checks = [
        Check(name, float(value), float(limit), CHECKS[name][0], advice_on(name, gm, unseen))
        for name, value, limit in zip(CHECKS, values, limits, strict=True)
    ]
    generated, components = gm.mixture.sample(len(rows), generator)
    checks += _diversity(rows, generated, experiment.draw(len(rows)), gm)
    figures = familiar.figures(gm.mixture, rows, generated, components, rows)
    names = gm.VariableNames or names_of(X)
    return ValidationReport(
        tuple(checks),
        dict(zip(familiar.NAMES, figures, strict=True)),
        dict(zip(familiar.NAMES, familiar.ranges(experiment.familiar), strict=True)),
        tuple(notes),
        rows,
        generated,
        names,
    )


def _repeated(points: Numbers, counts: Floats) -> Numbers:
    if (counts != np.round(counts)).any():
        raise GMMError(
            "validate takes Weights only as counts, which are whole numbers. For relative "
            "weights, judge a sample of the rows that is drawn by weight."
        )
    require_memory(int(counts.sum()) * points.shape[1], "Repeating the rows by their Weights")
    return np.repeat(points, counts.astype(np.int64), axis=0)


def _diversity(rows: Floats, generated: Floats, fresh: Floats, gm: gmdistribution) -> list[Check]:
    """Check for duplicates, and for more near-copies of real rows than of fresh ones."""
    n, units = len(rows), np.sqrt(gm.mixture.moments()[1].diagonal())
    duplicates = n - len(np.unique(generated, axis=0))
    copies, by_chance = (near_copies(originals, generated, units) for originals in (rows, fresh))
    # Five standard errors of the difference, so that this adds nothing to the false alarms.
    allowed = by_chance + 5 * math.sqrt(2 * by_chance * (1 - by_chance / n) + 2)
    return [
        Check("Duplicates", duplicates / n, 1 / n, "share of rows", _COLLAPSED),
        Check("Near-copies", copies / n, allowed / n, "share of rows", _COLLAPSED),
    ]
