"""What the tasks that simulate or resample share: their rows, threads and progress."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ..arguments.memory import require_memory
from ..core.arrays import Floats, Numbers
from ..core.data.rows import Rows, as_rows, work_per_row
from ..core.data.threads import map_in_order
from ..core.fitting.squarem import run_squarem
from ..core.model.mixture import Mixture
from ..core.search.evidence import are_whole
from ..errors import CollapseError, GMMError, warn
from ..toolbox.gmdistribution import gmdistribution
from .arguments import have_values, rows_for, weights_for
from .progress import progress_line
from .refit import fitted_rows, step_of

_Result = TypeVar("_Result")

TOLERANCE = 1e-3
"""In log-likelihood, of which a move by one standard error costs `_ONE_ERROR`."""
_ONE_ERROR = 0.5


def rows_behind(gm: gmdistribution, X: Any, Weights: Any, task: str) -> Rows:
    """Return the rows of which a model is the most likely fit, weighted to its number of rows."""
    values = rows_for(gm, X)
    if gm.statistics.NumLabelled:
        raise GMMError(f"{task} cannot repeat a fit that had Labels. Fit without them.")
    if (weights := weights_for(X, Weights, len(values))) is None:
        weights = np.ones(len(values))
    fitted = fitted_rows(gm, values, weights)
    used = (weights > 0) & (have_values(values) if fitted is None else fitted)
    if not used.any():
        raise GMMError("No row of X has both a value and a weight above zero.")
    if gm.NumObservations is None and not are_whole(weights):
        raise GMMError(
            f"{task} needs the sample's size. Give the Weights only as counts, or fit with "
            "NumObservations."
        )
    scale = gm.NumObservations / weights[used].sum() if gm.NumObservations else 1.0
    rows = as_rows(values[used], weights[used] * scale)
    with contextlib.suppress(CollapseError):
        fit = run_squarem(rows, gm.mixture, step_of(gm), TOLERANCE)
        if fit.log_likelihood - fit.trace[0] < _ONE_ERROR:
            return rows
    raise GMMError(
        f"{task} needs the most likely fit to X, and EM moves on from this model. Pass the rows "
        "and the Weights that it was fitted to, or finish the fit with fitgmauto(X, Start=gm)."
    )


def repeated(points: Numbers, counts: Floats, task: str) -> Numbers:
    """Return each row as many times as it was counted."""
    if not are_whole(counts):
        raise GMMError(
            f"{task} takes Weights only as counts, which are whole numbers. For relative "
            "weights, judge a sample of the rows that is drawn by weight."
        )
    require_memory(int(counts.sum()) * points[:1].size, "Repeating the rows by their Weights")
    return np.repeat(points, counts.astype(np.int64), axis=0)


def rounded(rows: Floats, origins: Floats, steps: Floats) -> Floats:
    """Round simulated rows, in place, to the grids of the real ones."""
    for j in np.flatnonzero(steps):
        rows[:, j] = origins[j] + steps[j] * np.rint((rows[:, j] - origins[j]) / steps[j])
    return rows


def replicates(
    run: Callable[[np.random.Generator], _Result],
    generators: list[np.random.Generator],
    mixture: Mixture,
    n: int,
) -> list[_Result]:
    """Return the result of each run that does not collapse. Each fits such a mixture to n rows."""

    def attempt(generator: np.random.Generator) -> _Result | None:
        with contextlib.suppress(CollapseError):
            return run(generator)
        return None

    results, count, sweep = [], len(generators), n * work_per_row(mixture)
    with progress_line() as report:
        for done, result in enumerate(map_in_order(attempt, generators, sweep), 1):
            report(f"Replicate {done:,} of {count:,}")
            if result is not None:
                results.append(result)
    lost = f"A component collapsed in {count - len(results):,} of {count:,} replicates."
    if 2 * len(results) <= count:
        raise GMMError(f"{lost} Use fewer components or a simpler covariance model.")
    if len(results) < count:
        warn(f"{lost} They were left out, so the result may look more certain than it is.")
    return results
