"""Cross-validation of a finished fit: how its own rows would score, had it not seen them."""

import operator
from collections.abc import Iterator
from functools import reduce

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.conditioning import completed
from ..core.data import Rows, as_rows, has_missing
from ..core.m_step import MStep
from ..core.mixture import Mixture
from ..core.scores import score
from ..core.sums import Sums
from ..errors import CollapseError

_FOLDS = 20
# The record keeps so many quantiles, evenly spaced in the logarithm of the share.
_QUANTILES = 80


def held_out_folds(
    mixture: Mixture, rows: Rows, step: MStep, n: float, generator: np.random.Generator
) -> Iterator[tuple[Mixture, Floats, Floats]]:
    """Yield each fold's rows and weights, after the mixture as it would be without them.

    The mixture was fitted to n rows, of which these may be a sample. One M step on the sums of
    the other rows stands for the refit, so all the folds together cost about one sweep.
    Missing values are drawn, so that every row can stand for any choice of columns.
    """
    values, weights = rows.take(np.arange(rows.n_rows))
    # A row's weight beyond 1 stands for other observations, which stay in the fit.
    own = np.minimum(weights, 1.0)
    others = Sums.implied_by(mixture, max(n - rows.total_weight, 0.0))
    others.second -= others.counts[:, None, None] * step.with_ridge(np.zeros_like(others.second))
    if (weights > own).any():
        others += as_rows(values, weights - own).sweep(mixture)
    folds = np.array_split(generator.permutation(len(values)), min(_FOLDS, len(values)))
    sums = [as_rows(values[fold], own[fold]).sweep(mixture) for fold in folds]
    for place, fold in enumerate(folds):
        rest = reduce(operator.add, sums[:place] + sums[place + 1 :], others)
        fitted, part = _valid_fit(rest, mixture, step), values[fold]
        yield (
            fitted,
            completed(fitted, part, generator) if has_missing(part) else part,
            weights[fold],
        )


def _valid_fit(sums: Sums, mixture: Mixture, step: MStep) -> Mixture:
    """Return the M step's result, without the smallest components if they lack the rows."""
    by_size: Ints = np.argsort(sums.counts, kind="stable")
    for dropped in range(mixture.n_components):
        kept = np.sort(by_size[dropped:])
        moments = (x[kept] for x in (sums.counts, sums.first, sums.second, sums.centres))
        try:
            return step(Sums(0.0, *moments), mixture.select(kept) if dropped else mixture)
        except CollapseError:
            continue
    return mixture


def tail_of(mixture: Mixture, rows: Rows, step: MStep, n: float) -> tuple[Floats, Floats]:
    """Return ascending shares, and the scores that new rows exceed with those chances.

    A score is minus the log density. Of m rows that the fit has not seen, the r-th highest is
    exceeded by one more with the chance r / (m + 1), whatever their distribution.
    """
    folds = list(held_out_folds(mixture, rows, step, n, np.random.default_rng(0)))
    log_densities = np.concatenate([score(fit, part).log_densities for fit, part, _ in folds])
    order = np.argsort(log_densities)
    counts = np.concatenate([weights for *_, weights in folds])[order].cumsum()
    ranks = np.unique(np.floor(np.geomspace(1, max(counts[-1], 1), _QUANTILES)))
    places = np.searchsorted(counts, ranks - 1e-6).clip(max=len(counts) - 1)
    return ranks / (counts[-1] + 1), -log_densities[order[places]]
