"""`validate`: whether data generated from a model is like the real data."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...arguments.arrays import matrix_from
from ...arguments.columns import names_of, points_from
from ...arguments.options import accepts_pairs, flag, real
from ...core.arrays import epsilon_of
from ...core.data.precision import grid_steps
from ...errors import GMMError, counted
from ...toolbox.gmdistribution import gmdistribution, model_from
from ..arguments import have_values, private_generator, weights_for
from ..bootstrap import observations_in, repeated
from ..refit import fitted_rows
from .experiment import against_model, against_sample
from .report import ValidationReport

_LEAST_ROWS = 10
_MOST_ROWS = 5_000


@accepts_pairs()
def validate(
    gm: Any,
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
    gm : gmdistribution, or (m, d) array_like or DataFrame
        ``validate(Y, X)`` judges complete rows `Y` from any generator, by the checks that need no
        model. It takes no `Weights` or `HeldOut`.
    X : (n, d) array_like or DataFrame
        At most 5,000 rows are judged. Missing values are filled with draws from the model. If
        these are the fitted rows, the outliers that the fit set aside are not judged.
    *pairs : 'Name', value, ...
    Weights : (n,) array_like, optional
        Of the type that the model records, or else counts. Under sampling weights, a part of the
        rows is judged, each with a chance in proportion to its weight.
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
    alpha = real("Alpha", Alpha, 0.005, 0.25)
    generator = private_generator(Seed)
    if (isinstance(gm, list) or hasattr(gm, "shape")) and not isinstance(X, gmdistribution):
        if Weights is not None or HeldOut is not None:
            raise GMMError("`Weights` and `HeldOut` need a model as the first argument.")
        return _two_samples(gm, X, alpha, generator)
    points = np.asarray(points_from(X, model_from(gm).NumVariables, gm.VariableNames))
    if (counts := weights_for(X, Weights, len(points))) is None:
        counts = np.ones(len(points))
    # Complete rows alone are a biased sample, and stand only for a fit that saw no others.
    own = fitted_rows(gm, points, counts)
    are_filled = have_values(points)
    judged = are_filled if own is None else own
    aside = (are_filled & ~judged).sum() if len(gm.OutlierRows) else 0
    reasons = {"with missing values": (~judged).sum() - aside, "that the fit set aside": aside}
    notes = [f"Not judged: {counted(int(n), 'row')} {why}." for why, n in reasons.items() if n]
    counts = counts[judged]
    if Weights is not None:
        counts = observations_in(gm, counts, None if own is None else gm.NumObservations)
    if is_thinned := Weights is not None and gm.statistics.WeightType == "sampling":
        counts = counts / counts.max()
        notes.append("A part of the rows was judged, drawn by their sampling weights.")
    picks = repeated(np.flatnonzero(judged), counts, generator)
    if (total := len(picks)) < _LEAST_ROWS:
        raise GMMError(f"X has {total} rows to judge, and {_LEAST_ROWS} are needed.")
    if total > _MOST_ROWS:
        picks = generator.choice(picks, _MOST_ROWS, replace=False)
        notes.append(f"A random {_MOST_ROWS:,} of the {total:,} rows were judged.")
    rows = np.asarray(points[picks], np.float64)
    if missing := int(np.isnan(rows).sum()):
        notes.append(f"{missing:,} missing values were filled with draws from the model.")

    # A part of the training rows is nearly independent of the fit.
    training = 0 if missing or is_thinned or len(rows) < total else None
    if held_out := own is None if HeldOut is None else flag("HeldOut", HeldOut):
        # The error of estimation is allowed for, but only up to that of the judged rows.
        seen = max(gm.NumObservations, len(rows)) if gm.NumObservations else 0
        # Capping the simulated training set can only widen the limits.
        training = math.ceil(min(seen, 10 * len(rows), 4 * _MOST_ROWS))
        notes.append("The rows were judged as held out: the fit is taken not to have seen them.")
        if Weights is None and (
            gm.statistics.WeightType or len(points) < (gm.NumObservations or 0)
        ):
            notes.append("If the fit had weights, pass them here too.")
    steps = grid_steps(rows, epsilon_of(points.dtype))
    report = against_model(gm, rows, steps, training, held_out, alpha, generator)
    if (steps > 0.05 * report.real.std(axis=0)).any():
        notes.append("These rows are rounded and generated ones are not; that was allowed for.")
    return replace(report, notes=tuple(notes), names=gm.VariableNames or names_of(X))


def _two_samples(Y: Any, X: Any, alpha: float, generator: np.random.Generator) -> ValidationReport:
    X_rows = matrix_from(X)
    names = names_of(X)
    samples = X_rows, matrix_from(points_from(Y, X_rows.shape[1], names, "Y"), "Y")
    if any(len(each) < _LEAST_ROWS or np.isnan(each).any() for each in samples):
        raise GMMError(f"Without a model, Y and X each need {_LEAST_ROWS} rows, and no NaN.")
    rows, generated = (generator.permutation(each)[:_MOST_ROWS] for each in samples)
    n = len(rows)
    m = len(generated)
    note = f"{m:,} generated rows were judged against {n:,} real ones, with no model."
    checks = against_sample(rows, generated, alpha, generator)
    return ValidationReport(checks, {}, {}, (note,), rows, generated, names)
