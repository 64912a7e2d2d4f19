"""What a mixture says of each row."""

from typing import NamedTuple

import numpy as np

from ...errors import GMMError
from .. import kernels
from ..arrays import Flags, Floats, Ints, Numbers
from ..data.rows import (
    MissingPolicy,
    as_doubles,
    has_missing,
    is_complete,
    order_by_pattern,
    work_per_row,
)
from ..data.threads import chunks, for_each
from ..model.mixture import Mixture

# Fewer patterns would leave most of the kernel's lanes idle.
_LEAST_PATTERNS = 3
# So many whitened values stay in cache while every pattern reads them.
_MOST_WHITENED = 1 << 15


class Scores(NamedTuple):
    """Results by row. A row that cannot be scored has NaN, and the label -1.

    Attributes
    ----------
    log_densities : (n,)
    labels : (n,)
        The most probable component.
    posteriors, distances : (n, k), or (0, k) if they were not asked for
        Distances are squared Mahalanobis distances.
    """

    log_densities: Floats
    labels: Ints
    posteriors: Floats
    distances: Floats

    @classmethod
    def allocate(cls, n: int, k: int, posteriors: bool, distances: bool) -> "Scores":
        """Return storage for the scores of n rows."""
        return cls(
            np.empty(n),
            np.empty(n, np.int64),
            np.empty((n if posteriors else 0, k)),
            np.empty((n if distances else 0, k)),
        )

    def erase(self, rows: Flags) -> None:
        """Mark these rows as not scored."""
        for field in filter(len, self):
            field[rows] = -1 if field is self.labels else np.nan

    def checked(self) -> "Scores":
        """Return these scores, unless some row is too far away to have a posterior."""
        if np.fmin.reduce(self.log_densities, initial=0.0) == -np.inf:
            raise GMMError(
                f"Row {np.argmax(self.log_densities == -np.inf) + 1} lies more than 1e150 standard "
                "deviations from every component, beyond the range of floating point. If its "
                "value is a code for 'missing', write NaN."
            )
        return self


def score(
    mixture: Mixture,
    values: Numbers,
    *,
    posteriors: bool = False,
    distances: bool = False,
    missing: MissingPolicy = "integrate",
) -> Scores:
    """Score (n, d) rows. An incomplete one is scored on what is known, unless it is dropped."""
    scores = Scores.allocate(len(values), mixture.n_components, posteriors, distances)

    def score_chunk(part: slice) -> None:
        rows = as_doubles(values[part])
        out = Scores._make(field[part] for field in scores)
        has_gaps = has_missing(rows)
        if has_gaps and missing == "integrate":
            _score_incomplete(mixture, rows, out)
            return
        kernels.score_rows(rows, *mixture.density, *out)
        if has_gaps:
            out.erase(~is_complete(rows))

    for_each(score_chunk, chunks(len(values), mixture.n_columns, work_per_row(mixture)))
    return scores


def _score_incomplete(mixture: Mixture, rows: Floats, out: Scores) -> None:
    # A row of which nothing is known has the prior.
    out.log_densities[:] = 0.0
    out.labels[:] = mixture.weights.argmax()
    out.posteriors[:] = mixture.weights
    out.distances[:] = 0.0

    unknown = np.isnan(rows)
    usable = np.flatnonzero(~unknown.all(axis=1))
    usable = usable[order_by_pattern(unknown[usable])]
    wanted = len(out.posteriors) > 0, len(out.distances) > 0
    found = Scores.allocate(len(usable), mixture.n_components, *wanted)
    nothing = np.empty((0, 0, 0)), np.empty((0, 0, 0, 0))
    kernels.score_patterns(np.ascontiguousarray(rows[usable]), *mixture.density, *found, *nothing)
    for target, values in zip(out, found, strict=True):
        if len(target):
            target[usable] = values


def score_marginals(mixture: Mixture, values: Floats, patterns: Flags) -> Floats:
    """Return (q, n) log densities: of n complete rows, without the columns that q patterns mark.

    The error is rounding at the size of a row's squared distances on all the columns. That suits
    rows that the mixture describes; `score` suits any.
    """
    (k, depth, d) = mixture.covariances.shape
    holes = np.where(patterns, np.nan, 0.0)
    found = np.empty((len(patterns), len(values)))
    if len(patterns) < _LEAST_PATTERNS:
        for out, pattern in zip(found, patterns, strict=True):
            known = np.flatnonzero(~pattern)
            out[:] = score(mixture.marginal(known), values[:, known]).log_densities
        return found
    step = 4 * max(16, _MOST_WHITENED // (4 * k * d))
    for start in range(0, len(values), step):
        rows = values[start : start + step]
        offsets = rows[np.arange(len(rows) + -len(rows) % 4) % len(rows)] - mixture.means[:, None]
        whitened = offsets * mixture.whiteners if depth == 1 else offsets @ mixture.whiteners.mT
        out = np.empty((len(patterns), len(rows)))
        kernels.score_marginals(holes, whitened, mixture.whiteners, mixture.log_peaks, out)
        found[:, start : start + step] = out
    return found
