"""`validate`: whether data generated from a model is like the real data."""

import math
from functools import partial
from typing import Any

import numpy as np

from ...arguments.arrays import matrix_from, require_same_row_order, weights_from
from ...arguments.columns import names_of, points_from
from ...arguments.options import accepts_pairs, flag, real
from ...core.arrays import Floats, epsilon_of
from ...core.data.rows import as_rows
from ...errors import GMMError, counted
from ...toolbox.gmdistribution import gmdistribution, model_from
from ..arguments import private_generator
from ..bootstrap import repeated
from ..refit import as_fitted, fitted_rows
from . import familiar
from .advice import CHECKS, advice_on
from .discrepancies import gaps_between, near_copies
from .experiment import Experiment, limits_for
from .report import Check, ValidationReport

_LEAST_ROWS, _MOST_ROWS = 10, 5_000
_COPIED = "The generator repeats rows, its own or the real ones."
_COLLAPSED = "Components have shrunk onto single rows. Use fewer of them."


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
    if (isinstance(gm, list) or hasattr(gm, "shape")) and not isinstance(X, gmdistribution):
        if Weights is not None or HeldOut is not None:
            raise GMMError("Weights and HeldOut need a model as the first argument.")
        return _two_samples(gm, X, alpha, generator)
    points = np.asarray(points_from(X, model_from(gm).NumVariables, gm.VariableNames))
    require_same_row_order(X, Weights, "X and Weights")
    if (counts := weights_from(Weights, len(points), "Weights")) is not None:
        points = repeated(points, as_fitted(gm, points, counts), "validate")
    own, notes = fitted_rows(gm, points), []
    # Complete rows alone are a biased sample, and stand only for a fit that saw no others.
    data, is_own = as_rows(points if own is None or own.all() else points[own]), own is not None
    if data.n_rows < _LEAST_ROWS:
        raise GMMError(f"X has {data.n_rows} rows to judge, and {_LEAST_ROWS} are needed.")
    if left_out := len(points) - data.n_rows:
        aside = left_out - int(np.isnan(points).all(axis=1).sum()) if len(gm.OutlierRows) else 0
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


def _diversity(rows: Floats, generated: Floats, fresh: Floats, gm: gmdistribution) -> list[Check]:
    """Check for duplicates, and for more near-copies of real rows than of fresh ones."""
    n, units = len(rows), np.sqrt(gm.mixture.moments()[1].diagonal())
    copies, by_chance = (near_copies(originals, generated, units) for originals in (rows, fresh))
    return [
        Check("Duplicates", _duplicates(generated) / n, 1 / n, "share of rows", _COLLAPSED),
        _count_check("Near-copies", copies, by_chance, n, _COLLAPSED),
    ]


def _duplicates(rows: Floats) -> int:
    return len(rows) - len(np.unique(rows, axis=0))


def _count_check(name: str, count: int, by_chance: int, n: int, advice: str) -> Check:
    # Five standard errors of the difference, so that this adds nothing to the false alarms.
    allowed = by_chance + 5 * math.sqrt(2 * by_chance * (1 - by_chance / n) + 2)
    return Check(name, count / n, allowed / n, "share of rows", advice)


def _two_samples(Y: Any, X: Any, alpha: float, generator: np.random.Generator) -> ValidationReport:
    """Judge generated rows with no model. The limits come from shuffling rows between the two."""
    X_rows, names = matrix_from(X), names_of(X)
    samples = X_rows, matrix_from(points_from(Y, X_rows.shape[1], names, "Y"), "Y")
    if any(len(each) < _LEAST_ROWS or np.isnan(each).any() for each in samples):
        raise GMMError(f"Without a model, Y and X each need {_LEAST_ROWS} rows, and no NaN.")
    rows, generated = (generator.permutation(each)[:_MOST_ROWS] for each in samples)
    n, m, pooled = len(rows), len(generated), np.vstack((rows, generated))
    gaps, shares = gaps_between(pooled, generator), np.repeat([1 / n, -1 / m], [n, m])
    limits = limits_for(gaps(shares), lambda: gaps(generator.permutation(shares)), alpha)
    titles = [name for name in CHECKS if not name.startswith("Component")]
    checks = [
        Check(name, float(value), float(limit), *CHECKS[name])
        for name, value, limit in zip(titles, gaps(shares), limits, strict=True)
    ]
    # Some of the real rows show how often new rows repeat, or come near to the others, by chance.
    size, units = min(n // 2, m), np.where(np.ptp(rows, axis=0), rows.std(axis=0), 1)
    for name, count in (
        ("Duplicates", _duplicates),
        ("Near-copies", partial(near_copies, rows[size:], units=units)),
    ):
        checks.append(
            _count_check(name, count(generated[:size]), count(rows[:size]), size, _COPIED)
        )
    note = f"{m:,} generated rows were judged against {n:,} real ones, with no model."
    return ValidationReport(tuple(checks), {}, {}, (note,), rows, generated, names)
