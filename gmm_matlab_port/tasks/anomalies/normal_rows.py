"""Where the normal rows come from: a simulation of the fit, or the caller's reference."""

import contextlib
import math

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.data.rows import Rows, as_rows
from ...core.fitting.em import log_likelihood_of
from ...core.fitting.m_step import MStep
from ...core.inference.conditioning import completed
from ...core.model.mixture import Mixture
from ...errors import CollapseError
from ..held_out import held_out_folds
from ..refit import is_overconfident, refit
from .thresholds import NormalRows

# At least so many draws lie beyond a threshold. Where columns are few, more draws cost little.
_DRAWS_BEYOND, _CHEAP_VALUES, _CHEAP_DRAWS = 200, 160_000, 40_000
# Small fits differ most from each other, so they are refitted most often: to so many rows in all.
_REFITTED_ROWS, _MOST_REFITS, _MOST_OWN_REFITS = 2_000, 20, 200
# Most of a fit's overconfidence comes with its first iterations.
_ITERATIONS, _ATTEMPTS = 10, 3


def simulated(
    mixture: Mixture,
    n: float | None,
    step: MStep,
    fraction: float,
    own: bool,
    generator: np.random.Generator,
) -> list[NormalRows]:
    """Return rows that score as normal ones do under a fit to n rows: its `own`, or new ones.

    The mixture plays the truth, and is refitted to its own draws. A refit's peaks are higher than
    the truth's, as the mixture's already are, so that difference is taken out of the scores.
    """
    d, needed = mixture.n_columns, math.ceil(_DRAWS_BEYOND / fraction)
    draws = max(needed, min(_CHEAP_DRAWS, _CHEAP_VALUES // d))
    if n is None or not is_overconfident(mixture, n):
        return [NormalRows(mixture, _draw(mixture, draws, generator)[0])]
    size = math.ceil(n)
    refits = min(math.ceil(_REFITTED_ROWS / size), _MOST_REFITS)
    if own:
        refits = min(math.ceil(needed / size), _MOST_OWN_REFITS)
    normal = []
    for _ in range(refits):
        fitted, rows, labels = _refit_to_draws(mixture, size, step, generator)
        if not own:
            rows, labels = _draw(mixture, math.ceil(draws / refits), generator)
        normal.append(NormalRows(fitted, rows, (fitted.log_peaks - mixture.log_peaks)[labels]))
    return normal


def _refit_to_draws(
    mixture: Mixture, n: int, step: MStep, generator: np.random.Generator
) -> tuple[Mixture, Floats, Ints]:
    for _ in range(_ATTEMPTS):
        rows, labels = _draw(mixture, n, generator)
        with contextlib.suppress(CollapseError):
            return refit(mixture, Rows(rows), step, _ITERATIONS), rows, labels
    return mixture, rows, labels


def _draw(mixture: Mixture, n: int, generator: np.random.Generator) -> tuple[Floats, Ints]:
    """Return n rows and their components, each with its exact share, so that none runs short."""
    ends = np.minimum(n * mixture.weights.cumsum() + generator.random(), n).astype(np.int64)
    counts = np.diff(ends[:-1], prepend=0, append=n)
    blocks = [
        mean + generator.standard_normal((count, mixture.n_columns)) @ factor.T
        for count, mean, factor in zip(
            counts, mixture.means, np.linalg.cholesky(mixture.matrices), strict=True
        )
    ]
    return np.vstack(blocks), np.repeat(np.arange(len(counts)), counts)


def is_mostly_seen(mixture: Mixture, n: float | None, rows: Floats, step: MStep) -> bool:
    """Return whether a fit to n rows has seen most of these, although they are not the same.

    With q parameters, a refit to as many new rows gains about q in log-likelihood, and a refit to
    the same rows nothing. Of fewer than half as many rows, it cannot be told.
    """
    if n is None or 2 * len(rows) < n:
        return False
    data = as_rows(rows)
    try:
        refitted = step(data.sweep(mixture), mixture)
    except CollapseError:
        return False
    gain = log_likelihood_of(data, refitted) - log_likelihood_of(data, mixture)
    return gain < mixture.parameter_count / 2 * max(1.0, len(rows) / n)


def from_reference(
    mixture: Mixture, rows: Floats, step: MStep | None, generator: np.random.Generator
) -> list[NormalRows]:
    """Return the reference rows, each under a mixture that has not seen it if `step` is given."""
    if step is None:
        return [NormalRows(mixture, completed(mixture, rows, generator))]
    folds = held_out_folds(mixture, as_rows(rows), step, len(rows), generator)
    return [NormalRows(f.mixture, f.values, np.full(len(f.values), f.offset)) for f in folds]
