"""The score that a set share of normal rows exceed, on any choice of columns."""

import math
from typing import NamedTuple

import numpy as np

from ...core.arrays import Flags, Floats
from ...core.data.rows import distinct_patterns
from ...core.data.threads import map_in_order
from ...core.inference.scores import score_marginals
from ...core.model.mixture import Mixture
from ..refit import parameter_shares

# Scores that are held at a time, for each thread.
_MOST_SCORES = 1 << 20
# A first look takes so many normal rows, and trusts them to five standard errors.
_FIRST_LOOK, _STANDARD_ERRORS = 256, 5


class NormalRows(NamedTuple):
    """Complete normal rows, and the mixture that scores them.

    `offsets` are added to their scores. On fewer columns, the offsets shrink with the number of
    parameters that those columns have.
    """

    mixture: Mixture
    values: Floats
    offsets: Floats | None = None

    def scores(self, patterns: Flags) -> Floats:
        """Return (q, n) scores, without the columns that q patterns mark."""
        scores = -score_marginals(self.mixture, self.values, patterns)
        if self.offsets is not None:
            scores += np.outer(parameter_shares(self.mixture, patterns), self.offsets)
        return scores

    def thinned(self, stride: int) -> "NormalRows":
        """Return one row in every `stride`."""
        offsets = None if self.offsets is None else self.offsets[::stride]
        return NormalRows(self.mixture, self.values[::stride], offsets)


def rank_for(n: int, fraction: float) -> int:
    """Return r, such that one more row exceeds the r-th highest of n with at most this chance."""
    return min(n, math.floor((n + 1) * fraction + 1e-9))


def thresholds_for(normal: list[NormalRows], missing: Flags, fraction: float) -> Floats:
    """Return the threshold for each row, of which `missing` marks the unknown columns."""
    return _highest(normal, missing, max(1, rank_for(_count(normal), fraction)))


def is_in_doubt(normal: list[NormalRows], missing: Flags, fraction: float, scores: Floats) -> Flags:
    """Return which scores may exceed their thresholds. A few normal rows clear most of them."""
    few = [part.thinned(max(1, _count(normal) // _FIRST_LOOK)) for part in normal]
    # The square root of a count has the standard error 1/2, or less.
    rank = math.ceil((math.sqrt(fraction * _count(few)) + _STANDARD_ERRORS / 2) ** 2)
    if rank > _count(few):
        return np.ones(len(scores), bool)
    return scores > _highest(few, missing, rank)


def _count(normal: list[NormalRows]) -> int:
    return sum(len(part.values) for part in normal)


def _highest(normal: list[NormalRows], missing: Flags, rank: int) -> Floats:
    """Return the normal rows' score of this rank, on the columns of each row."""
    patterns, numbers = distinct_patterns(missing)

    def of_batch(batch: Flags) -> Floats:
        scores = np.hstack([part.scores(batch) for part in normal])
        scores.partition(-rank, axis=1)
        return scores[:, -rank].copy()

    size = max(8, _MOST_SCORES // _count(normal))
    batches = [patterns[start : start + size] for start in range(0, len(patterns), size)]
    return np.concatenate([np.empty(0), *map_in_order(of_batch, batches)])[numbers]
