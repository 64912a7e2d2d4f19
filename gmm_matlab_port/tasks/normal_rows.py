"""Normal rows for `isanomaly`, and the score that a set share of them exceed on any columns."""

import contextlib
import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Flags, Floats
from ..core.data.rows import Rows, distinct_patterns
from ..core.data.threads import map_in_order
from ..core.fitting.m_step import MStep
from ..core.inference.scores import score_marginals
from ..core.model.mixture import Mixture
from ..errors import CollapseError
from .refit import is_overconfident, parameter_shares, refit

# At least so many draws lie beyond a threshold. Where columns are few, more draws cost little.
_DRAWS_BEYOND = 200
_CHEAP_VALUES = 160_000
_CHEAP_DRAWS = 40_000
_MOST_REFITS = 200
# Most of a fit's overconfidence comes with its first iterations.
_ITERATIONS = 10
# Scores that are held at a time, for each thread.
_MOST_SCORES = 1 << 20
# A rough bound takes so many normal rows, and trusts them to five standard errors.
_ROUGH_ROWS = 256
_STANDARD_ERRORS = 5


class NormalRows(NamedTuple):
    """Complete normal rows, and the mixture that scores them.

    `offsets` are added to their scores. On fewer columns, the offsets shrink with the number of
    parameters that those columns have.
    """

    mixture: Mixture
    values: Floats
    offsets: Floats | float = 0.0

    def scores(self, patterns: Flags, stride: int) -> Floats:
        """Return the scores of one row in every `stride`, without the columns of each pattern."""
        offsets = np.broadcast_to(self.offsets, len(self.values))[::stride]
        scores = np.outer(parameter_shares(self.mixture, patterns), offsets)
        scores -= score_marginals(self.mixture, self.values[::stride], patterns)
        return scores


def simulated(
    mixture: Mixture,
    n: float | None,
    step: MStep,
    fraction: float,
    generator: np.random.Generator,
) -> list[NormalRows]:
    """Return rows that score as a fit's own n rows do. Without n, the mixture is exact.

    The mixture plays the truth, and is refitted to its own draws. A refit's peaks are higher than
    the truth's, as the mixture's already are, so that difference is taken out of the scores.
    """
    needed = math.ceil(_DRAWS_BEYOND / fraction)
    draws = max(needed, min(_CHEAP_DRAWS, _CHEAP_VALUES // mixture.n_columns))
    if n is None or not is_overconfident(mixture, n):
        return [NormalRows(mixture, mixture.sample(draws, generator, stratified=True)[0])]
    size = math.ceil(n)
    normal = []
    for _ in range(min(math.ceil(needed / size), _MOST_REFITS)):
        fitted = mixture
        (rows, labels) = mixture.sample(size, generator, stratified=True)
        with contextlib.suppress(CollapseError):
            fitted = refit(mixture, Rows(rows), step, _ITERATIONS)
        normal.append(NormalRows(fitted, rows, (fitted.log_peaks - mixture.log_peaks)[labels]))
    return normal


def rank_for(n: int, fraction: float) -> int:
    """Return r, such that one more row exceeds the r-th highest of n with at most this chance."""
    return min(n, math.floor((n + 1) * fraction + 1e-9))


def thresholds_for(
    normal: list[NormalRows], missing: Flags, fraction: float, *, rough: bool = False
) -> Floats:
    """Return the threshold for each row, of which `missing` marks the unknown columns.

    If `rough`, return only a lower bound for it, from a few of the normal rows.
    """
    stride = max(1, sum(len(part.values) for part in normal) // _ROUGH_ROWS) if rough else 1
    count = sum(len(part.values[::stride]) for part in normal)
    rank = max(1, rank_for(count, fraction))
    if rough:  # The square root of a count has the standard error 1/2, or less.
        rank = math.ceil((math.sqrt(fraction * count) + _STANDARD_ERRORS / 2) ** 2)
    if rank > count:
        return np.full(len(missing), -np.inf)

    def of_batch(batch: Flags) -> Floats:
        scores = np.hstack([part.scores(batch, stride) for part in normal])
        scores.partition(-rank, axis=1)
        return scores[:, -rank].copy()

    (patterns, numbers) = distinct_patterns(missing)
    size = max(8, _MOST_SCORES // count)
    batches = [patterns[start : start + size] for start in range(0, len(patterns), size)]
    return np.concatenate([np.empty(0), *map_in_order(of_batch, batches)])[numbers]
