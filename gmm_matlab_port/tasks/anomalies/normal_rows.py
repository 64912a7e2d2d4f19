"""Where the normal rows come from: a simulation of the fit, or the caller's reference."""

import contextlib
import math

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.data.rows import Rows, as_rows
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
        return [NormalRows(mixture, mixture.sample(draws, generator, stratified=True)[0])]
    size = math.ceil(n)
    refits = min(math.ceil(_REFITTED_ROWS / size), _MOST_REFITS)
    if own:
        refits = min(math.ceil(needed / size), _MOST_OWN_REFITS)
    normal = []
    for _ in range(refits):
        fitted, rows, labels = _refit_to_draws(mixture, size, step, generator)
        if not own:
            rows, labels = mixture.sample(math.ceil(draws / refits), generator, stratified=True)
        normal.append(NormalRows(fitted, rows, (fitted.log_peaks - mixture.log_peaks)[labels]))
    return normal


def _refit_to_draws(
    mixture: Mixture, n: int, step: MStep, generator: np.random.Generator
) -> tuple[Mixture, Floats, Ints]:
    for _ in range(_ATTEMPTS):
        rows, labels = mixture.sample(n, generator, stratified=True)
        with contextlib.suppress(CollapseError):
            return refit(mixture, Rows(rows), step, _ITERATIONS), rows, labels
    return mixture, rows, labels


def as_given(mixture: Mixture, rows: Floats, generator: np.random.Generator) -> list[NormalRows]:
    """Return reference rows under the mixture itself."""
    return [NormalRows(mixture, completed(mixture, rows, generator))]


def cross_validated(
    mixture: Mixture, n: float, rows: Floats, step: MStep, generator: np.random.Generator
) -> list[NormalRows]:
    """Return reference rows, each under a refit to n rows that has not seen it."""
    folds = held_out_folds(mixture, as_rows(rows), step, max(n, len(rows)), generator)
    return [NormalRows(f.mixture, f.values, np.full(len(f.values), f.offset)) for f in folds]
